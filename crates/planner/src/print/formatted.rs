//! `EXPLAIN FORMATTED`: a tree of numbered names, then a paragraph on each operator, then the subqueries.
//!
//! ```text
//! * Filter (2)
//! +- * Range (1)
//!
//! (2) Filter [codegen id : 1]
//! Input [1]: [id#1L]
//! Condition : (id#1L > 3)
//! ```

use std::fmt::Display;

use catalyst_logical::{Plan, PlanKind, bracketed};
use catalyst_tree::{Outline, TreeNode, join, with_stack};
use catalyst_types::SqlConf;
use hashbrown::{HashMap, HashSet};

use super::{Printer, functions, limit, scan, shown_subqueries, subquery_label};
use crate::SparkPlanKind::*;
use crate::{AggregateStep, JoinStrategy, SparkPlan, SparkPlanKind};

impl SparkPlan {
    /// The whole plan, as `EXPLAIN FORMATTED` shows it.
    pub fn formatted(&self, conf: &SqlConf) -> String {
        let printer = Printer { conf, plan_ids: HashMap::new() };
        let mut formatter = Formatter { printer, numbers: HashMap::new(), count: 0 };
        // Everything is numbered before anything is described, since an exchange can be reused by an operator
        // that is shown before it.
        let mut sections = vec![formatter.section(String::new(), Some(self))];
        let mut pending = subqueries_of(self);
        let mut seen = HashSet::new();
        while let Some((host, subquery)) = pending.pop() {
            if !seen.insert(std::ptr::from_ref(subquery.kind())) {
                continue;
            }
            let (number, host) = (sections.len(), formatter.number_of(host));
            let divider = if number == 1 { "===== Subqueries =====\n\n" } else { "" };
            let label = subquery_label(subquery);
            let title = format!(
                "{divider}Subquery:{number} Hosting operator id = {host} Hosting Expression = {label}\n"
            );
            sections.push(formatter.section(title, subquery.children().first().copied()));
            pending.extend(subqueries_of(subquery));
        }
        let text = sections.into_iter().map(|section| {
            section.heading
                + &join(section.operators.iter().map(|operator| formatter.paragraph(operator)), "")
        });
        text.collect()
    }
}

/// Each subquery of `plan` and the operator that holds it, the last first.
fn subqueries_of(plan: &SparkPlan) -> Vec<(&SparkPlan, &SparkPlan)> {
    let held = plan.nodes().flat_map(|host| shown_subqueries(host).map(move |inner| (host, inner)));
    let mut held: Vec<_> = held.collect();
    held.reverse();
    held
}

struct Formatter<'a> {
    printer: Printer<'a>,
    /// By address.
    numbers: HashMap<*const SparkPlanKind, usize>,
    count: usize,
}

/// The statement's own plan, or one subquery's.
struct Section<'a> {
    heading: String,
    operators: Vec<Operator<'a>>,
}

enum Operator<'a> {
    Physical {
        plan: &'a SparkPlan,
        stage: Option<usize>,
    },
    /// A part of a recursive CTE, whose paragraph is ready.
    Logical(String),
}

impl Formatter<'_> {
    fn section<'p>(&mut self, title: String, plan: Option<&'p SparkPlan>) -> Section<'p> {
        let mut operators = Vec::new();
        let tree = plan.map(|plan| format!("{}\n", self.tree(plan, None, &mut operators)));
        Section { heading: format!("{title}{}\n", tree.unwrap_or_default()), operators }
    }

    fn number_of(&self, plan: &SparkPlan) -> usize {
        self.numbers.get(&std::ptr::from_ref(plan.kind())).copied().unwrap_or_default()
    }

    /// Numbers the operators in the order that rows go through them, and lists them in that order.
    fn tree<'p>(
        &mut self,
        plan: &'p SparkPlan,
        stage: Option<usize>,
        listed: &mut Vec<Operator<'p>>,
    ) -> Outline {
        with_stack(|| match plan.kind() {
            WholeStageCodegen { stage, child } => self.tree(child, Some(*stage), listed),
            InputAdapter(child) => self.tree(child, None, listed),
            kind => {
                let children =
                    plan.children().into_iter().map(|child| self.tree(child, stage, listed)).collect();
                self.count += 1;
                self.numbers.insert(std::ptr::from_ref(kind), self.count);
                listed.push(Operator::Physical { plan, stage });
                let (mark, how) = (if stage.is_some() { "* " } else { "" }, how_it_joins(kind));
                let line = format!("{mark}{}{how} ({})", self.name_and_arguments(plan).0, self.count);
                let inner = match kind {
                    UnionLoop { anchor, step, .. } => {
                        [anchor, step].map(|part| self.logical_tree(part, listed)).into()
                    }
                    _ => Vec::new(),
                };
                Outline::new(line, children).with_inner(inner)
            }
        })
    }

    fn logical_tree(&mut self, plan: &Plan, listed: &mut Vec<Operator>) -> Outline {
        let children = with_stack(|| {
            plan.children().into_iter().map(|child| self.logical_tree(child, listed)).collect()
        });
        self.count += 1;
        let line = plan.describe(self.printer.conf);
        let (name, arguments) = line.split_once(' ').unwrap_or((&line, ""));
        let details = match plan.kind() {
            PlanKind::UnionLoopRef { id, output } => {
                [field("Loop id", id), list("Output", output), field("Accumulated", false)].concat()
            }
            _ => field("Arguments", arguments),
        };
        listed.push(Operator::Logical(format!("({}) {name}\n{details}\n", self.count)));
        Outline::new(format!("{name} ({})", self.count), children)
    }

    /// The two parts of the line that plain `EXPLAIN` shows.
    fn name_and_arguments(&mut self, plan: &SparkPlan) -> (String, String) {
        let line = self.printer.line(plan);
        let length = match plan.kind() {
            FileScan(scan) => {
                return (
                    format!("Scan {} {}", scan.source.provider, join(&scan.source.table, "")),
                    String::new(),
                );
            }
            OneRowRelation => return ("Scan OneRowRelation".into(), String::new()),
            HiveTableScan(scan) => format!("Scan hive {}", scan.table.name).len(),
            DataWritingCommand { command, .. } | ExecutedCommand(command) => {
                format!("Execute {}", command.name()).len()
            }
            _ => line.find([' ', '(']).unwrap_or(line.len()),
        };
        (line[..length].into(), line[length..].trim_start().into())
    }

    fn paragraph(&mut self, operator: &Operator) -> String {
        let (plan, stage) = match operator {
            Operator::Physical { plan, stage } => (*plan, stage),
            Operator::Logical(paragraph) => return paragraph.clone(),
        };
        let (name, arguments) = self.name_and_arguments(plan);
        let note = match plan.kind() {
            ReusedExchange { exchange, .. } => format!(" [Reuses operator id: {}]", self.number_of(exchange)),
            _ => join(stage.map(|stage| format!(" [codegen id : {stage}]")), ""),
        };
        format!(
            "({}) {name}{note}\n{}\n",
            self.number_of(plan),
            details(plan, &arguments, self.printer.conf).concat()
        )
    }
}

fn how_it_joins(kind: &SparkPlanKind) -> String {
    let Join(join) = kind else { return String::new() };
    match join.strategy {
        JoinStrategy::SortMerge | JoinStrategy::CartesianProduct => format!(" {:?}", join.join_type),
        JoinStrategy::BroadcastHash(side)
        | JoinStrategy::ShuffledHash(side)
        | JoinStrategy::BroadcastNestedLoop(side) => {
            format!(" {:?} Build{side:?}", join.join_type)
        }
    }
}

/// The lines of an operator's paragraph.
fn details(plan: &SparkPlan, arguments: &str, conf: &SqlConf) -> Vec<String> {
    let output = list("Output", plan.output());
    let input = plan.children().first().map(|child| list("Input", child.output()));
    let with_input = |lines: Vec<String>| input.clone().into_iter().chain(lines).collect();
    match plan.kind() {
        OneRowRelation | ReusedExchange { .. } => vec![output],
        Range { range, .. } => {
            let logical = Plan::from(PlanKind::Range(range.clone()));
            vec![output, field("Arguments", logical.describe(conf))]
        }
        FileScan(scan) => {
            let (index, locations) = scan::file_index(scan);
            let more = (locations.len() > 1).then(|| format!("... {} entries", locations.len() - 1));
            let location = format!("{index} [{}]", join(locations.first().into_iter().chain(&more), ", "));
            let filters = [
                ("PartitionFilters", format!("[{}]", join(&scan.partition_filters, ", "))),
                ("PushedFilters", scan::pushed_filters(scan)),
            ];
            let filters =
                filters.into_iter().filter(|(_, list)| list != "[]").map(|(label, list)| field(label, list));
            let first = [output, field("Batched", scan.batched), field("Location", location)];
            first.into_iter().chain(filters).chain([field("ReadSchema", scan::read_schema(scan))]).collect()
        }
        UnionLoop { id, limit, .. } => vec![field("Loop id", id), output, field("Limit", or_none(limit))],
        Project { list: items, child } => vec![list("Output", items), list("Input", child.output())],
        Filter { condition, .. } => with_input(vec![field("Condition ", condition)]),
        Aggregate(aggregate) => with_input(vec![
            list("Keys", &aggregate.grouping),
            list("Functions", functions(aggregate)),
            list("Aggregate Attributes", aggregate.steps.iter().flat_map(AggregateStep::output)),
            list("Results", &aggregate.list),
        ]),
        Join(join) => {
            let has_keys = join.is_shuffled() || matches!(join.strategy, JoinStrategy::BroadcastHash(_));
            let keys =
                has_keys.then(|| [list("Left keys", &join.left_keys), list("Right keys", &join.right_keys)]);
            let rest = [
                field("Join type", format!("{:?}", join.join_type)),
                field("Join condition", or_none(&join.condition)),
            ];
            keys.into_iter().flatten().chain(rest).collect()
        }
        Union(_) => Vec::new(),
        TakeOrderedAndProject { rows, order, list, .. } => {
            let offset = if rows.offset > 0 { format!(", {}", rows.offset) } else { String::new() };
            let arguments =
                format!("{}, {}, {}{offset}", limit(rows), bracketed(order, conf), bracketed(list, conf));
            with_input(vec![field("Arguments", arguments)])
        }
        _ => vec![input.clone().unwrap_or(output), field("Arguments", arguments)],
    }
}

/// `label: value` on a line, or nothing if there is nothing to show.
fn field(label: &str, value: impl Display) -> String {
    match value.to_string().as_str() {
        "" | "[]" => String::new(),
        value => format!("{label}: {value}\n"),
    }
}

/// `label [2]: [a, b]` on a line.
fn list<T: Display>(label: &str, items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<T> = items.into_iter().collect();
    if items.is_empty() {
        format!("{label}: []\n")
    } else {
        format!("{label} [{}]: [{}]\n", items.len(), join(&items, ", "))
    }
}

fn or_none(value: &Option<impl Display>) -> String {
    value.as_ref().map_or("None".into(), ToString::to_string)
}

#[cfg(test)]
mod tests {
    use catalyst_logical::JoinType;

    use crate::fixtures::*;

    #[test]
    fn operators_are_numbered_from_the_leaves_and_subqueries_come_last() {
        let t = range(9, 2);
        let query = t.filter(col(&t, "id").equals(&scalar(&range(1, 1))));
        let expected = "\
* Filter (2)
+- * Range (1)


(1) Range [codegen id : 1]
Output [1]: [id]
Arguments: Range (0, 9, step=1, splits=Some(2))

(2) Filter [codegen id : 1]
Input [1]: [id]
Condition : (id = Subquery scalar-subquery, [id=])

===== Subqueries =====

Subquery:1 Hosting operator id = 2 Hosting Expression = Subquery scalar-subquery, [id=]
* Range (3)


(3) Range [codegen id : 1]
Output [1]: [id]
Arguments: Range (0, 1, step=1, splits=Some(1))

";
        assert_eq!(text(&planned(&query).formatted(&conf(&[]))), expected);
    }

    #[test]
    fn a_reused_exchange_names_the_first() {
        let query = joined(&range(9, 2), &range(9, 2), JoinType::Inner, &["id"]);
        let shown = planned_with(&query, &[NO_BROADCAST]).formatted(&conf(&[]));
        assert!(
            shown.contains("(2) Exchange\n")
                && shown.contains("(4) ReusedExchange [Reuses operator id: 2]\n")
        );
    }
}
