//! Works out the columns of CSV files. The first record gives their number and names. They are strings,
//! unless `inferSchema` asks for a pass over all the data.

use catalyst_storage::DataFile;
use catalyst_types::{DataType, Field, Result, Schema};

use super::Csv;
use super::syntax::Fields;
use crate::format::first_file;
use crate::lines::{Scalars, whole_number_type, wider_scalar};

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
                for (index, so_far) in types.iter_mut().enumerate() {
                    if let Some(text) = self.value(&fields, record, index).filter(|text| !text.is_empty()) {
                        self.widen(so_far, text);
                    }
                }
            }
        }
        let field = |(name, data_type)| {
            Field::new(name, if data_type == DataType::Null { DataType::String } else { data_type }, true)
        };
        Ok(names.into_iter().zip(types).map(field).collect())
    }

    fn widen(&self, so_far: &mut DataType, text: &str) {
        let spelling = &self.spelling;
        let seen = match so_far {
            DataType::String => return,
            _ if text.parse::<i32>().is_ok() => DataType::Int,
            _ if let Some(whole) = whole_number_type(text) => whole,
            _ if spelling.double(text).is_some() => DataType::Double,
            _ if self.prefers_date && spelling.is_date(text) => DataType::Date,
            _ if spelling.timestamp(text).is_some() => DataType::Timestamp,
            _ if spelling.boolean(text).is_some() => DataType::Boolean,
            _ => DataType::String,
        };
        if seen != *so_far {
            *so_far = wider_scalar(so_far.clone(), seen);
        }
    }
}
