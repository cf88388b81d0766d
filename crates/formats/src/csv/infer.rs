//! Works out the columns of CSV files. The first record gives their number and names. They are strings,
//! unless `inferSchema` asks for a pass over all the data.

use catalyst_records::csv::{CsvCodec, Fields};
use catalyst_storage::DataFile;
use catalyst_types::{DataType, Result, Schema};

use super::Csv;
use crate::format::first_file;

impl Csv {
    pub(super) fn infer(&self, files: &[DataFile]) -> Result<Schema> {
        first_file("CSV", files)?;
        let head = files.iter().find_map(|file| self.head(file, None).transpose()).transpose()?;
        let names = head.map_or(Vec::new(), |head| head.names);
        let mut types = vec![DataType::Null; names.len()];
        for file in files.iter().filter(|_| self.infers_types) {
            let (mut lines, mut fields) = (self.layout.read_all(file)?, Fields::default());
            if self.has_header {
                self.next_record(&mut lines, &mut fields)?;
            }
            while let Some(record) = self.next_record(&mut lines, &mut fields)? {
                self.codec.widen(&mut types, &fields, record);
            }
        }
        Ok(CsvCodec::schema_of(names, types))
    }
}
