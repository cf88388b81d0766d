//! `min_by` and `max_by` with a number of rows: an array of the values from the best rows, the best first. Of
//! tied rows, the earlier ones win.

use std::cmp::Ordering;

use catalyst_expressions::{Binding, Expr};
use catalyst_types::{DataType, Field, Result, Value, bail};

use super::fold::Fold;
use crate::collection::element::items;
use crate::describe::constant;

const MOST_ROWS: i32 = 100_000;

/// The number of rows that `arg` asks for.
pub(super) fn rows_wanted(arg: &Expr) -> Result<usize> {
    match constant("k", arg)? {
        Value::Int(rows @ 1..=MOST_ROWS) => Ok(rows as usize),
        _ => bail!("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "`k` must be from 1 to {MOST_ROWS}."),
    }
}

pub(super) struct TopBy {
    /// How a better rank compares with a worse one.
    pub wanted: Ordering,
    pub rows: usize,
}

/// Pairs of a value and its rank.
type Candidates = Vec<(Value, Value)>;

impl TopBy {
    fn keep_best(&self, candidates: &mut Candidates) {
        candidates.sort_by(|(_, a), (_, b)| if self.wanted.is_lt() { a.compare(b) } else { b.compare(a) });
        candidates.truncate(self.rows);
    }
}

impl Fold for TopBy {
    type Input = (Value, Value);
    type State = Candidates;
    type Buffer = (Option<Value>, Option<Value>, Option<Value>);
    type Output = Value;

    /// Plans show Spark's three fields. There is no heap here, so the last stays NULL.
    fn fields(&self, call: &Binding) -> Vec<Field> {
        let list = |name, index| Field::new(name, DataType::array(call.input(index).clone(), true), true);
        vec![list("values", 0), list("orderings", 1), Field::new("heapIndices", DataType::Binary, true)]
    }

    fn skips_nulls(&self) -> bool {
        false
    }

    /// Waiting for twice as many as are wanted shares the cost of one sort among many rows.
    fn add(&self, candidates: &mut Candidates, (value, rank): (Value, Value)) -> Result<()> {
        if !rank.is_null() {
            candidates.push((value, rank));
        }
        if candidates.len() == 2 * self.rows {
            self.keep_best(candidates);
        }
        Ok(())
    }

    fn save(&self, candidates: &Candidates) -> Self::Buffer {
        let mut best = candidates.clone();
        self.keep_best(&mut best);
        let (values, ranks): (Vec<_>, Vec<_>) = best.into_iter().unzip();
        (Some(Value::Array(values.into())), Some(Value::Array(ranks.into())), None)
    }

    fn merge(&self, candidates: &mut Candidates, (values, ranks, _): Self::Buffer) -> Result<()> {
        let [values, ranks] = [&values, &ranks].map(|list| list.iter().flat_map(items).cloned());
        values.zip(ranks).try_for_each(|candidate| self.add(candidates, candidate))
    }

    fn finish(&self, candidates: &Candidates) -> Result<Option<Value>> {
        Ok(self.save(candidates).0.filter(|_| !candidates.is_empty()))
    }
}
