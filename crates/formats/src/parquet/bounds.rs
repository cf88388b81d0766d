//! The least and the greatest value of a column in a row group, as the file's footer records them.

use std::convert::Infallible;

use arrow_schema::DataType as Arrow;
use catalyst_storage::DataFile;
use catalyst_types::columnar::{arrow_type, value_at};
use catalyst_types::{Field, Value};
use parquet::arrow::arrow_reader::statistics::StatisticsConverter;
use parquet::basic::{ColumnOrder, SortOrder, Type as Physical};

use super::Footer;
use super::footer::decode;
use crate::conform::{conform, find_field};

impl Footer {
    /// Two values between which lie all of `field`'s that are not NULL. `None` wherever the record might mislead:
    /// writers leave NaN out of it, and old ones compared strings as signed bytes.
    pub(crate) fn bounds(&self, file: &DataFile, row_group: usize, field: &Field) -> Option<[Value; 2]> {
        decode(file, || Ok::<_, Infallible>(self.read_bounds(row_group, field))).ok()?
    }

    fn read_bounds(&self, row_group: usize, field: &Field) -> Option<[Value; 2]> {
        let (schema, file) = (self.metadata.schema(), self.metadata.metadata());
        let stored = schema.field(find_field(schema.fields(), &field.name).ok()??);
        let is_as_declared = match stored.data_type() {
            Arrow::Timestamp(..) => field.data_type.is_datetime(),
            other => *other == arrow_type(&field.data_type),
        };
        if !is_as_declared || field.data_type.is_floating() || field.data_type.is_nested() {
            return None;
        }
        let converter =
            StatisticsConverter::try_new(stored.name(), schema, self.metadata.parquet_schema()).ok()?;
        let leaf = converter.parquet_column_index()?;
        let group = file.row_group(row_group);
        let order = file.file_metadata().column_orders()?.get(leaf)?;
        let (column, ColumnOrder::TYPE_DEFINED_ORDER(SortOrder::SIGNED | SortOrder::UNSIGNED)) =
            (group.columns().get(leaf)?, order)
        else {
            return None;
        };
        if column.column_type() == Physical::INT96 || column.statistics()?.is_min_max_deprecated() {
            return None;
        }
        let [least, greatest] =
            [converter.row_group_mins([group]), converter.row_group_maxes([group])].map(|bound| {
                let bound = conform(&bound.ok()?, &field.data_type, self.calendar).ok()?;
                Some(value_at(&bound, 0)).filter(|bound| !bound.is_null())
            });
        Some([least?, greatest?])
    }
}
