//! `EXPLAIN CODEGEN`: Spark's stages, and then what really runs.

use std::fmt::Write;

use catalyst_expressions::{Expr, ExprKind};
use catalyst_planner::SparkPlan;
use catalyst_planner::SparkPlanKind::*;
use catalyst_tree::{Outline, Trace, TreeNode, join, with_stack};
use catalyst_types::{Result, SqlConf};
use indexmap::IndexSet;

use crate::compile::Compiler;
use crate::lower::{Lowering, as_early_filter};
use crate::operators::explode::exploded;
use crate::operators::join::fixed_build_side;
use crate::operators::replicate::replicated;

/// Shows each `WholeStageCodegen` subtree of `plan`, the lowering rules that fire on it, and the pipelines that
/// would run. It runs nothing.
pub fn explain_codegen(plan: &SparkPlan, conf: &SqlConf) -> Result<String> {
    let mut stages: Vec<_> = plan.nodes().filter_map(|node| Some((stage_number(node)?, node))).collect();
    stages.sort_by_key(|(number, _)| *number);
    let mut text = format!("Found {} WholeStageCodegen subtrees.\n", stages.len());
    for (index, (_, stage)) in stages.iter().enumerate() {
        let outline = stage.outline(conf).to_string();
        _ = writeln!(text, "== Subtree {} / {} ==\n{}\n", index + 1, stages.len(), outline.trim_end());
    }
    let Pipelines { lowering, lines } = Pipelines::of(plan, conf)?;
    if lines.is_empty() {
        return Ok(text);
    }
    text.push_str("== Lowering ==\n");
    let rules: IndexSet<_> = lowering.firings().iter().map(|firing| firing.rule).collect();
    rules.iter().for_each(|rule| _ = writeln!(text, "{rule}"));
    text.push_str("\n== Pipelines ==\n");
    for (index, lines) in lines.iter().enumerate() {
        _ = writeln!(text, "Pipeline {}\n   {}", index + 1, lines.join("\n   "));
    }
    Ok(text)
}

/// What a physical plan becomes on one machine.
pub struct Pipelines {
    /// The changes that lowering makes to the plan, to its subqueries and to the exchanges that it shares.
    pub lowering: Trace<SparkPlan>,
    /// Each pipeline's operators, from its source to its sink.
    lines: Vec<Vec<String>>,
}

impl Pipelines {
    /// Lowers `plan` and cuts it up, and runs nothing. A command has pipelines only if its query is its child.
    pub fn of(plan: &SparkPlan, conf: &SqlConf) -> Result<Pipelines> {
        let (query, sink) = match plan.kind() {
            ExecutedCommand(_) => return Ok(Pipelines { lowering: Trace::default(), lines: Vec::new() }),
            DataWritingCommand { child, .. } => (child, "files"),
            _ => (plan, "the result"),
        };
        let mut listing = Listing {
            conf,
            lowering: Lowering::new(query),
            trace: Trace::default(),
            pipelines: Vec::new(),
            shared: Vec::new(),
        };
        listing.query(query, sink)?;
        Ok(Pipelines { lowering: listing.trace, lines: listing.pipelines })
    }

    /// The pipelines, each after those that it reads.
    pub fn outline(&self) -> Outline {
        let pipeline = |(number, lines): (usize, &Vec<String>)| {
            Outline::new(
                format!("Pipeline {number}"),
                lines.iter().map(|line| Outline::new(line, Vec::new())).collect(),
            )
        };
        Outline::new(
            format!("Pipelines: {}", self.lines.len()),
            (1..).zip(&self.lines).map(pipeline).collect(),
        )
    }
}

fn stage_number(plan: &SparkPlan) -> Option<usize> {
    if let WholeStageCodegen { stage, .. } = plan.kind() { Some(*stage) } else { None }
}

/// Cuts a plan into pipelines, each a list of lines from its source to its sink.
struct Listing<'a> {
    conf: &'a SqlConf,
    lowering: Lowering,
    trace: Trace<SparkPlan>,
    pipelines: Vec<Vec<String>>,
    /// Each shared exchange or subquery, and the number of the pipeline that computes it.
    shared: Vec<(SparkPlan, usize)>,
}

impl Listing<'_> {
    fn query(&mut self, plan: &SparkPlan, sink: &str) -> Result<usize> {
        let lowered = self.lowering.lower(plan, &mut self.trace)?;
        let lines = self.lines(&lowered)?;
        Ok(self.end(lines, sink))
    }

    /// Ends a pipeline, and returns its number.
    fn end(&mut self, mut lines: Vec<String>, sink: &str) -> usize {
        lines.push(format!("into  {sink}"));
        self.pipelines.push(lines);
        self.pipelines.len()
    }

    /// The lines, so far, of the pipeline that `plan` is in.
    fn lines(&mut self, plan: &SparkPlan) -> Result<Vec<String>> {
        for subquery in plan.subqueries() {
            self.shared(SparkPlan::of(subquery).original(), "the result of a subquery")?;
        }
        let inputs = plan.children().into_iter();
        let mut inputs = with_stack(|| inputs.map(|child| self.lines(child)).collect::<Result<Vec<_>>>())?;
        let operator = format!("{}{}", plan.describe(self.conf), self.notes(plan));
        let source = match plan.kind() {
            Project { .. } | Filter { .. } | Generate { .. } | Expand { .. } => {
                return Ok(then(inputs.remove(0), operator));
            }
            Join(both) => match fixed_build_side(both) {
                Some(side) => {
                    let built = self.end(inputs.remove(side as usize), "a join table");
                    return Ok(then(
                        inputs.remove(0),
                        format!("{operator} [probes the table of pipeline {built}]"),
                    ));
                }
                None => {
                    let sink = "a join table if it is the smaller side, or else the join's probe";
                    let [left, right] = [0; 2].map(|next| self.end(inputs.remove(next), sink));
                    let keys = join(
                        both.left_keys.iter().zip(&both.right_keys).map(|(a, b)| format!("{a} = {b}")),
                        ", ",
                    );
                    let condition =
                        both.condition.as_ref().map(|condition| format!(", {condition}")).unwrap_or_default();
                    let notes = self.notes(plan);
                    format!(
                        "{:?} join of pipelines {left} and {right} on [{keys}]{condition}{notes}",
                        both.join_type
                    )
                }
            },
            Union(_) => format!(
                "pipelines {}",
                join(inputs.into_iter().map(|lines| self.end(lines, "a union")), ", ")
            ),
            ReusedExchange { exchange, .. } => {
                format!("pipeline {}", self.shared(exchange, "memory, to be read more than once")?)
            }
            _ => match inputs.pop() {
                Some(lines) => format!("pipeline {}", self.end(lines, &operator)),
                None => operator,
            },
        };
        Ok(vec![format!("from  {source}")])
    }

    fn shared(&mut self, root: &SparkPlan, sink: &str) -> Result<usize> {
        if let Some((_, number)) = self.shared.iter().find(|(listed, _)| listed.is_same(root)) {
            return Ok(*number);
        }
        let number = with_stack(|| self.query(root.children()[0], sink))?;
        self.shared.push((root.clone(), number));
        Ok(number)
    }

    /// Says how an operator's expressions run, where that is not as vector kernels on its input.
    fn notes(&self, plan: &SparkPlan) -> String {
        let (mut expressions, mut notes) = (plan.expressions(), String::new());
        if !Compiler::new(self.conf).vectorises {
            return if expressions.is_empty() { notes } else { " [interpreted]".into() };
        }
        if let Some(args) = expressions.first().and_then(|first| replicated(first)) {
            expressions = args.iter().collect();
            notes.push_str(" [copies gathered by index]");
        }
        if let Some((_, collection)) = expressions.first().and_then(|first| exploded(first)) {
            expressions = vec![collection];
            notes.push_str(" [elements gathered by index]");
        }
        if as_early_filter(plan).is_some() {
            notes.push_str(" [before the keys are unpacked]");
        }
        let is_interpreted =
            |expr: &&Expr| expr.is_codegen_fallback() || matches!(expr.kind(), ExprKind::Generator { .. });
        for expr in expressions.into_iter().flat_map(Expr::nodes).filter(is_interpreted) {
            _ = write!(notes, " [interpreted: {expr}]");
        }
        notes
    }
}

fn then(mut lines: Vec<String>, operator: String) -> Vec<String> {
    lines.push(format!("then  {operator}"));
    lines
}
