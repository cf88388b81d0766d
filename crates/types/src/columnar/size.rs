//! How large some rows are, by the measures that have limits.

use std::ops::Range;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_schema::DataType as Arrow;

/// How much memory the rows of `column` fill. It may be a slice of a far longer one.
pub fn bytes_in(column: &dyn Array) -> usize {
    let items = |offsets: &[i32], items: &dyn Array| {
        let own = covered(offsets, 0..column.len());
        size_of_val(offsets) + bytes_in(&items.slice(own.start, own.len()))
    };
    match column.data_type() {
        Arrow::Utf8View => 16 * column.len() + column.as_string_view().total_buffer_bytes_used(),
        Arrow::BinaryView => 16 * column.len() + column.as_binary_view().total_buffer_bytes_used(),
        Arrow::List(_) => items(column.as_list::<i32>().offsets(), column.as_list::<i32>().values()),
        Arrow::Map(..) => items(column.as_map().offsets(), column.as_map().entries()),
        Arrow::Struct(_) => column.as_struct().columns().iter().map(|field| bytes_in(field)).sum(),
        other => column.len() * other.primitive_width().unwrap_or(1),
    }
}

/// How many values lie inside the rows of `column`, at any depth: elements, keys and their values, and fields.
pub fn elements_in(column: &dyn Array) -> usize {
    elements_among(column, 0..column.len())
}

/// The same, for some of its `rows`.
pub fn elements_among(column: &dyn Array, rows: Range<usize>) -> usize {
    let with_own = |part: &dyn Array, rows: Range<usize>| rows.len() + elements_among(part, rows);
    match column.data_type() {
        Arrow::List(_) => {
            let lists = column.as_list::<i32>();
            with_own(lists.values(), covered(lists.offsets(), rows))
        }
        Arrow::Map(..) => elements_among(column.as_map().entries(), covered(column.as_map().offsets(), rows)),
        Arrow::Struct(_) => {
            column.as_struct().columns().iter().map(|field| with_own(field, rows.clone())).sum()
        }
        _ => 0,
    }
}

/// The items that belong to some `rows` with these `offsets`.
fn covered(offsets: &[i32], rows: Range<usize>) -> Range<usize> {
    offsets[rows.start] as usize..offsets[rows.end] as usize
}
