//! Comparing and hashing the values of a column by position, as SQL does.
//!
//! Every type is mapped to one of two kinds of key, in a way that keeps its order. The bodies that search, sort
//! and deduplicate are then written, and compiled, only once.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, BinaryViewArray, StructArray};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_row::{RowConverter, Rows, SortField};
use arrow_schema::DataType as Arrow;
use catalyst_expressions::kernel::Arguments;
use catalyst_types::Result;
use catalyst_types::columnar::as_integers;
use hashbrown::HashMap;

use super::lists::Lists;
use crate::normalize::plain_float;

/// Stands for a value. Keys are equal, and ordered, just as SQL says their values are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key<'a> {
    Word(i64),
    Bytes(&'a [u8]),
}

/// The keys of a column's values.
pub(super) struct Comparable {
    keys: Keys,
    nulls: Option<NullBuffer>,
}

enum Keys {
    Words(ScalarBuffer<i64>),
    Bytes(BinaryViewArray),
    /// Wide decimals, arrays and structs, in Arrow's row format, whose bytes sort as the values do.
    Encoded(Rows),
}

impl Comparable {
    pub fn of(column: &ArrayRef) -> Result<Comparable> {
        fn words<T: Copy>(values: &[T], word: impl Fn(T) -> i64) -> Keys {
            Keys::Words(values.iter().copied().map(word).collect())
        }
        let only = std::slice::from_ref(column);
        let keys = match column.data_type() {
            _ if let Some(words) = as_integers(column) => Keys::Words(words),
            Arrow::Null => Keys::Words(Vec::new().into()),
            Arrow::Boolean => Keys::Words(column.as_boolean().values().iter().map(i64::from).collect()),

            Arrow::Float32 => words(f32::columns(only), |number| ordered_bits(number.into())),
            Arrow::Float64 => words(f64::columns(only), ordered_bits),
            Arrow::Utf8View => Keys::Bytes(column.as_string_view().clone().to_binary_view()),
            Arrow::BinaryView => Keys::Bytes(column.as_binary_view().clone()),
            other => {
                let converter = RowConverter::new(vec![SortField::new(other.clone())])?;
                Keys::Encoded(converter.convert_columns(&[with_plain_floats(column)?])?)
            }
        };
        Ok(Comparable { keys, nulls: column.logical_nulls().filter(|nulls| nulls.null_count() > 0) })
    }

    /// The key at a position. A NULL has none, which sorts first.
    #[inline(always)]
    pub fn get(&self, at: usize) -> Option<Key<'_>> {
        if self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(at)) {
            return None;
        }
        Some(match &self.keys {
            Keys::Words(words) => Key::Word(words[at]),
            Keys::Bytes(bytes) => Key::Bytes(bytes.value(at)),
            Keys::Encoded(rows) => Key::Bytes(rows.row(at).data()),
        })
    }

    /// Whether there is a NULL at any of these positions.
    pub fn has_null_in(&self, mut positions: Range<usize>) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| positions.any(|at| nulls.is_null(at)))
    }
}

/// The bits of positive floats already sort as integers. Those of negative ones sort backwards.
fn ordered_bits(number: f64) -> i64 {
    let bits = plain_float(number).to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// `column`, which holds no maps, with [`plain_float`] applied at every depth.
pub(super) fn with_plain_floats(column: &ArrayRef) -> Result<ArrayRef> {
    let nulls = column.nulls().cloned();
    Ok(match column.data_type() {
        Arrow::Float32 => Arc::new(
            column.as_primitive::<Float32Type>().unary::<_, Float32Type>(|x| plain_float(x.into()) as f32),
        ),
        Arrow::Float64 => Arc::new(column.as_primitive::<Float64Type>().unary::<_, Float64Type>(plain_float)),
        Arrow::List(_) => {
            let lists = Lists::of(column);
            Lists { elements: with_plain_floats(&lists.elements)?, ..lists }.into_column(nulls)
        }
        Arrow::Struct(fields) => {
            let columns =
                column.as_struct().columns().iter().map(with_plain_floats).collect::<Result<_>>()?;
            Arc::new(StructArray::try_new_with_length(fields.clone(), columns, nulls, column.len())?)
        }
        _ => column.clone(),
    })
}

/// The keys met so far in one row, each with a `T`. One table serves every row of a batch.
pub(super) struct Seen<'a, T = ()>(HashMap<Option<Key<'a>>, T>);

impl<'a, T> Seen<'a, T> {
    pub fn new() -> Self {
        Seen(HashMap::new())
    }

    /// The table, emptied for the next row.
    pub fn afresh(&mut self) -> &mut HashMap<Option<Key<'a>>, T> {
        // Clearing takes time for each slot, so one long array must not leave the table large for good.
        if self.0.capacity() > 64 + 8 * self.0.len() {
            self.0 = HashMap::new();
        }
        self.0.clear();
        &mut self.0
    }
}
