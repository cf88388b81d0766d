//! Turns JSON objects into batches.

use catalyst_records::json::{Document, JsonReader};
use catalyst_types::{DataType, Result, Schema};

use super::{Json, Record};
use crate::lines::{Lines, Rows, misfit};
use crate::{Batches, Split};

impl Json {
    pub(super) fn into_batches(
        self,
        split: &Split,
        schema: &Schema,
        projection: &[usize],
    ) -> Result<Batches> {
        let (lines, wanted, mut document) =
            (self.layout.read(split)?, projection.to_vec(), Document::default());
        let reader = JsonReader::new(self.codec.clone(), &DataType::Struct(schema.clone()), self.policy.mode);
        let (multi_line, corrupt) = (self.multi_line, self.policy.corrupt_column);
        Ok(Rows::batches_by_block(
            schema,
            projection,
            (reader, lines, schema.clone()),
            move |(reader, lines, table)| match multi_line {
                true => Ok(None),
                false => lines.parse_block(|text| reader.read_block(text, table, &wanted, corrupt)),
            },
            move |(reader, lines, table), rows| self.read_record(reader, lines, &mut document, table, rows),
        ))
    }

    fn read_record(
        &self,
        reader: &JsonReader,
        lines: &mut Lines,
        document: &mut Document,
        table: &Schema,
        rows: &mut Rows,
    ) -> Result<bool> {
        if !lines.advance_by(self.multi_line)? {
            return Ok(false);
        }
        let corrupt = self.policy.corrupt_column;
        let Record::Rows(objects) = self.parse(lines, document)? else {
            let columns = rows.columns.iter_mut().filter(|(index, _)| Some(*index) != corrupt);
            columns.for_each(|(_, column)| column.push_null());
            return rows.end_row(&self.policy, lines, Some("malformed")).and(Ok(true));
        };
        for object in objects {
            let (values, mut problem) = (reader.fields(object), None);
            for (index, column) in rows.columns.iter_mut().filter(|(index, _)| Some(*index) != corrupt) {
                let value = reader.push_field(column, *index, values[*index]);
                problem = problem.or_else(|| Some(misfit(&value?.text(), &table[*index], None)));
            }
            rows.end_row(&self.policy, lines, problem.as_deref())?;
        }
        Ok(true)
    }
}
