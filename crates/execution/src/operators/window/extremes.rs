//! `min` and `max` over frames that slide.
//!
//! A row can never be the greatest again once a later row is greater. So a queue of the rows that still could be is in
//! descending order, and its front is the answer. Each row joins and leaves once, however wide the frames are.

use std::collections::VecDeque;

use arrow_array::{Array, ArrayRef, UInt32Array};
use arrow_ord::ord::make_comparator;
use arrow_schema::SortOptions;
use catalyst_expressions::AggregateCall;
use catalyst_functions::{MAX, MIN};
use catalyst_types::{DataType, Result};

use super::sorted_rows::Span;
use crate::gather::take_column;

/// Whether `call` is one of the two, of a type that Arrow orders as SQL does.
pub fn can_compute(call: &AggregateCall) -> bool {
    let is_plain = |of: &DataType| !of.is_nested() && !of.is_floating() && *of != DataType::Null;
    [&MIN, &MAX].contains(&call.function) && is_plain(call.args[0].data_type())
}

/// The result for each of `frames`, which is the function's state too.
pub fn results(call: &AggregateCall, values: &ArrayRef, frames: &[Span]) -> Result<ArrayRef> {
    let options = SortOptions { descending: call.function == &MAX, nulls_first: false };
    let compare = make_comparator(values, values, options)?;
    let mut queue = VecDeque::<u32>::new();
    let mut next = 0;
    let best = |frame: &Span| {
        if frame.is_empty() {
            return None;
        }
        for row in (next.max(frame.start)..frame.end).filter(|row| values.is_valid(*row as usize)) {
            while queue.pop_back_if(|last| compare(row as usize, *last as usize).is_lt()).is_some() {}
            queue.push_back(row);
        }
        next = frame.end;
        while queue.pop_front_if(|first| *first < frame.start).is_some() {}
        queue.front().copied()
    };
    take_column(values, &frames.iter().map(best).collect::<UInt32Array>())
}
