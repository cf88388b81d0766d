//! Works out the columns of CSV files. The first record gives their number and names. They are strings,
//! unless `inferSchema` asks for a pass over all the data.

use catalyst_records::csv::{CsvCodec, Fields};
use catalyst_storage::DataFile;
use catalyst_types::{DataType, Result, Schema};

use super::Csv;
use crate::Split;
use crate::file_schemas::first_file;
use crate::lines::{SLOW_RECORDS, survey};

impl Csv {
    pub(super) fn infer(&self, files: &[DataFile]) -> Result<Schema> {
        first_file("CSV", files)?;
        let head = files.iter().find_map(|file| self.head(file, None).transpose()).transpose()?;
        let names = head.map_or(Vec::new(), |head| head.names);
        let mut types = vec![DataType::Null; names.len()];
        if self.infers_types {
            for found in survey(self, files, |split| self.types_in(split, names.len()))? {
                CsvCodec::merge(&mut types, found);
            }
        }
        Ok(CsvCodec::schema_of(names, types))
    }

    fn types_in(&self, split: &Split, width: usize) -> Result<Vec<DataType>> {
        let mut lines = self.open(split, None)?;
        let mut fields = Fields::default();
        let mut types = vec![DataType::Null; width];
        loop {
            let widen = |text: &str| {
                let grid = self.codec.cut(text, width, width, self.multi_line);
                self.codec.widen_by_grid(&mut types, &grid);
                Some(((), grid.extent))
            };
            if lines.parse_block(widen)?.is_some() {
                continue;
            }
            for _ in 0..SLOW_RECORDS {
                let Some(record) = self.next_record(&mut lines, &mut fields)? else { return Ok(types) };
                self.codec.widen(&mut types, &fields, record);
            }
        }
    }
}
