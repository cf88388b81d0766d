//! What a plan's text does not say: where each column comes from, and which expressions are interpreted.

use catalyst_session::AnyPlan;
use catalyst_session::expressions::{Attribute, AttributeSet, Expr, ExprId, ExprKind};
use catalyst_session::logical::Plan;
use catalyst_session::planner::SparkPlan;
use catalyst_session::tree::{Pattern, TreeNode};
use catalyst_session::types::SqlConf;
use indexmap::{IndexMap, IndexSet};

use crate::dump::name_in;

/// Notes on the columns and expressions of all the plans of a statement.
#[derive(Default)]
pub(crate) struct Glossary {
    pub columns: IndexMap<ExprId, Column>,
    /// The text of each expression that is marked `CodegenFallback`.
    pub fallbacks: IndexSet<String>,
}

pub(crate) struct Column {
    /// The number that its id is shown with.
    pub number: String,
    pub name: String,
    pub data_type: String,
    /// A sentence on what makes it.
    pub origin: String,
    /// The numbers of the columns that it is computed from.
    pub inputs: Vec<String>,
}

impl Glossary {
    /// Adds the columns that are new in `plan`, which has been printed already.
    pub fn add(&mut self, plan: &AnyPlan, conf: &SqlConf) {
        match plan {
            AnyPlan::Logical(plan) => {
                for node in plan.nodes_with_subqueries().filter(|node| node.is_resolved()) {
                    let given = node.input().collect();
                    self.add_operator(node.output(), &given, node.expressions(), || source_of(node, conf));
                }
            }
            AnyPlan::Physical(plan) => {
                let mut pending = vec![plan];
                while let Some(node) = pending.pop() {
                    let given = node.children().into_iter().flat_map(SparkPlan::output).collect();
                    let maker = || name_in(&node.describe(conf)).to_string();
                    self.add_operator(node.output(), &given, node.expressions(), maker);
                    // A subquery stays logical until `PlanSubqueries` has run.
                    let subqueries = node.subqueries().filter_map(|subquery| subquery.plan_as::<SparkPlan>());
                    pending.extend(node.children().into_iter().chain(subqueries));
                }
            }
        }
    }

    fn add_operator(
        &mut self,
        output: &[Attribute],
        given: &AttributeSet,
        expressions: Vec<&Expr>,
        maker: impl Fn() -> String,
    ) {
        for column in output.iter().filter(|column| !given.contains(column)) {
            let definition = || {
                expressions.iter().find_map(|expr| match expr.kind() {
                    ExprKind::Alias { child, id, .. } if *id == column.id => Some(child),
                    _ => None,
                })
            };
            self.columns.entry(column.id).or_insert_with(|| Column {
                number: column.id.to_string(),
                name: column.name.to_string(),
                data_type: column.data_type.to_string(),
                origin: match definition() {
                    Some(value) => format!("{} computes it as {value}", maker()),
                    None => format!("It comes from {}", maker()),
                },
                inputs: definition()
                    .into_iter()
                    .flat_map(Expr::attributes)
                    .map(|input| input.id.to_string())
                    .collect(),
            });
        }
        let holders = expressions.into_iter().filter(|expr| expr.contains(Pattern::CodegenFallback));
        let marked = holders.flat_map(Expr::nodes).filter(|expr| expr.is_codegen_fallback());
        self.fallbacks.extend(marked.map(Expr::to_string));
    }
}

fn source_of(operator: &Plan, conf: &SqlConf) -> String {
    match operator.table_name() {
        Some(table) => format!("the table {table}"),
        None => name_in(&operator.describe(conf)).into(),
    }
}
