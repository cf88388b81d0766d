//! Logical plans as `EXPLAIN` shows them.

mod command;
mod literal;
mod pieces;
mod storage;

use std::fmt::{self, Display};

use catalyst_expressions::{ExprId, Form, SortOrder};
use catalyst_tree::{Outline, TreeNode, join, with_stack};
use catalyst_types::SqlConf;
use catalyst_types::settings::without_secrets;
use catalyst_types::text::{quote_if_needed, quote_parts};

pub use literal::literal_sql;
use pieces::operator_line as line;
pub use pieces::{abbreviate, bracketed, operator_line, ranking_call, shown_condition, truncated};
pub use storage::shown_location;

use crate::PlanKind::*;
use crate::{JoinUsing, Plan};

impl Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.outline(&SqlConf::default()).fmt(f)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Plan {
    /// The whole plan, ready to print. A `'` marks what is unresolved, and a `!` an operator that reads a
    /// column that its input lacks.
    pub fn outline(&self, conf: &SqlConf) -> Outline {
        let outlines = |plans: &mut dyn Iterator<Item = &Plan>| {
            with_stack(|| plans.map(|plan| plan.outline(conf)).collect())
        };
        let children = outlines(&mut self.children().into_iter());
        let mark = match self.kind() {
            UnresolvedWith { .. } => "",
            _ if !self.is_resolved() => "'",
            _ if !self.missing_input().is_empty() => "!",
            _ => "",
        };
        let line = format!("{mark}{}", self.describe(conf));
        match self.kind() {
            UnresolvedWith { definitions, .. } => Outline::new(line, children)
                .with_inner(outlines(&mut definitions.iter().map(|(_, definition)| definition))),
            Command(command) if !command.is_placeholder() && command.as_data_writing().is_none() => {
                Outline::new(line, Vec::new()).with_inner(children)
            }
            _ => Outline::new(line, children).with_inner(outlines(&mut self.subqueries().map(Plan::of))),
        }
    }

    /// This operator alone, on one line.
    pub fn describe(&self, conf: &SqlConf) -> String {
        match self.kind() {
            UnresolvedRelation(name) => {
                format!("UnresolvedRelation [{}], [], false", without_secrets(&name.join(", ")))
            }
            UnresolvedInlineTable { names, rows } => line(
                "UnresolvedInlineTable",
                [bracketed(names, conf), bracketed(rows.iter().map(|row| bracketed(row, conf)), conf)],
            ),
            UnresolvedTableValuedFunction { name, args } => line(
                "UnresolvedTableValuedFunction",
                [bracketed(name, conf), bracketed(args, conf), "false".into()],
            ),
            UnresolvedColumnAliases { names, function: Some(function), .. } => {
                line("UnresolvedTVFAliases", [bracketed(function, conf), bracketed(names, conf)])
            }
            UnresolvedColumnAliases { names, .. } => {
                line("UnresolvedSubqueryColumnAliases", [bracketed(names, conf)])
            }
            UnresolvedHaving { condition, .. } => format!("UnresolvedHaving {condition}"),
            UnresolvedQualify { condition, .. } => format!("UnresolvedQualify {condition}"),
            Sample { fraction, seed, .. } => format!("Sample 0.0, {fraction:?}, false, {seed}, Bernoulli"),
            UnresolvedWith { definitions, .. } => {
                format!("CTE {}", bracketed(definitions.iter().map(|(name, _)| name), conf))
            }
            UnresolvedUsingJoin { join_type, using: JoinUsing::Natural, .. } => {
                format!("Join NaturalJoin({join_type:?})")
            }
            UnresolvedUsingJoin { join_type, using: JoinUsing::Columns(names), .. } => {
                format!("Join UsingJoin({join_type:?}, [{}])", names.join(", "))
            }
            OneRowRelation => "OneRowRelation".into(),
            LocalRelation { output, rows } if rows.is_empty() => {
                line("LocalRelation", ["<empty>".into(), bracketed(output, conf)])
            }
            LocalRelation { output, .. } => line("LocalRelation", [bracketed(output, conf)]),
            Range(crate::Range { start, end, step, splits, .. }) => {
                format!(
                    "Range ({start}, {end}, step={step}{})",
                    join(splits.map(|splits| format!(", splits=Some({splits})")), "")
                )
            }
            Relation { source, output } => {
                format!(
                    "Relation {}[{}] {}",
                    join(&source.table, ""),
                    truncated(output, ",", conf),
                    source.provider
                )
            }
            HiveTableRelation { table, partitioned_by, output, .. } => {
                let (data, partition) = output.split_at(table.data_fields().len());
                let mut lists = vec![
                    ("Data Cols", bracketed(data, conf)),
                    ("Partition Cols", bracketed(partition, conf)),
                ];
                if let Some(pruned) = partitioned_by.as_ref().and_then(|by| by.pruned.as_ref()) {
                    let values = |name: &String| format!("({})", crate::partition_name::readable(name));
                    lists.push(("Pruned Partitions", bracketed(pruned.names.iter().map(values), conf)));
                }
                let lists =
                    lists.into_iter().map(|(label, list)| format!("{label}: {}", abbreviate(list, conf)));
                let (name, serde) = (table.name.quoted(), join(&table.storage.serde, ""));
                format!("HiveTableRelation [{name}, {serde}, {}]", join(lists, ", "))
            }
            CteRelationRef { id, output, max_rows, unlimited } => {
                let resolved = output.is_some();
                let columns = bracketed(output.iter().flatten(), conf);
                let max_rows = join(max_rows, "");
                let unlimited = join(unlimited.then_some(true), "");
                line(
                    "CTERelationRef",
                    [
                        format!("{}, {resolved}", ExprId(*id)),
                        columns,
                        "false, false".into(),
                        max_rows,
                        unlimited,
                    ],
                )
            }
            Project { list, .. } => line("Project", [bracketed(list, conf)]),
            Filter { condition, .. } => format!("Filter {}", shown_condition(condition)),
            Aggregate { grouping, list, .. } => {
                line("Aggregate", [bracketed(grouping, conf), bracketed(list, conf)])
            }
            Distinct(_) => "Distinct".into(),
            Sort { order, global, .. } => line("Sort", [bracketed(order, conf), global.to_string()]),
            GlobalLimit { limit, .. } => format!("GlobalLimit {limit}"),
            LocalLimit { limit, .. } => format!("LocalLimit {limit}"),
            Offset { offset, .. } => format!("Offset {offset}"),
            Generate(crate::Generate { generator, unrequired, generated, outer, qualifier, .. }) => {
                let unrequired = bracketed(unrequired, conf);
                let generated = bracketed(generated, conf);
                line(
                    "Generate",
                    [generator.to_string(), unrequired, outer.to_string(), join(qualifier, ""), generated],
                )
            }
            UnresolvedGenerate { generator, outer, qualifier, names, .. } => {
                let names = bracketed(names.iter().map(|name| format!("'{name}")), conf);
                line("Generate", [generator.to_string(), outer.to_string(), join(qualifier, ""), names])
            }
            Join { join_type, condition, hint, .. } => {
                let hints = [("left", hint.left), ("right", hint.right)]
                    .map(|(side, hint)| Some(format!("{side}Hint={}", hint?)));
                line(
                    "Join",
                    [
                        format!("{join_type:?}"),
                        join(condition.iter().map(shown_condition), ""),
                        join(hints.iter().flatten(), ", "),
                    ],
                )
            }
            LateralJoin { right, join_type, condition, .. } => {
                line("LateralJoin", [format!("{right}, {join_type:?}"), join(condition, "")])
            }
            DomainJoin { domain, join_type, condition, .. } => {
                line("DomainJoin", [bracketed(domain, conf), format!("{join_type:?}"), join(condition, "")])
            }
            Expand { projections, output, .. } => line(
                "Expand",
                [
                    bracketed(projections.iter().map(|list| bracketed(list, conf)), conf),
                    bracketed(output, conf),
                ],
            ),
            WithWindowDefinition { windows, in_pipe, .. } => {
                let windows = windows.iter().map(|(name, spec)| format!("{name}={}", spec.spell(Form::Plan)));
                format!("WithWindowDefinition {}, {in_pipe}", bracketed(windows, conf))
            }
            Window { list, partition, order, .. } => {
                line("Window", [bracketed(list, conf), bracketed(partition, conf), bracketed(order, conf)])
            }
            WindowGroupLimit { partition, order, function, limit, .. } => {
                let ranking = format!("{}, {limit}", ranking_call(*function, order));
                line("WindowGroupLimit", [bracketed(partition, conf), bracketed(order, conf), ranking])
            }
            Pivot { column, values, aggregates, .. } => {
                line("Pivot", [column.to_string(), bracketed(values, conf), bracketed(aggregates, conf)])
            }
            Unpivot { values, aliases, name_column, value_columns, .. } => {
                let values = format!(
                    "List({})",
                    join(values.iter().map(|list| format!("List({})", join(list, ", "))), ", ")
                );
                let option = |alias: &Option<_>| {
                    alias.as_ref().map_or("None".into(), |alias| format!("Some({alias})"))
                };
                let aliases = aliases
                    .iter()
                    .any(Option::is_some)
                    .then(|| format!("List({})", join(aliases.iter().map(option), ", ")));
                line(
                    "Unpivot",
                    [
                        values,
                        aliases.unwrap_or_default(),
                        name_column.to_string(),
                        bracketed(value_columns, conf),
                    ],
                )
            }
            UnresolvedHint { name, args, .. } => {
                line("UnresolvedHint", [name.to_string(), bracketed(args, conf)])
            }
            ResolvedHint { strategy, .. } => format!("ResolvedHint {strategy}"),
            Repartition { partitions, shuffle, .. } => format!("Repartition {partitions}, {shuffle}"),
            RepartitionByExpression { keys, by_range: true, partitions, .. } => {
                let order = keys.iter().cloned().map(SortOrder::ascending);
                line("RepartitionByExpression", [bracketed(order, conf), join(partitions, "")])
            }
            RepartitionByExpression { keys, partitions, .. } => {
                line("RepartitionByExpression", [bracketed(keys, conf), join(partitions, "")])
            }
            UnionLoop { id, limit, max_level, .. } => {
                line("UnionLoop", [ExprId(*id).to_string(), join(limit, ""), join(max_level, "")])
            }
            UnionLoopRef { id, output } => {
                line("UnionLoopRef", [ExprId(*id).to_string(), bracketed(output, conf), "false".into()])
            }
            LimitAll(_) => "LimitAll".into(),
            PipeOperator(_) => "PipeOperator".into(),
            Union(_) => "Union false, false".into(),
            Except { all, .. } => format!("Except {}", if *all { "All true" } else { "false" }),
            Intersect { all, .. } => format!("Intersect {}", if *all { "All true" } else { "false" }),
            SubqueryAlias { name, .. } => {
                format!("SubqueryAlias {}", join(name.iter().map(|part| quote_if_needed(part)), "."))
            }
            View { name, child } => {
                format!("View ({}, {})", quote_parts(name), bracketed(child.output(), conf))
            }
            WithCte { .. } => "WithCTE".into(),
            CteRelationDef { id, max_level, .. } => {
                line("CTERelationDef", [format!("{}, false", ExprId(*id)), join(max_level, "")])
            }
            Command(command) => format!("{} {}", command.name(), command.arguments(conf)).trim_end().into(),
        }
    }
}
