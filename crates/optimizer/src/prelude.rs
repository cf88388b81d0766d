//! The vocabulary that nearly every rule needs, so that a rule's file can start with the rule.

pub(crate) use catalyst_expressions::{Attribute, AttributeSet, ComparisonOp, Expr, ExprKind, ExprSet, lit};
pub(crate) use catalyst_logical::{JoinType, Plan, PlanKind};
pub(crate) use catalyst_tree::{Pattern, Rule, TreeNode, with_stack};
pub(crate) use catalyst_types::{DataType, Result, Value};

pub(crate) use crate::optimizer::Optimizer;
