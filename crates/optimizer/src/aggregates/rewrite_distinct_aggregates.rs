//! Restates an aggregate that has `DISTINCT` over different arguments as two aggregates that have none.
//!
//! One grouping can remove the duplicates of only one set of arguments. So `Expand` copies each row once for each set,
//! with NULL for the other arguments and a `gid` that says which set it is. Copy 0 is for the calls without `DISTINCT`.
//! For the row `a = 1, b = 2, s = 'x'` and the query below:
//!
//! ```text
//! a     s     gid  b
//! NULL  NULL  0    2
//! 1     NULL  1    NULL
//! NULL  'x'   2    NULL
//! ```
//!
//! A first aggregate groups by the arguments and `gid`, which removes the duplicates, and computes the plain calls. In
//! the second, each call picks out its own rows with `FILTER (WHERE gid = ...)`.
//!
//! ```sql
//! SELECT count(DISTINCT a), count(DISTINCT s), sum(b) FROM t
//! ```

use catalyst_expressions::{AggregateCall, Cast, Function};
use catalyst_functions::{FIRST, MAX};
use catalyst_tree::join;
use catalyst_types::{Dialect, TimeZone};

use super::{aggregate_calls, result_on_no_rows};
use crate::columns::named;
use crate::prelude::*;

pub(crate) struct RewriteDistinctAggregates;

impl Rule<Optimizer> for RewriteDistinctAggregates {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        plan.try_transform_up(Pattern::AggregateCall, |node| {
            let PlanKind::Aggregate { grouping, list, child } = node.kind() else { return Ok(None) };
            let calls: ExprSet = aggregate_calls(list).map(as_expr).collect();
            let calls: Vec<Expr> = calls.into_iter().collect();
            let (distinct, plain): (Vec<_>, Vec<_>) = aggregate_calls(&calls).partition(|call| call.distinct);
            let sets = argument_sets(&distinct);
            // The planner can run one set itself, unless a call sees only some of its rows or has no column to group by.
            let is_special = |call: &&AggregateCall| {
                call.filter.is_some() || (grouping.is_empty() && call.args.iter().all(Expr::is_foldable))
            };
            if sets.len() <= 1 && !distinct.iter().any(is_special) {
                return Ok(None);
            }
            Rewrite::new(grouping, &distinct, &plain, sets, optimizer.dialect).apply(list, child).map(Some)
        })
    }
}

fn as_expr(call: &AggregateCall) -> Expr {
    ExprKind::Aggregate(call.clone()).into()
}

/// The arguments whose duplicates a call ignores. Constants make no difference, but there must be one to group by.
fn arguments(call: &AggregateCall) -> ExprSet {
    let varying: ExprSet = call.args.iter().filter(|arg| !arg.is_foldable()).cloned().collect();
    if varying.is_empty() { call.args.iter().take(1).cloned().collect() } else { varying }
}

fn same_set(a: &ExprSet, b: &ExprSet) -> bool {
    a.len() == b.len() && a.iter().all(|arg| b.contains(arg))
}

fn argument_sets(calls: &[&AggregateCall]) -> Vec<ExprSet> {
    let mut sets = Vec::new();
    for set in calls.iter().map(|call| arguments(call)) {
        if !sets.iter().any(|known| same_set(known, &set)) {
            sets.push(set);
        }
    }
    sets
}

/// Some expressions, and the column of the `Expand` that carries each.
struct Carried {
    values: ExprSet,
    columns: Vec<Attribute>,
}

impl Carried {
    fn new(values: impl Iterator<Item = Expr>, column: impl Fn(&Expr) -> Attribute) -> Carried {
        let values: ExprSet = values.collect();
        Carried { columns: values.iter().map(column).collect(), values }
    }

    /// The values in one copy of a row: NULL for those that it does not `need`.
    fn copy(&self, need: impl Fn(&Expr) -> bool) -> Vec<Expr> {
        let item =
            |value: &Expr| if need(value) { value.clone() } else { Expr::null(value.data_type().clone()) };
        self.values.iter().map(item).collect()
    }

    /// `expr`, reading the columns in place of the values.
    fn restate(&self, expr: &Expr) -> Expr {
        expr.transform_down(Pattern::Any, |part| self.column_for(part))
    }

    fn column_for(&self, value: &Expr) -> Option<Expr> {
        self.values
            .position(value)
            .filter(|_| !value.is_foldable())
            .map(|index| (&self.columns[index]).into())
    }
}

/// The layout of the expanded rows. The fields are in the order of their columns.
struct Rewrite<'a> {
    keys: Carried,
    distinct_args: Carried,
    gid: Attribute,
    /// The `FILTER` conditions of the distinct calls.
    conditions: Carried,
    plain_args: Carried,
    distinct: &'a [&'a AggregateCall],
    plain: &'a [&'a AggregateCall],
    sets: Vec<ExprSet>,
    dialect: Dialect,
}

impl<'a> Rewrite<'a> {
    fn new(
        grouping: &[Expr],
        distinct: &'a [&AggregateCall],
        plain: &'a [&AggregateCall],
        sets: Vec<ExprSet>,
        dialect: Dialect,
    ) -> Rewrite<'a> {
        let column = |value: &Expr| Attribute::new(qualified_name(value), value.data_type().clone(), true);
        let key_column =
            |key: &Expr| key.to_attribute().unwrap_or_else(|| column(key).with_nullable(key.is_nullable()));
        let args = plain.iter().flat_map(|call| &call.args).filter(|arg| !arg.is_foldable()).cloned();
        let filtered_on =
            plain.iter().flat_map(|call| &call.filter).flat_map(Expr::attributes).map(Expr::from);
        Rewrite {
            keys: Carried::new(grouping.iter().cloned(), key_column),
            distinct_args: Carried::new(sets.iter().flat_map(ExprSet::iter).cloned(), column),
            gid: Attribute::new("gid", DataType::Int, false),
            conditions: Carried::new(distinct.iter().filter_map(|call| call.filter.clone()), column),
            plain_args: Carried::new(args.chain(filtered_on), column),
            distinct,
            plain,
            sets,
            dialect,
        }
    }

    fn apply(&self, list: &[Expr], input: &Plan) -> Result<Plan> {
        let first_keys =
            Expr::columns(self.keys.columns.iter().chain(&self.distinct_args.columns).chain([&self.gid]));
        let mut first_list = first_keys.clone();
        let mut define = |name: &str, value: Expr| {
            let (definition, column) = named(name, value);
            first_list.push(definition);
            column
        };
        // A value counts if any of the rows that have it meets the condition.
        let is_met: Vec<Expr> = self
            .conditions
            .columns
            .iter()
            .map(|column| define(&column.name, self.call(&MAX, vec![column.into()], None)))
            .collect();
        let mut results: Vec<Expr> =
            self.distinct.iter().map(|call| self.distinct_result(call, &is_met)).collect();
        for call in self.plain {
            let whole = as_expr(call);
            let computed =
                define(&qualified_name(&whole), whole.map_children(|arg| self.plain_args.restate(arg)));
            results.push(self.plain_result(call, computed)?);
        }
        let calls: ExprSet = self.distinct.iter().chain(self.plain).map(|call| as_expr(call)).collect();
        let list = list.iter().map(|item| self.finish(item, &calls, &results)).collect();
        Ok(self
            .expand(input)
            .aggregate(first_keys, first_list)
            .aggregate(Expr::columns(&self.keys.columns), list))
    }

    fn expand(&self, input: &Plan) -> Plan {
        let copy = |gid: usize, set: &ExprSet| {
            let own = self.distinct.iter().filter(|call| same_set(&arguments(call), set));
            let conditions: ExprSet = own.filter_map(|call| call.filter.clone()).collect();
            [
                self.keys.copy(|_| true),
                self.distinct_args.copy(|arg| set.contains(arg)),
                vec![lit(gid as i32)],
                self.conditions.copy(|condition| conditions.contains(condition)),
                self.plain_args.copy(|_| gid == 0),
            ]
            .concat()
        };
        let for_plain = (!self.plain.is_empty()).then(|| copy(0, &ExprSet::default()));
        let for_sets = self.sets.iter().enumerate().map(|(index, set)| copy(index + 1, set));
        let gid = vec![self.gid.clone()];
        let output = [
            &self.keys.columns,
            &self.distinct_args.columns,
            &gid,
            &self.conditions.columns,
            &self.plain_args.columns,
        ];
        PlanKind::Expand {
            projections: for_plain.into_iter().chain(for_sets).collect(),
            output: output.into_iter().flatten().cloned().collect(),
            child: input.clone(),
        }
        .into()
    }

    fn distinct_result(&self, call: &AggregateCall, is_met: &[Expr]) -> Expr {
        let own = arguments(call);
        let gid = self.sets.iter().take_while(|set| !same_set(set, &own)).count() + 1;
        let condition = call.filter.as_ref().and_then(|condition| self.conditions.values.position(condition));
        let filter =
            Expr::all_of([self.is_copy(gid)].into_iter().chain(condition.map(|index| is_met[index].clone())));
        let args = call.args.iter().map(|arg| self.distinct_args.restate(arg)).collect();
        as_expr(&AggregateCall { args, distinct: false, filter, ..call.clone() })
    }

    /// The first aggregate has `computed` the answer, in one row of each group. An empty input has no such row.
    fn plain_result(&self, call: &AggregateCall, computed: Expr) -> Result<Expr> {
        let result = self.call(&FIRST, vec![computed, lit(true)], Some(self.is_copy(0)));
        Ok(match result_on_no_rows(call)? {
            Value::Null => result,
            value => {
                let default = Expr::literal(value, result.data_type().clone(), TimeZone::UTC);
                ExprKind::Coalesce(vec![result, default]).into()
            }
        })
    }

    /// An item of the select list, with each of `calls` replaced by its result and each key by its column.
    fn finish(&self, expr: &Expr, calls: &ExprSet, results: &[Expr]) -> Expr {
        match calls.position(expr) {
            Some(index) => results[index].clone(),
            None if expr.as_attribute().is_some() => expr.clone(),
            None => self
                .keys
                .column_for(expr)
                .unwrap_or_else(|| expr.map_children(|part| self.finish(part, calls, results))),
        }
    }

    fn is_copy(&self, gid: usize) -> Expr {
        Expr::from(&self.gid).equals(&lit(gid as i32))
    }

    fn call(&self, function: &'static Function, args: Vec<Expr>, filter: Option<Expr>) -> Expr {
        as_expr(&AggregateCall { function, args, distinct: false, filter, dialect: self.dialect })
    }
}

/// A name for a column that holds `value`: its SQL, with every cast, typed constants and the table of each column.
fn qualified_name(value: &Expr) -> String {
    let spelled_out =
        value.transform_up(Pattern::Attribute | Pattern::Cast | Pattern::Literal, |part| match part.kind() {
            ExprKind::Attribute(column) => {
                Some(column.with_name(join(column.qualifier.iter().chain([&column.name]), ".")).into())
            }
            ExprKind::Literal(literal) if !literal.value.is_null() => {
                let (before, after) = match literal.data_type {
                    DataType::String => ("'", "'"),
                    DataType::Long => ("", "L"),
                    DataType::Double => ("", "D"),
                    DataType::Decimal(_) => ("", "BD"),
                    _ => return None,
                };
                Some(
                    Attribute::new(
                        format!("{before}{}{after}", part.column_name()),
                        literal.data_type.clone(),
                        false,
                    )
                    .into(),
                )
            }
            ExprKind::Cast(cast) => Some(ExprKind::Cast(Cast { written: true, ..cast.clone() }).into()),
            _ => None,
        });
    spelled_out.column_name()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn each_set_of_arguments_gets_a_copy() {
        after(RewriteDistinctAggregates, "SELECT count(DISTINCT a), count(DISTINCT s), sum(b) FROM t")
            .has("Expand [[null, null, 0, b], [a, null, 1, null], [null, s, 2, null]]");
    }

    #[test]
    fn one_set_is_left_to_the_planner() {
        after(RewriteDistinctAggregates, "SELECT count(DISTINCT a), sum(DISTINCT a), sum(b) FROM t")
            .is_unchanged();
    }
}
