//! Turns CSV records into batches.

use catalyst_records::csv::Fields;
use catalyst_records::{Mode, excerpt};
use catalyst_types::{DataType, Field, Result, Schema, text};

use super::Csv;
use crate::lines::Rows;
use crate::{Batches, Split};

impl Csv {
    pub(super) fn into_batches(
        self,
        split: &Split,
        schema: &Schema,
        projection: &[usize],
    ) -> Result<Batches> {
        // The column for malformed records is not in the file.
        let corrupt = self.policy.corrupt_column.unwrap_or(usize::MAX);
        let in_file = schema.iter().enumerate().filter(|(index, _)| *index != corrupt);
        let names: Vec<_> = in_file.map(|(_, field)| &*field.name).collect();
        let head = self.head(&split.file, Some(&names))?;
        let (mut lines, mut fields, width, table) =
            (self.open(split)?, Fields::default(), names.len(), schema.clone());
        if self.has_header && head.is_some_and(|head| lines.position() < head.end) {
            self.next_record(&mut lines, &mut fields)?;
        }
        Ok(Rows::batches(schema, projection, move |rows| {
            let Some(record) = self.next_record(&mut lines, &mut fields)? else { return Ok(false) };
            let mut problem = self.miscount(&fields, record, width);
            for (index, column) in rows.columns.iter_mut().filter(|(index, _)| *index != corrupt) {
                let value = self.codec.value(&fields, record, *index - usize::from(*index > corrupt));
                if let Some(misfit) = self.codec.push(column, value) {
                    problem = problem.or_else(|| Some(self.misfit(misfit, &table[*index])));
                }
            }
            rows.end_row(&self.policy, &lines, problem.as_deref())?;
            Ok(true)
        }))
    }

    #[inline]
    fn miscount(&self, fields: &Fields, record: &str, width: usize) -> Option<String> {
        let count = fields.count();
        // Fields that are missing, or extra but empty, lose nothing.
        let loses_nothing = || (width..count).all(|index| fields.get(record, index).is_none());
        (count != width && !(self.policy.mode == Mode::Careful && loses_nothing())).then(|| {
            format!(
                "there are {count} fields for {width} columns. Check the option sep, that values which \
                 hold it are quoted, and that no title comes before the first row"
            )
        })
    }

    #[cold]
    fn misfit(&self, value: &str, field: &Field) -> String {
        let hint = match field.data_type {
            _ if !self.has_header && value.eq_ignore_ascii_case(&field.name) => "header to 'true'",
            _ if value.trim_ascii() != value => {
                "ignoreLeadingWhiteSpace or ignoreTrailingWhiteSpace to 'true'"
            }
            DataType::Date => "dateFormat to its pattern, or nullValue if it means NULL",
            DataType::Timestamp => "timestampFormat to its pattern, or nullValue if it means NULL",
            DataType::TimestampNtz => "timestampNTZFormat to its pattern, or nullValue if it means NULL",
            _ => "nullValue if it means NULL",
        };
        let (value, name, data_type) = (excerpt(value), text::quote(&field.name), field.data_type.sql());
        format!(
            "{value} does not fit the {data_type} column {name}. Declare it as STRING, or set the option \
             {hint}"
        )
    }
}
