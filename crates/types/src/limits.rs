//! How large a value or a type may be.
//!
//! A few characters of SQL can ask for more memory than any machine has, and a failure to allocate ends the process.
//! So whatever makes a value larger than its input asks here first.

use arrow_array::Array;

use crate::columnar::{bytes_in, elements_in};
use crate::{DataType, Error, Result, Value, bail};

/// The most bytes in a value that a function makes, and in all that one call of a kernel makes.
pub const MOST_BYTES: usize = 256 << 20;

/// The most elements in them, at any depth. The interpreter holds each as a [`Value`] of 48 bytes, whatever its type.
pub const MOST_ELEMENTS: usize = 1 << 24;

/// How deeply arrays, maps and structs may be nested. Whatever walks a type recurses once for each level.
pub const MOST_LEVELS: usize = 100;
/// Types share their parts, so each `struct(a, a)` can double one at no cost, until something walks it.
const MOST_TYPE_PARTS: usize = 100_000;

const TOO_LARGE: &str = "VALUE_TOO_LARGE";
const TOO_MANY: &str = "COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER";

/// Refuses a result of so many bytes, if that is too many.
#[inline]
pub fn check_length(bytes: usize) -> Result<()> {
    if bytes > MOST_BYTES { Err(too_large(bytes)) } else { Ok(()) }
}

#[cold]
fn too_large(bytes: usize) -> Error {
    let most = MOST_BYTES >> 20;
    Error::new(TOO_LARGE, format!("A value would take {bytes} bytes or more, but the limit is {most} MB."))
}

/// Refuses a result of so many elements, if that is too many.
#[inline]
pub fn check_elements(elements: usize) -> Result<()> {
    if elements > MOST_ELEMENTS { Err(too_many(elements)) } else { Ok(()) }
}

#[cold]
fn too_many(elements: usize) -> Error {
    Error::new(
        TOO_MANY,
        format!(
            "A value would have {elements} elements or more, at all depths, but the limit is {MOST_ELEMENTS}."
        ),
    )
}

/// The size of a result that is made a part at a time. The part that takes it past either limit is refused.
#[derive(Default)]
pub struct Growth {
    bytes: usize,
    elements: usize,
}

impl Growth {
    /// Counts one more value.
    pub fn add(&mut self, value: &Value) -> Result<()> {
        self.grow(value.bytes(), value.elements())
    }

    /// Counts so many `copies` of the rows of `column`.
    pub fn add_copies(&mut self, column: &dyn Array, copies: usize) -> Result<()> {
        self.grow(copies * bytes_in(column), copies * elements_in(column))
    }

    fn grow(&mut self, bytes: usize, elements: usize) -> Result<()> {
        self.bytes += bytes;
        self.elements += elements;
        check_length(self.bytes).and_then(|()| check_elements(self.elements))
    }
}

impl Error {
    /// Whether a result was too large. If it was that of a whole batch, fewer rows may do.
    pub fn is_about_size(&self) -> bool {
        matches!(self.condition(), TOO_LARGE | TOO_MANY)
    }
}

impl Value {
    /// About how much memory it fills in a column.
    pub fn bytes(&self) -> usize {
        match self {
            Value::String(text) => text.len(),
            Value::Binary(bytes) => bytes.len(),
            Value::Array(parts) | Value::Struct(parts) => parts.iter().map(Value::bytes).sum(),
            Value::Map(entries) => entries.iter().map(|(key, value)| key.bytes() + value.bytes()).sum(),
            _ => size_of::<i64>(),
        }
        .max(1)
    }

    /// How many values lie inside it, at any depth.
    fn elements(&self) -> usize {
        match self {
            Value::Array(parts) | Value::Struct(parts) => parts.iter().map(|part| 1 + part.elements()).sum(),
            Value::Map(entries) => {
                entries.iter().map(|(key, value)| 2 + key.elements() + value.elements()).sum()
            }
            _ => 0,
        }
    }
}

impl DataType {
    /// How many values one of this type is at least. In a column, even a NULL struct has all of its fields.
    pub fn least_values(&self) -> usize {
        let DataType::Struct(fields) = self else { return 1 };
        1 + fields.iter().map(|field| field.data_type.least_values()).sum::<usize>()
    }

    /// Refuses a type that is nested too deeply, or has too many parts.
    pub fn check_extent(&self) -> Result<()> {
        if !self.fits(MOST_LEVELS, &mut { MOST_TYPE_PARTS }) {
            bail!(
                "TYPE_TOO_COMPLEX",
                "A type may nest {MOST_LEVELS} levels deep, and have {MOST_TYPE_PARTS} parts. This one is larger."
            );
        }
        Ok(())
    }

    fn fits(&self, levels: usize, parts_left: &mut usize) -> bool {
        let mut part_fits = |part: &DataType| {
            levels > 0 && *parts_left > 0 && {
                *parts_left -= 1;
                part.fits(levels - 1, parts_left)
            }
        };
        match self {
            DataType::Array(array) => part_fits(&array.element),
            DataType::Map(map) => part_fits(&map.key) && part_fits(&map.value),
            DataType::Struct(fields) => fields.iter().all(|field| part_fits(&field.data_type)),
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Field;
    use crate::columnar::array_of;

    #[test]
    fn elements_are_counted_at_every_depth_in_both_forms() {
        let record = DataType::Struct([Field::new("n", DataType::Byte, true)].into());
        let data_type = DataType::map(DataType::Byte, DataType::array(record, true), true);
        let records = Value::Array(vec![Value::Struct([7i8.into()].into()); 3].into());
        let map = Value::Map([(1i8.into(), records)].into());
        let column = array_of(&[&map, &map], &data_type).slice(1, 1);
        assert_eq!([map.elements(), elements_in(&column)], [8, 8]);

        let mut growth = Growth::default();
        assert_eq!(growth.add_copies(&column, MOST_ELEMENTS / 8), Ok(()));
        assert_eq!(growth.add(&map).unwrap_err().condition(), TOO_MANY);
    }
}
