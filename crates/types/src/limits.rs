//! How large a value or a type may be.
//!
//! A few characters of SQL can ask for more memory than any machine has, and a failure to allocate ends the process.
//! So whatever makes a value larger than its input asks here first.

use crate::{DataType, Error, Result, Value, bail};

/// The most bytes in a value that a function makes, and in all that one call of a kernel makes.
pub const MOST_BYTES: usize = 256 << 20;
const MOST_ELEMENTS: usize = MOST_BYTES / size_of::<i64>();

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

/// Refuses to make an array of so many elements, if that is too many.
#[inline]
pub fn check_elements(elements: usize) -> Result<()> {
    if elements > MOST_ELEMENTS { Err(too_many(elements)) } else { Ok(()) }
}

#[cold]
fn too_many(elements: usize) -> Error {
    Error::new(
        TOO_MANY,
        format!("An array would have {elements} elements or more, but the limit is {MOST_ELEMENTS}."),
    )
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
}

impl DataType {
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
