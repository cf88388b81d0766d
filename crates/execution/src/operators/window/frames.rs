//! Finds each row's frame.
//!
//! Both ends of a frame only move forward from one row to the next. So even an end that is a distance along the
//! sort key is found in one pass, with no search.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use arrow_array::{Array, ArrayRef};
use arrow_ord::ord::make_comparator;
use arrow_schema::SortOptions;
use catalyst_expressions::{ArithmeticOp, Expr, FrameBound, SortOrder, WindowFrame};
use catalyst_functions::{NEGATIVE, datetime_arithmetic, normalize_floats};
use catalyst_types::{Batch, DataType, DecimalType, Dialect, Result, Value};

use super::sorted_rows::{SortedRows, Span};
use super::whole_number;

const WIDE_INTEGER: DataType = DataType::Decimal(DecimalType { precision: 20, scale: 0 });

/// The frame of each row. It may be empty, but never ends before it starts.
pub fn of(frame: &WindowFrame, rows: &SortedRows, dialect: Dialect) -> Result<Vec<Span>> {
    let edges = |bound: &FrameBound, is_end: bool| -> Result<Vec<u32>> {
        Ok(match bound {
            FrameBound::UnboundedPreceding => rows.map(|at| at.partition.start),
            FrameBound::UnboundedFollowing => rows.map(|at| at.partition.end),
            FrameBound::CurrentRow if frame.counts_rows => rows.map(|at| at.row + u32::from(is_end)),
            FrameBound::CurrentRow => rows.map(|at| if is_end { at.peers.end } else { at.peers.start }),
            FrameBound::Offset(count) if frame.counts_rows => {
                let count = whole_number(count)? + i64::from(is_end);
                rows.map(|at| {
                    (i64::from(at.row) + count).clamp(at.partition.start.into(), at.partition.end.into())
                        as u32
                })
            }
            FrameBound::Offset(distance) => along_key(distance, is_end, rows, dialect)?,
        })
    };
    let (starts, ends) = (edges(&frame.lower, false)?, edges(&frame.upper, true)?);
    Ok(starts.into_iter().zip(ends).map(|(start, end)| start..end.max(start)).collect())
}

/// For each row, the first row whose key is `distance` further on. An end also passes those that are exactly so.
fn along_key(distance: &Expr, is_end: bool, rows: &SortedRows, dialect: Dialect) -> Result<Vec<u32>> {
    let SortOrder { child: key, ascending, nulls_first } = &rows.window.order[0];
    // Outside ANSI mode, a sum of integers would wrap round, and put the edge at the other end of the partition.
    let is_widened = key.data_type().is_integral() && !dialect.ansi;
    let widen = |expr: &Expr| if is_widened { expr.cast(WIDE_INTEGER, dialect) } else { expr.clone() };
    let (key, distance) = (&widen(key), widen(distance));
    let distance = if *ascending { distance } else { NEGATIVE.call(vec![distance], dialect) };
    let options = SortOptions { descending: !ascending, nulls_first: *nulls_first };
    let targets = keys_and_targets(key, &distance, &rows.batch, rows, dialect)?.1;
    // Whether a row of `batch` lies before the edge that belongs to one of these rows.
    let passed_in = |batch: &Batch| {
        let keys = keys_and_targets(key, &distance, batch, rows, dialect)?.0;
        let compare = make_comparator(&keys, &targets, options)?;
        Result::<_>::Ok(move |other: u32, row: u32| {
            let order = compare(other as usize, row as usize);
            order.is_lt() || (is_end && order.is_eq())
        })
    };
    let Some(whole) = rows.whole else {
        let (is_passed, mut edge) = (passed_in(&rows.batch)?, 0);
        return Ok(rows.map(|at| {
            edge = at.partition.start.max(edge);
            while edge < at.partition.end && is_passed(edge, at.row) {
                edge += 1;
            }
            edge
        }));
    };
    // The last rows of the chunks say which chunk an edge is in.
    let is_chunk_passed = passed_in(&whole.last_rows)?;
    let numbers = Vec::from_iter(0..whole.chunks.len() as u32 - 1);
    let chunk_for = |row: u32| numbers.partition_point(|chunk| is_chunk_passed(*chunk, row));
    let own = Vec::from_iter((0..rows.batch.rows as u32).map(|row| (chunk_for(row), row)));
    let mut edges = Vec::new();
    for near in own.chunk_by(|a, b| a.0 == b.0) {
        let is_passed = passed_in(&whole.chunk(near[0].0)?)?;
        let span = &whole.chunks[near[0].0].rows;
        let mut edge = 0;
        for (_, row) in near {
            while span.start + edge < span.end && is_passed(edge, *row) {
                edge += 1;
            }
            edges.push(span.start + edge);
        }
    }
    Ok(edges)
}

/// `key` and `key + distance` for each row of `batch`, in one type.
fn keys_and_targets(
    key: &Expr,
    distance: &Expr,
    batch: &Batch,
    rows: &SortedRows,
    dialect: Dialect,
) -> Result<(ArrayRef, ArrayRef)> {
    let evaluate = |expr: &Expr| rows.evaluate(&normalize_floats(expr), batch);
    // A target is only compared, so it need not fit the key's precision. SQL's `+` would round it or fail.
    if let Value::Decimal(distance) = distance.eval(&[])? {
        let keys = evaluate(key)?;
        let add = |key: i128| key.saturating_add(distance.unscaled);
        let targets = keys.as_primitive::<Decimal128Type>().unary::<_, Decimal128Type>(add);
        let targets = Arc::new(targets.with_data_type(keys.data_type().clone()));
        return Ok((keys, targets));
    }
    let target = datetime_arithmetic(ArithmeticOp::Add, key, distance, dialect)
        .unwrap_or_else(|| key.arithmetic(ArithmeticOp::Add, distance, dialect.ansi));
    Ok((evaluate(&key.cast(target.data_type().clone(), dialect))?, evaluate(&target)?))
}
