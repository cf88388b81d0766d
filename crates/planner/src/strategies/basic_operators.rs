//! The logical operators for which there is nothing to choose: each has one physical counterpart.

use catalyst_expressions::{ComparisonOp, Expr, SortOrder, lit};
use catalyst_functions::lookup;
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::settings::{LEAF_NODE_PARALLELISM, SHUFFLE_PARTITIONS};
use catalyst_types::{Error, Result};

use super::special_limits::row_count;
use crate::SparkPlanKind::*;
use crate::{Planner, Shuffle, ShuffleOrigin, SparkPlan, SparkPlanKind};

pub(super) fn plan(planner: &Planner, plan: &Plan) -> Result<SparkPlan> {
    let kind = match plan.kind() {
        PlanKind::OneRowRelation => OneRowRelation,
        PlanKind::LocalRelation { output, rows } => {
            LocalTableScan { output: output.clone(), rows: rows.clone() }
        }
        PlanKind::Range(range) => Range {
            range: range.clone(),
            slices: range.splits.unwrap_or_else(|| planner.conf.get(&LEAF_NODE_PARALLELISM)),
        },
        PlanKind::Sort { order, global, child } => {
            Sort { order: order.clone(), global: *global, child: planner.plan(child)? }
        }
        PlanKind::LocalLimit { limit, child } => {
            LocalLimit { limit: row_count(limit)?, child: planner.plan(child)? }
        }
        PlanKind::Sample { fraction, seed, child } => {
            let rand = lookup("rand").ok_or_else(|| Error::internal("There is no rand."))?;
            let draw = rand.call(vec![lit(*seed)], planner.conf.dialect());
            let keeps = draw.compare(ComparisonOp::Less, &lit(*fraction));
            Sample { fraction: *fraction, seed: *seed, keeps, child: planner.plan(child)? }
        }
        PlanKind::Generate(generate) => Generate {
            generator: generate.generator.clone(),
            required: generate.required().cloned().collect(),
            generated: generate.generated.clone(),
            outer: generate.outer,
            child: planner.plan(&generate.child)?,
        },
        PlanKind::Expand { projections, output, child } => {
            Expand { projections: projections.clone(), output: output.clone(), child: planner.plan(child)? }
        }
        PlanKind::Window { list, partition, order, child } => Window(crate::Window {
            list: list.clone(),
            partition: partition.clone(),
            order: order.clone(),
            child: planner.plan(child)?,
        }),
        PlanKind::WindowGroupLimit { partition, order, function, limit, child } => {
            let pass = |partial, child| {
                let (partition, order) = (partition.clone(), order.clone());
                WindowGroupLimit(crate::WindowGroupLimit {
                    partition,
                    order,
                    function: *function,
                    limit: *limit,
                    partial,
                    child,
                })
            };
            pass(false, pass(true, planner.plan(child)?).into())
        }
        PlanKind::Repartition { partitions, shuffle: false, child } => {
            Coalesce { partitions: *partitions, child: planner.plan(child)? }
        }
        PlanKind::Repartition { partitions, child, .. } => {
            repartition(planner, &[], false, Some(*partitions), child)?
        }
        PlanKind::RepartitionByExpression { keys, by_range, partitions, child } => {
            repartition(planner, keys, *by_range, *partitions, child)?
        }
        PlanKind::UnionLoop { id, anchor, step, limit, max_level, .. } => UnionLoop {
            id: *id,
            anchor: anchor.clone(),
            step: step.clone(),
            output: plan.output().to_vec(),
            limit: *limit,
            max_level: *max_level,
        },
        PlanKind::Union(inputs) => {
            Union(inputs.iter().map(|input| planner.plan(input)).collect::<Result<_>>()?)
        }
        PlanKind::Command(command) => match command.as_data_writing().and(command.query()) {
            Some(query) => DataWritingCommand { command: command.clone(), child: planner.plan(query)? },
            None => ExecutedCommand(command.clone()),
        },
        _ => {
            let operator = plan.describe(&planner.conf);
            return Err(Error::internal(format!(
                "The optimizer left `{operator}`, which has no physical operator."
            )));
        }
    };
    Ok(kind.into())
}

/// The exchange that a query asks for itself.
fn repartition(
    planner: &Planner,
    keys: &[Expr],
    by_range: bool,
    wanted: Option<usize>,
    input: &Plan,
) -> Result<SparkPlanKind> {
    let shuffle = match wanted.unwrap_or_else(|| planner.conf.get(&SHUFFLE_PARTITIONS)) {
        1 => Shuffle::Single,
        partitions if keys.is_empty() => Shuffle::RoundRobin { partitions },
        partitions if by_range => {
            Shuffle::Range { order: keys.iter().cloned().map(SortOrder::ascending).collect(), partitions }
        }
        partitions => Shuffle::Hash { keys: keys.to_vec(), partitions },
    };
    let origin = match wanted {
        Some(_) => ShuffleOrigin::RepartitionByNumber,
        None if keys.is_empty() => ShuffleOrigin::Rebalance,
        None => ShuffleOrigin::RepartitionByColumn,
    };
    Ok(Exchange { shuffle, origin, child: planner.plan(input)? })
}

#[cfg(test)]
mod tests {
    use catalyst_logical::command::{InsertIntoDataSourceDirCommand, InsertIntoHiveDirCommand, SaveMode};
    use catalyst_logical::{Command, Storage};
    use catalyst_tree::TreeNode;

    use crate::fixtures::*;

    #[test]
    fn a_data_writing_command_has_its_query_planned_and_any_other_is_a_leaf() {
        let (storage, query) = (Storage::default(), range(9, 2));
        let output_column_names = vec!["id".into()];
        let hive = InsertIntoHiveDirCommand {
            is_local: false,
            storage: storage.clone(),
            query: query.limit(lit(1)),
            overwrite: true,
            output_column_names,
        };
        assert_eq!(
            shape(&Command::InsertIntoHiveDir(hive).into()),
            "Execute GlobalLimit Exchange LocalLimit Range"
        );

        let csv = InsertIntoDataSourceDirCommand {
            storage,
            provider: "csv".into(),
            partition_columns: Vec::new(),
            query,
            mode: SaveMode::Overwrite,
        };
        let expected = "\
Execute InsertIntoDataSourceDirCommand
   +- InsertIntoDataSourceDirCommand Storage(), csv, true
         +- Range (0, 9, step=1, splits=Some(2))
";
        assert_eq!(text(&planned(&Command::InsertIntoDataSourceDir(csv).into())), expected);
    }

    #[test]
    fn a_very_deep_plan_fits_the_stack() {
        let deep = (0..5000)
            .fold(range(9, 2), |plan, _| sorted(&plan.limit(lit(5)).filter(lit(true)), &["id"], false));
        assert!(planned(&deep).nodes().count() > 10_000);
    }
}
