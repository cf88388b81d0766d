//! Turns what the decoder gives into the arrays that this engine has for the file's types.

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, BinaryViewArray, StringViewArray};
use catalyst_types::DataType;
use catalyst_types::columnar::{arrow_type, list_array, map_array, struct_array};
use orc_rust::proto::r#type::Kind;

use super::timestamps::Clock;
use super::types::Types;
use crate::damage::invalid;

pub(super) struct Restorer<'a> {
    pub types: &'a Types,
    pub clock: Clock,
}

impl Restorer<'_> {
    /// `array` holds the ORC type with the number `id`, which stands for `to`.
    pub fn restore(&self, array: &ArrayRef, id: usize, to: &DataType) -> io::Result<ArrayRef> {
        let (nulls, kind) = (array.nulls().cloned(), self.types.0[id].kind());
        let part = |position, array, to| self.restore(array, self.types.part(id, position), to);
        Ok(match to {
            DataType::Array(of) => {
                let list = array.as_list::<i32>();
                list_array(list.offsets().clone(), part(0, list.values(), &of.element)?, nulls)
            }
            DataType::Map(of) => {
                let map = array.as_map();
                let keys = part(0, map.keys(), &of.key)?;
                let values = part(1, map.values(), &of.value)?;
                map_array(map.offsets().clone(), keys, values, nulls)
            }
            DataType::Struct(fields) => {
                let columns = array.as_struct().columns().iter().zip(fields.iter()).enumerate();
                let columns =
                    columns.map(|(position, (array, field))| part(position, array, &field.data_type));
                struct_array(fields, columns.collect::<io::Result<_>>()?, nulls, array.len())
            }
            DataType::String if kind == Kind::Char => {
                let padded = array.as_string::<i32>().iter();
                Arc::new(StringViewArray::from_iter(padded.map(|text| Some(text?.trim_end_matches(' ')))))
            }
            DataType::String => Arc::new(StringViewArray::from(array.as_string::<i32>())),
            DataType::Binary => Arc::new(BinaryViewArray::from(array.as_binary::<i32>())),
            DataType::Decimal(decimal) => {
                let mut values = array.as_primitive::<Decimal128Type>().values().iter();
                if !values.all(|unscaled| decimal.check(*unscaled).is_some()) {
                    return Err(invalid("a decimal has more digits than its type"));
                }
                array.clone()
            }
            DataType::Timestamp => {
                let clock =
                    if kind == Kind::TimestampInstant { self.clock.of_instants() } else { self.clock };
                let instant =
                    |nanos| clock.instant(nanos).ok_or_else(|| invalid("a timestamp is out of range"));
                let nanos = array.as_primitive::<Decimal128Type>();
                Arc::new(
                    nanos
                        .try_unary::<_, TimestampMicrosecondType, _>(instant)?
                        .with_data_type(arrow_type(to)),
                )
            }
            DataType::TimestampNtz => {
                Arc::new(array.as_primitive::<Int64Type>().reinterpret_cast::<TimestampMicrosecondType>())
            }
            DataType::YearMonthInterval(_) => {
                Arc::new(array.as_primitive::<Int32Type>().reinterpret_cast::<IntervalYearMonthType>())
            }
            DataType::DayTimeInterval(_) => {
                Arc::new(array.as_primitive::<Int64Type>().reinterpret_cast::<DurationMicrosecondType>())
            }
            _ => array.clone(),
        })
    }
}
