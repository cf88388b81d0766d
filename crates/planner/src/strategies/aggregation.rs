//! Plans `GROUP BY` as several passes, so that most of the work is done before any row changes partition.
//!
//! ```text
//! SELECT k, avg(v) FROM t GROUP BY k
//!
//! Final    by k: merges each group's (sum, count) from every partition, and divides
//! Partial  by k: one (sum, count) for each group in each partition
//! ```
//!
//! A `DISTINCT` function needs each value once. Grouping by its argument too does that, in two more passes:
//!
//! ```text
//! SELECT k, avg(v), count(DISTINCT d) FROM t GROUP BY k
//!
//! by k:     avg Final,        count Final
//! by k:     avg PartialMerge, count Partial
//! by k, d:  avg PartialMerge
//! by k, d:  avg Partial
//! ```

use catalyst_expressions::{AggregateCall, Attribute, Expr, ExprKind, ExprSet, lit};
use catalyst_functions::normalize_floats;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Error, Result};
use hashbrown::HashMap;
use indexmap::IndexMap;

use crate::AggregateMode::{Final, Partial, PartialMerge};
use crate::{Aggregate, AggregateMode, AggregateStep, AggregateStrategy, Planner, SparkPlan, SparkPlanKind};

pub(super) fn plan(
    planner: &Planner,
    grouping: &[Expr],
    list: &[Expr],
    child: SparkPlan,
) -> Result<SparkPlan> {
    let named_keys: Vec<Expr> = grouping.iter().map(named).collect();
    let (steps, list) = split_off_functions(planner, list, &by_meaning(grouping, &columns_of(&named_keys)))?;
    let (mut distinct, plain): (Vec<_>, Vec<_>) = steps.into_iter().partition(|step| step.call.distinct);
    let normalize = |key: &Expr| normalized(key, |key, column| key.alias_with_id(column.name, column.id));
    let keys: Vec<Expr> = named_keys.iter().map(normalize).collect();
    let key_columns = columns_of(&keys);

    let partial = if distinct.is_empty() {
        partial_pass(keys, plain.clone(), None, child)
    } else {
        passes_for_distinct(keys, &plain, &mut distinct, child)?
    };
    let steps = in_mode(&[plain, distinct].concat(), Final);
    let strategy = AggregateStrategy::for_steps(&steps);
    let clustered_keys = Some(key_columns.len());
    let last = Aggregate { strategy, grouping: key_columns, steps, list, clustered_keys, child: partial };
    Ok(SparkPlanKind::Aggregate(last).into())
}

/// The three passes below the final one. The `distinct` steps are made to read the columns that hold their arguments.
fn passes_for_distinct(
    keys: Vec<Expr>,
    plain: &[AggregateStep],
    distinct: &mut [AggregateStep],
    child: SparkPlan,
) -> Result<SparkPlan> {
    let mut args = distinct_arguments(distinct)?;
    if args.is_empty() && keys.is_empty() {
        // With no key at all, an empty input would give one row to count.
        args.push(lit(true));
    }
    // The plain functions must see the original values, so a normalized argument is a new column.
    let normalize = |arg: &Expr| normalized(&named(arg), |arg, column| arg.alias(column.name));
    let arg_keys: Vec<Expr> = args.iter().map(normalize).collect();
    let (key_columns, arg_columns) = (columns_of(&keys), columns_of(&arg_keys));
    let column_of = by_meaning(&args, &arg_columns);
    for arg in distinct.iter_mut().flat_map(|step| &mut step.call.args) {
        *arg = column_of.get(arg.canonical()).unwrap_or(arg).clone();
    }

    let all_columns = [key_columns.clone(), arg_columns].concat();
    let clustered = Some(all_columns.len());
    let merged = in_mode(plain, PartialMerge);
    let first = partial_pass([keys, arg_keys].concat(), plain.to_vec(), None, child);
    let unique = partial_pass(all_columns, merged.clone(), clustered, first);
    Ok(partial_pass(key_columns, [&merged[..], distinct].concat(), None, unique))
}

/// An aggregate that gives its keys and its buffers, for a later one to complete.
fn partial_pass(
    grouping: Vec<Expr>,
    steps: Vec<AggregateStep>,
    clustered_keys: Option<usize>,
    child: SparkPlan,
) -> SparkPlan {
    let strategy = AggregateStrategy::for_steps(&steps);
    let mut aggregate = Aggregate { strategy, grouping, steps, list: Vec::new(), clustered_keys, child };
    aggregate.list = Expr::columns(&aggregate.group_columns());
    SparkPlanKind::Aggregate(aggregate).into()
}

/// The same functions, in a `mode` that reads buffers. Their filters have done their work by then.
fn in_mode(steps: &[AggregateStep], mode: AggregateMode) -> Vec<AggregateStep> {
    let later = |step: &AggregateStep| AggregateStep {
        call: AggregateCall { filter: None, ..step.call.clone() },
        mode,
        ..step.clone()
    };
    steps.iter().map(later).collect()
}

/// Finds the functions in `list`, each once and as a partial step, and makes `list` read their results and
/// `keys`.
fn split_off_functions(
    planner: &Planner,
    list: &[Expr],
    keys: &HashMap<Expr, Expr>,
) -> Result<(Vec<AggregateStep>, Vec<Expr>)> {
    let mut steps: IndexMap<Expr, AggregateStep> = IndexMap::new();
    let mut to_column = |expr: &Expr| {
        let ExprKind::Aggregate(call) = expr.kind() else {
            return Ok(keys.get(expr.canonical()).filter(|_| !expr.is_foldable()).cloned());
        };
        // Two nondeterministic calls differ however they are spelled, and a fresh alias keeps them apart.
        let meaning = if expr.is_deterministic() { expr.canonical().clone() } else { expr.alias("") };
        let step = AggregateStep {
            call: call.clone(),
            mode: Partial,
            buffer: buffer_of(planner, call)?,
            result: Attribute::new(expr.to_string(), expr.data_type().clone(), expr.is_nullable()),
        };
        Ok(Some(Expr::from(&steps.entry(meaning).or_insert(step).result)))
    };
    let list = list
        .iter()
        .map(|item| item.try_transform_down(Pattern::Any, &mut to_column))
        .collect::<Result<_>>()?;
    Ok((steps.into_values().collect(), list))
}

/// The columns for the state of `call`. Where the optimizer has copied a call to two places, both have the same.
fn buffer_of(planner: &Planner, call: &AggregateCall) -> Result<Vec<Attribute>> {
    let fresh = Attribute::from_fields(&call.accumulator()?.buffer_fields());
    Ok(planner.buffers.borrow_mut().entry(std::ptr::from_ref(call)).or_insert(fresh).clone())
}

/// The arguments that all the `DISTINCT` functions share.
fn distinct_arguments(steps: &[AggregateStep]) -> Result<Vec<Expr>> {
    // A constant tells no rows apart.
    let varying = |step: &AggregateStep| -> Vec<Expr> {
        step.call.args.iter().filter(|arg| !arg.is_foldable()).cloned().collect()
    };
    let meanings = |step| varying(step).into_iter().collect::<ExprSet>();
    let first = meanings(&steps[0]);
    let is_like_first =
        |other: ExprSet| other.len() == first.len() && other.iter().all(|arg| first.contains(arg));
    if !steps.iter().map(meanings).all(is_like_first) {
        return Err(Error::not_implemented("DISTINCT aggregates with different arguments in one query"));
    }
    if steps.iter().any(|step| step.call.filter.is_some()) {
        return Err(Error::not_implemented("a DISTINCT aggregate with a FILTER clause"));
    }
    Ok(varying(&steps[0]))
}

/// An attribute or an alias as it is, and anything else under an alias.
fn named(expr: &Expr) -> Expr {
    if expr.to_attribute().is_some() { expr.clone() } else { expr.alias(expr.to_string()) }
}

/// Grouping compares bits, so `-0.0` must become `0.0`, and all NaNs one. `rename` names a key that this
/// changes.
fn normalized(key: &Expr, rename: impl Fn(Expr, Attribute) -> Expr) -> Expr {
    match (normalize_floats(key.without_alias()), key.to_attribute()) {
        (normalized, Some(column)) if normalized != *key.without_alias() => rename(normalized, column),
        _ => key.clone(),
    }
}

fn columns_of(named: &[Expr]) -> Vec<Expr> {
    named.iter().filter_map(Expr::to_attribute).map(Expr::from).collect()
}

/// The column that holds each of `exprs`, by canonical form. Of two with the same meaning, the first is used.
fn by_meaning(exprs: &[Expr], columns: &[Expr]) -> HashMap<Expr, Expr> {
    exprs.iter().map(|expr| expr.canonical().clone()).zip(columns.iter().cloned()).rev().collect()
}

#[cfg(test)]
mod tests {
    use catalyst_functions::{AVG, COUNT, MAX, SUM};

    use super::{AggregateCall, Expr, ExprKind};
    use crate::fixtures::*;

    #[test]
    fn an_aggregate_is_a_partial_pass_and_a_final_one() {
        let t = table();
        let query = t.aggregate(vec![col(&t, "k")], vec![col(&t, "k"), call(&AVG, col(&t, "v")).alias("a")]);
        let expected = "\
*(2) HashAggregate(keys=[k], functions=[avg(v)], output=[k, a])
+- Exchange hashpartitioning(k, 4)
   +- *(1) HashAggregate(keys=[k], functions=[partial_avg(v)], output=[k, sum, count])
      +- *(1) LocalTableScan [k, v, s, d]
";
        assert_eq!(text(&planned(&query)), expected);
    }

    #[test]
    fn a_distinct_function_groups_by_its_argument_first() {
        let t = table();
        let list = vec![count_distinct(col(&t, "d")).alias("n"), call(&SUM, col(&t, "v")).alias("total")];
        let expected = "\
*(3) HashAggregate(keys=[], functions=[sum(v), count(distinct d)], output=[n, total])
+- Exchange SinglePartition
   +- *(2) HashAggregate(keys=[], functions=[merge_sum(v), partial_count(distinct d)], output=[sum, count])
      +- *(2) HashAggregate(keys=[d], functions=[merge_sum(v)], output=[d, sum])
         +- Exchange hashpartitioning(d, 4)
            +- *(1) HashAggregate(keys=[knownfloatingpointnormalized(normalizenanandzero(d)) AS d], \
functions=[partial_sum(v)], output=[d, sum])
               +- *(1) LocalTableScan [k, v, s, d]
";
        assert_eq!(text(&planned(&t.aggregate(vec![], list))), expected);
    }

    #[test]
    fn a_function_that_is_written_twice_is_computed_once() {
        let t = table();
        let sum = || call(&SUM, col(&t, "v"));
        let query = t.aggregate(vec![], vec![sum().alias("a"), sum().alias("b")]);
        assert!(text(&planned(&query)).contains("functions=[sum(v)], output=[a, b]"));
    }

    #[test]
    fn a_state_that_can_grow_is_kept_out_of_the_hash_table() {
        let t = table();
        let query = t.aggregate(vec![col(&t, "k")], vec![call(&MAX, col(&t, "s")).alias("m")]);
        assert_eq!(shape(&query), "SortAggregate Sort Exchange SortAggregate Sort LocalTableScan");
    }

    #[test]
    fn different_distinct_arguments_are_refused() {
        let t = table();
        let query =
            t.aggregate(vec![], ["k", "v"].map(|name| count_distinct(col(&t, name)).alias(name)).into());
        let error = crate::plan(&query, &conf(&[]), &mut Default::default()).unwrap_err();
        assert_eq!(error.condition(), "NOT_IMPLEMENTED");
    }

    fn count_distinct(arg: Expr) -> Expr {
        let ExprKind::Aggregate(count) = call(&COUNT, arg).kind().clone() else { unreachable!() };
        ExprKind::Aggregate(AggregateCall { distinct: true, ..count }).into()
    }
}
