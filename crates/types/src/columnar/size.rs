//! How large some rows are, by the measures that have limits.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType as Arrow;

/// How much memory the rows of `column` fill. It may be a slice of a far longer one.
pub fn bytes_in(column: &dyn Array) -> usize {
    let items =
        |offsets: &[i32], items: &dyn Array| size_of_val(offsets) + bytes_in(&covered(offsets, items));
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
    let with_own = |part: &dyn Array| part.len() + elements_in(part);
    match column.data_type() {
        Arrow::List(_) => {
            with_own(&covered(column.as_list::<i32>().offsets(), column.as_list::<i32>().values()))
        }
        Arrow::Map(..) => elements_in(&covered(column.as_map().offsets(), column.as_map().entries())),
        Arrow::Struct(_) => column.as_struct().columns().iter().map(|field| with_own(field)).sum(),
        _ => 0,
    }
}

/// The part of `items` that belongs to the rows with these `offsets`.
fn covered(offsets: &[i32], items: &dyn Array) -> ArrayRef {
    let (start, end) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
    items.slice(start, end - start)
}
