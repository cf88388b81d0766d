//! Works out the columns of JSON files from all of their data.

use std::collections::BTreeMap;

use catalyst_records::Mode;
use catalyst_records::json::{Document, Shape};
use catalyst_storage::DataFile;
use catalyst_types::{DataType, Result, Schema};

use super::{Json, Record};
use crate::format::first_file;

impl Json {
    pub(super) fn infer(&self, files: &[DataFile]) -> Result<Schema> {
        first_file("JSON", files)?;
        let (mut columns, mut document) = (BTreeMap::new(), Document::default());
        for file in files {
            let mut lines = self.layout.read_all(file)?;
            while lines.advance_by(self.multi_line)? {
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
        Ok(self.codec.schema_of(columns))
    }
}
