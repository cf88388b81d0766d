//! Works out the columns of JSON files from all of their data.

use std::collections::BTreeMap;

use catalyst_records::Mode;
use catalyst_records::json::{Document, Shape};
use catalyst_storage::DataFile;
use catalyst_types::{DataType, Result, Schema};

use super::{Json, Record};
use crate::Split;
use crate::file_schemas::first_file;
use crate::lines::{SLOW_RECORDS, survey};

impl Json {
    pub(super) fn infer(&self, files: &[DataFile]) -> Result<Schema> {
        first_file("JSON", files)?;
        let mut columns = BTreeMap::new();
        for found in survey(self, files, |split| self.shapes_in(split))? {
            Shape::merge_fields(&mut columns, found);
        }
        Ok(self.codec.schema_of(columns))
    }

    fn shapes_in(&self, split: &Split) -> Result<BTreeMap<String, Shape>> {
        let (mut lines, mut columns, mut document) =
            (self.layout.read(split)?, BTreeMap::new(), Document::default());
        loop {
            let skip = |text: &str| Some(((), self.codec.skip_fitting(&columns, text)));
            while !self.multi_line && lines.parse_block(skip)?.is_some() {}
            for _ in 0..SLOW_RECORDS {
                if !lines.advance_by(self.multi_line)? {
                    return Ok(columns);
                }
                match self.parse(&lines, &mut document)? {
                    Record::Rows(rows) => {
                        rows.into_iter().for_each(|row| self.codec.widen_fields(&mut columns, row))
                    }
                    Record::Malformed if self.policy.mode == Mode::DropMalformed => {}
                    Record::Malformed => {
                        columns.insert(self.policy.corrupt_name.clone(), Shape::Scalar(DataType::String));
                    }
                }
            }
        }
    }
}
