//! How much memory some rows fill, which is what counts towards a query's limit.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_schema::DataType as Arrow;

/// How much memory the rows of `column` fill. It may be a slice of a far longer one.
pub fn bytes_in(column: &dyn Array) -> usize {
    let items = |offsets: &[i32], items: &dyn Array| {
        let (start, end) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
        size_of_val(offsets) + bytes_in(&items.slice(start, end - start))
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
