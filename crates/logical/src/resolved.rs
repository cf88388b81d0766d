//! When an operator counts as resolved, which is what the analyzer works towards.

use catalyst_expressions::Expr;
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::DataType;

use crate::Plan;
use crate::PlanKind::*;

impl Plan {
    /// Whether every name in the plan is resolved and every type checks.
    pub fn is_resolved(&self) -> bool {
        *self.0.cache().resolved.get_or_init(|| self.expressions_are_resolved() && self.is_well_formed())
    }

    /// Whether the inputs and the expressions are resolved, although this operator may yet need rewriting.
    pub fn expressions_are_resolved(&self) -> bool {
        self.children_are_resolved() && self.expressions().into_iter().all(Expr::is_resolved)
    }

    /// Whether its inputs' columns are known, so that its own names can be looked up in them.
    pub fn children_are_resolved(&self) -> bool {
        with_stack(|| self.children().into_iter().all(Plan::is_resolved))
    }

    fn is_well_formed(&self) -> bool {
        // If both sides had a column with the same id, nobody could tell which was meant.
        let apart = |left: &Plan, right: &Plan| left.output_set().is_disjoint(right.output_set());
        // Each of these can be computed by only one kind of operator, to which the analyzer has yet to move it.
        let misplaced = match self.kind() {
            Aggregate { .. } => Pattern::WindowCall | Pattern::Generator,
            Window { .. } => Pattern::AggregateCall | Pattern::Generator,
            Generate(_) => Pattern::AggregateCall | Pattern::WindowCall,
            _ => Pattern::AggregateCall | Pattern::WindowCall | Pattern::Generator,
        } | Pattern::Grouping
            | Pattern::LateralAlias;
        match self.kind() {
            _ if self.holds(misplaced) => false,
            UnresolvedRelation(_)
            | UnresolvedInlineTable { .. }
            | UnresolvedTableValuedFunction { .. }
            | UnresolvedColumnAliases { .. }
            | UnresolvedHaving { .. }
            | UnresolvedQualify { .. }
            | UnresolvedWith { .. }
            | UnresolvedUsingJoin { .. }
            | UnresolvedGenerate { .. }
            | UnresolvedHint { .. }
            | WithWindowDefinition { .. }
            | Pivot { .. }
            | Unpivot { .. }
            | LimitAll(_) => false,
            CteRelationRef { output, .. } => output.is_some(),
            UnionLoop { output_ids, .. } => !output_ids.is_empty() && self.inputs_match(),
            Join { left, right, condition, .. } => {
                apart(left, right)
                    && condition.iter().all(|condition| *condition.data_type() == DataType::Boolean)
            }
            Union(children) => !children[0].repeats_a_column() && self.inputs_match(),
            Except { left, right, .. } | Intersect { left, right, .. } => {
                apart(left, right) && self.inputs_match()
            }
            Command(command) => !command.is_placeholder(),
            _ => true,
        }
    }

    /// Whether the inputs of a set operation have the same number of columns, of the same types.
    pub fn inputs_match(&self) -> bool {
        self.children().windows(2).all(|pair| pair[0].has_columns_like(pair[1], |a, b| self.can_match(a, b)))
    }

    /// Whether a set operation can put two types in one column. Only a union lets structs name their fields differently.
    pub fn can_match(&self, a: &DataType, b: &DataType) -> bool {
        if matches!(self.kind(), Except { .. } | Intersect { .. }) {
            a.same_type(b)
        } else {
            a.same_structure(b)
        }
    }
}
