//! Picks rows and columns out of batches.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::GenericByteViewBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::ByteViewType;
use arrow_array::{Array, ArrayRef, GenericByteViewArray, UInt32Array, new_empty_array, new_null_array};
use catalyst_expressions::Attribute;
pub use catalyst_formats::filter;
use catalyst_types::columnar::arrow_type;
use catalyst_types::{BATCH_ROWS, Batch, Error, Result};

use crate::schedule::Threads;

/// Cuts `rows` into ranges that each fill a batch.
pub fn batch_ranges(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> + Send {
    let end = rows.end;
    rows.step_by(BATCH_ROWS).map(move |start| start..end.min(start + BATCH_ROWS))
}

/// The columns of `batch` at `positions`.
pub fn columns_at(batch: &Batch, positions: &[usize]) -> Batch {
    Batch::new(positions.iter().map(|at| batch.columns[*at].clone()).collect(), batch.rows)
}

/// The rows of `batch` at `indices`. A NULL index gives a row of NULLs.
pub fn take(batch: &Batch, indices: &UInt32Array) -> Result<Batch> {
    let columns = batch.columns.iter().map(|column| take_column(column, indices));
    Ok(Batch::new(columns.collect::<Result<_>>()?, indices.len()))
}

/// The values of `column` at `indices`.
pub fn take_column(column: &ArrayRef, indices: &UInt32Array) -> Result<ArrayRef> {
    if indices.null_count() == indices.len() {
        return Ok(new_null_array(column.data_type(), indices.len()));
    }
    let text = || copy_if_scattered(column.as_string_view_opt()?, indices);
    let copied = text().or_else(|| copy_if_scattered(column.as_binary_view_opt()?, indices));
    Ok(copied.map_or_else(|| arrow_select::take::take(column, indices, None), Ok)?)
}

/// Arrow's `take` hands on every buffer of a string column. A whole table has thousands, so each batch would cost
/// time in proportion to the table. Copying the strings does not, unless they are very long.
fn copy_if_scattered<T: ByteViewType>(
    column: &GenericByteViewArray<T>,
    indices: &UInt32Array,
) -> Option<ArrayRef> {
    const FEW_BUFFERS: usize = 32;
    const MOST_COPIED_BYTES: usize = 64 << 20;
    if column.data_buffers().len() <= FEW_BUFFERS {
        return None;
    }
    let mut builder = GenericByteViewBuilder::<T>::with_capacity(indices.len());
    let mut bytes = 0;
    for index in indices {
        let row = index.map(|index| index as usize).filter(|row| column.is_valid(*row));
        bytes += row.map_or(0, |row| column.views()[row] as u32 as usize);
        if bytes > MOST_COPIED_BYTES {
            return None;
        }
        builder.append_option(row.map(|row| column.value(row)));
    }
    Some(Arc::new(builder.finish()))
}

/// `batch` with the strings of each column in one buffer, so that [taking](take) them often copies nothing.
pub fn compacted(mut batch: Batch) -> Batch {
    for column in &mut batch.columns {
        if let Some(text) = column.as_string_view_opt() {
            *column = Arc::new(text.gc());
        } else if let Some(bytes) = column.as_binary_view_opt() {
            *column = Arc::new(bytes.gc());
        }
    }
    batch
}

/// Joins `batches` into one, whose rows can be [taken](take) in any order. The columns are joined one at a time
/// and their parts freed, so the rows are never all held twice.
pub fn concatenate(batches: Vec<Batch>, columns: &[Attribute]) -> Result<Batch> {
    let rows: usize = batches.iter().map(|batch| batch.rows).sum();
    if i32::try_from(rows).is_err() {
        return Err(Error::not_implemented("holding more than 2^31 rows for a sort or a join"));
    }
    let mut parts: Vec<_> = columns.iter().map(|column| (column, Vec::new())).collect();
    for batch in batches {
        parts.iter_mut().zip(batch.columns).for_each(|((_, parts), part)| parts.push(part));
    }
    let columns = Threads::for_rows(rows as u64).map(parts, |(column, parts)| match &parts[..] {
        [] => Ok(new_empty_array(&arrow_type(&column.data_type))),
        _ => Ok(arrow_select::concat::concat(&parts.iter().map(AsRef::as_ref).collect::<Vec<_>>())?),
    })?;
    Ok(Batch::new(columns, rows))
}
