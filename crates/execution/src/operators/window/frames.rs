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
use catalyst_types::{Dialect, Result, Value};

use super::sorted_rows::{SortedRows, Span};
use super::whole_number;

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
    let distance = if *ascending { distance.clone() } else { NEGATIVE.call(vec![distance.clone()], dialect) };
    let (keys, targets) = keys_and_targets(key, &distance, rows, dialect)?;
    let options = SortOptions { descending: !ascending, nulls_first: *nulls_first };
    let (compare, mut edge) = (make_comparator(&keys, &targets, options)?, 0);
    Ok(rows.map(|at| {
        edge = at.partition.start.max(edge);
        let is_passed = |edge: u32| {
            let order = compare(edge as usize, at.row as usize);
            order.is_lt() || (is_end && order.is_eq())
        };
        while edge < at.partition.end && is_passed(edge) {
            edge += 1;
        }
        edge
    }))
}

/// `key` and `key + distance`, in one type.
fn keys_and_targets(
    key: &Expr,
    distance: &Expr,
    rows: &SortedRows,
    dialect: Dialect,
) -> Result<(ArrayRef, ArrayRef)> {
    let evaluate = |expr: &Expr| rows.evaluate(&normalize_floats(expr), &rows.batch);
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
