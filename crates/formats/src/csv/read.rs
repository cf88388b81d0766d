//! Turns CSV records into batches.

use arrow_array::new_null_array;
use catalyst_records::csv::Fields;
use catalyst_records::{Extent, Mode};
use catalyst_types::columnar::arrow_type;
use catalyst_types::{Batch, DataType, Field, Result, Schema};

use super::Csv;
use crate::lines::{Lines, Rows, misfit};
use crate::{Batches, Split};

impl Csv {
    pub(super) fn into_batches(
        self,
        split: &Split,
        schema: &Schema,
        projection: &[usize],
    ) -> Result<Batches> {
        let in_file = (0..schema.len()).filter(|index| self.place_of(*index).is_some());
        let names: Vec<_> = in_file.map(|index| &*schema[index].name).collect();
        let (lines, width) = (self.open(split, Some(&names))?, names.len());
        let (wanted, mut fields) = (projection.to_vec(), Fields::default());
        Ok(Rows::batches_by_block(
            schema,
            projection,
            (self, lines, schema.clone()),
            move |(csv, lines, table)| lines.parse_block(|text| csv.read_block(text, width, table, &wanted)),
            move |(csv, lines, table), rows| csv.read_record(lines, &mut fields, width, table, rows),
        ))
    }

    /// Which field of a record a column of the table is. That for malformed records is not in the file.
    #[inline]
    fn place_of(&self, index: usize) -> Option<usize> {
        match self.policy.corrupt_column {
            Some(corrupt) if index == corrupt => None,
            Some(corrupt) if index > corrupt => Some(index - 1),
            _ => Some(index),
        }
    }

    fn read_block(
        &self,
        text: &str,
        width: usize,
        table: &Schema,
        projection: &[usize],
    ) -> Option<(Batch, Extent)> {
        let wanted =
            projection.iter().filter_map(|index| self.place_of(*index)).max().map_or(0, |last| last + 1);
        let grid = self.codec.cut(text, width, wanted, self.multi_line);
        let column = |index: &usize| match (self.place_of(*index), &table[*index].data_type) {
            (Some(place), data_type) => self.codec.column(&grid, place, data_type),
            (None, data_type) => Some(new_null_array(&arrow_type(data_type), grid.extent.rows)),
        };
        Some((
            Batch::new(projection.iter().map(column).collect::<Option<_>>()?, grid.extent.rows),
            grid.extent,
        ))
    }

    fn read_record(
        &self,
        lines: &mut Lines,
        fields: &mut Fields,
        width: usize,
        table: &Schema,
        rows: &mut Rows,
    ) -> Result<bool> {
        let Some(record) = self.next_record(lines, fields)? else { return Ok(false) };
        let mut problem = self.miscount(fields, record, width);
        for (index, column) in &mut rows.columns {
            let Some(place) = self.place_of(*index) else { continue };
            if let Some(value) = self.codec.push(column, self.codec.value(fields, record, place)) {
                problem = problem.or_else(|| Some(self.describe(value, &table[*index])));
            }
        }
        rows.end_row(&self.policy, lines, problem.as_deref()).and(Ok(true))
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
    fn describe(&self, value: &str, field: &Field) -> String {
        let hint = match field.data_type {
            _ if !self.has_header && value.eq_ignore_ascii_case(&field.name) => "header to 'true'",
            _ if value.trim_ascii() != value => {
                "ignoreLeadingWhiteSpace or ignoreTrailingWhiteSpace to 'true'"
            }
            DataType::Decimal(_) if value.contains(',') => {
                "locale to one such as 'de-DE' for a decimal comma"
            }
            _ => "nullValue if it means NULL",
        };
        misfit(value, field, Some(hint))
    }
}
