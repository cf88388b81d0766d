//! Choosing rows in ways that SQL has no clause for.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};

use catalyst_analyzer::same_name;
use catalyst_expressions::{Attribute, AttributeSet, ComparisonOp, Expr, SortOrder, lit};
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::{Batch, Result, bail};

use super::call;
use crate::DataFrame;

impl DataFrame {
    /// Keeps one row for each value of the named columns. The others come from the first row that is met.
    pub fn drop_duplicates(&self, names: &[&str]) -> Result<DataFrame> {
        let is_called = |column: &Attribute, name: &&str| same_name(&column.name, name);
        if let Some(name) =
            names.iter().find(|name| !self.output().iter().any(|column| is_called(column, name)))
        {
            bail!("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", "There is no column `{name}`.");
        }
        let keys = Vec::from_iter(
            self.output().iter().filter(|column| names.iter().any(|name| is_called(column, name))),
        );
        if keys.is_empty() {
            return self.limit(1);
        }
        let key_set: AttributeSet = keys.iter().copied().collect();
        let item = |column: &Attribute| match key_set.contains(column) {
            true => column.into(),
            false => call("first", [column.into()]).alias(column.name.clone()),
        };
        let groups = self
            .derive(self.rows().aggregate(Expr::columns(keys), self.output().iter().map(item).collect()))?;
        // No group is empty, so each column is as nullable as it was. It keeps its qualifier too.
        let as_before = |(new, old): (&Attribute, &Attribute)| Attribute { id: new.id, ..old.clone() }.into();
        groups.project(groups.output().iter().zip(self.output()).map(as_before).collect())
    }

    /// Keeps each row with the probability `fraction`.
    pub fn sample(&self, fraction: f64, seed: i64) -> Result<DataFrame> {
        check_fraction(fraction)?;
        self.derive(PlanKind::Sample { fraction, seed, child: self.rows() })
    }

    /// The rows that draw a number in `share`. They draw in sorted order, so shares that do not overlap have no row in
    /// common, in whatever order the rows come each time.
    pub fn random_share(&self, share: Range<f64>, seed: i64) -> Result<DataFrame> {
        let sortable = self.output().iter().filter(|column| column.data_type.is_orderable());
        let order = Vec::from_iter(sortable.map(|column| SortOrder::ascending(column.into())));
        let sorted = if order.is_empty() {
            self.rows()
        } else {
            PlanKind::Sort { order, global: false, child: self.rows() }.into()
        };
        let columns = Expr::columns(self.output());
        let drawn =
            self.derive(sorted.project([&columns[..], &[call("rand", [lit(seed)]).alias("draw")]].concat()))?;
        let draw = Expr::from(&drawn.output()[columns.len()]);
        let bounds = [(ComparisonOp::GreaterOrEqual, share.start), (ComparisonOp::Less, share.end)];
        self.derive(
            drawn.rows().filter_all(bounds.map(|(op, bound)| draw.compare(op, &lit(bound)))).project(columns),
        )
    }

    /// Runs the query now, and keeps its last rows in memory.
    pub fn tail(&self, rows: usize) -> Result<DataFrame> {
        let (mut last, mut held) = (VecDeque::<Batch>::new(), 0);
        self.for_each_batch(|batch| {
            held += batch.rows;
            last.push_back(batch);
            while let Some(first) = last.pop_front_if(|first| held - first.rows >= rows) {
                held -= first.rows;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let last = last.iter().flat_map(Batch::to_rows).skip(held.saturating_sub(rows));
        self.derive(Plan::local(self.output(), last.collect()))
    }
}

pub(super) fn check_fraction(fraction: f64) -> Result<()> {
    if !(0.0..=1.0).contains(&fraction) {
        bail!("INVALID_PARAMETER_VALUE.FRACTION", "A sample's fraction is from 0 to 1, and not {fraction}.");
    }
    Ok(())
}
