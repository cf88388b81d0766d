//! Drops the rows that a join will not match, long before they reach it.
//!
//! Once one side of a join is built, its keys are known. A row of the other side with any other key can be dropped
//! right after its scan, and so need not pass through the joins and aggregates in between. If that thins out the built
//! side of a lower join, the filter of that join gets sharper in turn. The keys also travel sideways: a higher join on
//! the same column can match no others, so they filter its other input too.
//!
//! ```sql
//! SELECT * FROM sales JOIN shops USING (shop) JOIN towns USING (town) WHERE towns.name = 'Ely'
//! ```

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use arrow_buffer::BooleanBuffer;
use catalyst_expressions::{Attribute, Expr, ExprId};
use catalyst_formats::RowTest;
use catalyst_logical::JoinType::*;
use catalyst_planner::{BuildSide, Join, SparkPlan, SparkPlanKind};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::dense::{KeyBits, is_integer_key};

/// A filter that has seen this many rows, and dropped less than a quarter, is not worth its copying.
const TRIAL_ROWS: usize = 64 * BATCH_ROWS;

pub struct RuntimeFilter {
    /// The operator whose output is filtered.
    pub place: SparkPlan,
    ordinal: usize,
    /// Until the other side is built, and for good if its keys are not dense, every row passes.
    pub keys: OnceLock<Arc<KeyBits>>,
    seen: AtomicUsize,
    dropped: AtomicUsize,
}

impl RuntimeFilter {
    /// A filter for one side of `join`, if that side's rows matter only when they match and it can go low enough to
    /// save work.
    pub fn on(join: &Join, side: BuildSide) -> Option<RuntimeFilter> {
        let (input, keys, needs_match) = match side {
            BuildSide::Left => {
                (&join.left, &join.left_keys, matches!(join.join_type, Inner | Cross | LeftSemi | RightOuter))
            }
            BuildSide::Right => {
                (&join.right, &join.right_keys, !join.join_type.pads_left() && !join.null_aware)
            }
        };
        let [key] = &keys[..] else { return None };
        // Which rows a random function sees decides what it gives for the others.
        if !needs_match || !is_integer_key(key.data_type()) || input.contains(Pattern::Nondeterministic) {
            return None;
        }
        let mut place = input;
        let mut column = key.as_attribute()?;
        let mut saves_work = false;
        while let Some(lower) = below(place, column) {
            saves_work |=
                !matches!(place.kind(), SparkPlanKind::Project { .. } | SparkPlanKind::Filter { .. });
            (place, column) = lower;
        }
        // Inside a scan, it saves decoding the other columns.
        saves_work |= place
            .nodes()
            .all(|node| matches!(node.kind(), SparkPlanKind::Filter { .. } | SparkPlanKind::FileScan(_)));
        let ordinal = place.output().iter().position(|own| own.id == column.id).filter(|_| saves_work)?;
        let (keys, seen, dropped) = Default::default();
        Some(RuntimeFilter { place: place.clone(), ordinal, keys, seen, dropped })
    }

    /// The column that it tests.
    pub fn column(&self) -> &Attribute {
        &self.place.output()[self.ordinal]
    }
}

/// The sides that have been built so far, each with its key column and all the values in it.
#[derive(Default)]
pub struct BuiltKeys(Vec<(SparkPlan, ExprId, Arc<KeyBits>)>);

impl BuiltKeys {
    pub fn add(&mut self, join: &Join, side: BuildSide, keys: Arc<KeyBits>) {
        if let (plan, [key], _) = super::input(join, side)
            && let Some(column) = key.as_attribute()
        {
            self.0.push((plan.clone(), column.id, keys));
        }
    }

    /// A filter for the right side of `join`, if its left key comes from a side that has been built.
    pub fn filter_for_right(&self, join: &Join) -> Option<RuntimeFilter> {
        let filter = RuntimeFilter::on(join, BuildSide::Right)?;
        let top = (&join.left, join.left_keys[0].as_attribute()?);
        let mut sources = std::iter::successors(Some(top), |(plan, column)| below(plan, column));
        let (_, _, keys) = sources.find_map(|(plan, column)| {
            self.0.iter().rfind(|(built, key, _)| built.is_same(plan) && *key == column.id)
        })?;
        Some(RuntimeFilter { keys: keys.clone().into(), ..filter })
    }
}

/// The input of `plan` that `column` comes from, and its name there, if dropping an input row by that column drops only
/// the output rows with the same value.
fn below<'a>(plan: &'a SparkPlan, column: &'a Attribute) -> Option<(&'a SparkPlan, &'a Attribute)> {
    let copied = |list: &'a [Expr], column: &Attribute| {
        let item = list.iter().find(|item| item.to_attribute().is_some_and(|own| own.id == column.id))?;
        item.without_alias().as_attribute()
    };
    let giving = |input: &'a SparkPlan| {
        input.output().iter().any(|own| own.id == column.id).then_some((input, column))
    };
    match plan.kind() {
        // A scan's own filter goes first.
        SparkPlanKind::Filter { child, .. } if child.children().is_empty() => None,
        SparkPlanKind::Filter { child, .. } | SparkPlanKind::Sort { child, .. } => giving(child),
        SparkPlanKind::Project { list, child } => Some((child, copied(list, column)?)),
        SparkPlanKind::Aggregate(groups) => {
            Some((&groups.child, copied(&groups.grouping, copied(&groups.list, column)?)?))
        }
        SparkPlanKind::Join(Join { join_type, left, right, .. }) => match join_type {
            Inner | Cross => giving(left).or_else(|| giving(right)),
            LeftOuter | LeftSemi | LeftAnti | Existence(_) => giving(left),
            RightOuter => giving(right),
            FullOuter | LeftSingle => None,
        },
        _ => None,
    }
}

impl RowTest for RuntimeFilter {
    fn columns(&self) -> &[usize] {
        std::slice::from_ref(&self.ordinal)
    }

    fn passes(&self, batch: &Batch) -> Result<BooleanBuffer> {
        let Some(keys) = self.keys.get() else { return Ok(BooleanBuffer::new_set(batch.rows)) };
        let passes = keys.select(&batch.columns[0]);
        self.seen.fetch_add(batch.rows, Relaxed);
        self.dropped.fetch_add(batch.rows - passes.count_set_bits(), Relaxed);
        Ok(passes)
    }

    fn is_worth_running(&self) -> bool {
        let seen = self.seen.load(Relaxed);
        self.keys.get().is_some() && (seen < TRIAL_ROWS || 4 * self.dropped.load(Relaxed) >= seen)
    }
}
