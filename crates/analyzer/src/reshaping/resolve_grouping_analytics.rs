//! Restates `ROLLUP`, `CUBE` and `GROUPING SETS` as one ordinary aggregate.
//!
//! An `Expand` copies each row once for each grouping, with NULL in the keys that this grouping leaves out. It
//! adds `spark_grouping_id`, which has a bit set for each of those keys. That keeps the groupings apart even
//! where a key is really NULL, and it is what `grouping()` reads.
//!
//! ```sql
//! SELECT id % 2, grouping(id % 2), count(*) FROM range(5) GROUP BY ROLLUP (id % 2)
//! ```

use catalyst_expressions::{Attribute, Expr, ExprKind, ExprSet, GroupingKind, lit};
use catalyst_functions::{BITWISE_AND, lookup};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{DataType, Dialect, Error, Result, bail};

use crate::Analyzer;
use crate::traverse::resolve_operators;

const GROUPING_ID: &str = "spark_grouping_id";

pub(crate) struct ResolveGroupingAnalytics;

impl Rule<Analyzer> for ResolveGroupingAnalytics {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Grouping, |operator| {
            let PlanKind::Aggregate { grouping, list, child } = operator.kind() else { return Ok(None) };
            let is_sets = |key: &Expr| matches!(key.kind(), ExprKind::GroupingSets { .. });
            let is_ready = |key: &Expr| {
                key.is_resolved() || (is_sets(key) && key.children().iter().all(|part| part.is_resolved()))
            };
            if !grouping.iter().any(is_sets) || !grouping.iter().chain(list).all(is_ready) {
                return Ok(None);
            }
            let (keys, sets) = groupings(grouping)?;
            // One group of all the rows gives a row even if there are none.
            if keys.is_empty() && sets.len() == 1 {
                let no_bits = |call: &Expr| {
                    matches!(call.kind(), ExprKind::Grouping { columns, .. } if columns.is_empty())
                        .then(|| lit(0i64))
                };
                let list = list.iter().map(|item| item.transform_up(Pattern::Grouping, no_bits)).collect();
                return Ok(Some(child.aggregate(Vec::new(), list)));
            }
            let expand = expand(child, &keys, &sets)?;
            let columns = GroupingColumns::of(&expand)
                .ok_or_else(|| Error::internal("An Expand has no grouping id."))?;
            let item = |item: &Expr| {
                let rewritten = columns.rewrite(item, analyzer.dialect)?;
                // A key that is selected by its name keeps the letter case that it was written in.
                Ok(match (item.as_attribute(), rewritten.as_attribute()) {
                    (Some(old), Some(new)) => new.with_name(old.name.clone()).into(),
                    _ => rewritten,
                })
            };
            let grouping = Expr::columns(columns.added);
            let list = list.iter().map(item).collect::<Result<_>>()?;
            Ok(Some(operator.replaced_by(PlanKind::Aggregate { grouping, list, child: expand.clone() })))
        })
    }
}

/// Every key, and each grouping's keys. Items of a `GROUP BY` multiply: `a, ROLLUP (b)` is `(a, b), (a)`.
fn groupings(items: &[Expr]) -> Result<(ExprSet, Vec<Vec<Expr>>)> {
    let (mut keys, mut all) = (ExprSet::default(), vec![Vec::new()]);
    for item in items {
        let (kind, lists) = match item.kind() {
            ExprKind::GroupingSets { kind, sets } => (*kind, sets.clone()),
            _ => (GroupingKind::Sets, vec![vec![item.clone()]]),
        };
        let declared = lists.last().filter(|_| kind == GroupingKind::SetsOfLast);
        keys.extend(declared.into_iter().chain(&lists).flatten().cloned());
        all = GroupingKind::product(&all, &kind.expand(&lists)?)?;
    }
    Ok((keys, all))
}

fn expand(input: &Plan, keys: &ExprSet, sets: &[Vec<Expr>]) -> Result<Plan> {
    if keys.len() > 64 {
        bail!("GROUPING_SIZE_LIMIT_EXCEEDED", "Grouping sets can have at most 64 keys.");
    }
    if let Some(key) = keys.iter().find(|key| key.contains(Pattern::AggregateCall | Pattern::Grouping)) {
        let condition = if key.contains(Pattern::Grouping) {
            "UNSUPPORTED_GROUPING_EXPRESSION"
        } else {
            "GROUP_BY_AGGREGATE"
        };
        return Err(Error::new(condition, format!("Rows cannot be grouped by \"{}\".", key.column_name()))
            .at(key.span()));
    }
    // The keys are copied, since aggregate functions must still see the values that a grouping blanks out.
    let copies = input.extended(keys.iter().map(|key| key.alias(key.column_name())));
    let copied = &copies.output()[input.output().len()..];
    let left_out = |set: &Vec<Expr>| {
        keys.iter().map(|key| !set.iter().any(|kept| kept.semantic_eq(key))).collect::<Vec<bool>>()
    };
    let blanks: Vec<Vec<bool>> = sets.iter().map(left_out).collect();
    // The same grouping twice gives its rows twice, so then even the id does not tell them apart.
    let has_repeats = blanks.iter().collect::<hashbrown::HashSet<_>>().len() < blanks.len();

    let projection = |(position, blanks): (i32, &Vec<bool>)| {
        let values = copied
            .iter()
            .zip(blanks)
            .map(|(copy, blank)| if *blank { Expr::null(copy.data_type.clone()) } else { copy.into() });
        let id = lit(blanks.iter().fold(0i64, |bits, blank| bits << 1 | i64::from(*blank)));
        Expr::columns(input.output())
            .into_iter()
            .chain(values)
            .chain([id])
            .chain(has_repeats.then(|| lit(position)))
            .collect()
    };
    let blanked = copied.iter().zip(keys.iter()).enumerate().map(|(index, (copy, key))| Attribute {
        nullable: copy.nullable || blanks.iter().any(|blanks| blanks[index]),
        qualifier: key.as_attribute().map(|column| column.qualifier.clone()).unwrap_or_default(),
        ..copy.with_fresh_id()
    });
    let tags = [Attribute::new(GROUPING_ID, DataType::Long, false)]
        .into_iter()
        .chain(has_repeats.then(|| Attribute::new("_gen_grouping_pos", DataType::Int, false)));
    let output = input.output().iter().cloned().chain(blanked).chain(tags).collect();
    Ok(PlanKind::Expand {
        projections: (0..).zip(&blanks).map(projection).collect(),
        output,
        child: copies.clone(),
    }
    .into())
}

/// The parts of an `Expand` that this rule made. `HAVING` and `ORDER BY` need them too.
pub(crate) struct GroupingColumns<'a> {
    /// The rows before they were copied.
    pub input: &'a Plan,
    /// The column for each key, then the grouping id.
    pub added: &'a [Attribute],
    keys: Vec<&'a Expr>,
}

impl<'a> GroupingColumns<'a> {
    pub fn of(expand: &'a Plan) -> Option<GroupingColumns<'a>> {
        let PlanKind::Expand { output, child: copies, .. } = expand.kind() else { return None };
        let PlanKind::Project { list, child: input } = copies.kind() else { return None };
        let keys: Vec<&Expr> = list.get(input.output().len()..)?.iter().map(Expr::without_alias).collect();
        let added = output.get(input.output().len()..)?;
        (*added.get(keys.len())?.name == *GROUPING_ID).then_some(GroupingColumns { input, added, keys })
    }

    fn position(&self, expr: &Expr) -> Option<usize> {
        self.keys.iter().zip(self.added).position(|(key, column)| {
            key.semantic_eq(expr) || expr.as_attribute().is_some_and(|own| own.id == column.id)
        })
    }

    /// Restates an expression over the input as one over the expanded rows.
    pub fn rewrite(&self, expr: &Expr, dialect: Dialect) -> Result<Expr> {
        let id = Expr::from(&self.added[self.keys.len()]);
        match expr.kind() {
            ExprKind::Grouping { columns, is_id: true } => {
                if !columns.is_empty()
                    && !columns.iter().map(|column| self.position(column)).eq((0..self.keys.len()).map(Some))
                {
                    bail!(
                        "GROUPING_ID_COLUMN_MISMATCH",
                        "`grouping_id` takes all of the grouping keys in order, or none."
                    );
                }
                Ok(id)
            }
            ExprKind::Grouping { columns, .. } => {
                let Some(position) = self.position(&columns[0]) else {
                    bail!(
                        "GROUPING_COLUMN_MISMATCH",
                        "\"{}\" is not one of the grouping keys.",
                        columns[0].column_name()
                    );
                };
                let shift_right =
                    lookup("shiftright").ok_or_else(|| Error::internal("There is no shiftright."))?;
                let shifted =
                    shift_right.call(vec![id, lit((self.keys.len() - 1 - position) as i32)], dialect);
                Ok(BITWISE_AND.call(vec![shifted, lit(1i64)], dialect).cast(DataType::Byte, dialect))
            }
            ExprKind::Aggregate(_) if !expr.contains(Pattern::Grouping) => Ok(expr.clone()),
            _ if let Some(position) = self.position(expr) => Ok((&self.added[position]).into()),
            _ => expr.try_map_children(|child| self.rewrite(child, dialect)),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_grouping_gets_a_copy_of_the_row() {
        let plan = operators(
            "SELECT item, max(id) AS m FROM orders GROUP BY ROLLUP (item) HAVING grouping(item) = 0Y",
        );
        assert_eq!(plan[2], "Aggregate [item, spark_grouping_id], [item, max(id) AS m, spark_grouping_id]");
        assert_eq!(
            plan[3],
            "Expand [[id, item, item, 0], [id, item, null, 1]], [id, item, item, spark_grouping_id]"
        );
        assert_eq!(
            refusal("SELECT grouping(item) FROM orders GROUP BY item"),
            "UNSUPPORTED_GROUPING_EXPRESSION"
        );
    }
}
