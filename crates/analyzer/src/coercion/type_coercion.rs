//! Adds casts to an expression whose children's types do not fit it.
//!
//! The branches of a `CASE` and the items of an `IN` are widened to one type. A function's arguments are cast to
//! what it takes. The operands of an operator have rules of their own, in `operands.rs` of the expressions crate.
//!
//! ```sql
//! SELECT coalesce(1, 2.5), upper(7)
//! ```

use catalyst_expressions::widening::widest;
use catalyst_expressions::{Attribute, Expr, ExprKind, Function, Input, Subquery};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{DataType, Dialect, Result};

use super::implicit_cast::{column_as, implicit_cast};
use crate::Analyzer;
use crate::traverse::resolve_expressions;

pub(crate) struct TypeCoercion;

impl Rule<Analyzer> for TypeCoercion {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::Any, |expr| {
            let is_mistyped = !expr.is_resolved() && expr.children().iter().all(|child| child.is_resolved());
            // Casts that do not help are dropped, so that the error shows the types that the user wrote.
            Ok(if is_mistyped { coerce(expr, analyzer.dialect).filter(Expr::is_resolved) } else { None })
        })
    }
}

/// A call whose arguments are resolved, with the casts that it needs, or why none help.
pub(crate) fn coerce_call(call: Expr, dialect: Dialect) -> Result<Expr> {
    let call = coerce(&call, dialect).filter(Expr::is_resolved).unwrap_or(call);
    call.kind().check_types().transpose().map(|_| call)
}

fn coerce(expr: &Expr, dialect: Dialect) -> Option<Expr> {
    let boolean = |child: &Expr| implicit_cast(child, &Input::Exact(DataType::Boolean), dialect);
    let widest_of = |exprs: &mut dyn Iterator<Item = &Expr>| widest(exprs.map(Expr::data_type), dialect.ansi);
    let kind = match expr.kind() {
        ExprKind::Arithmetic { op, left, right, .. } => {
            return Some(with_arguments(expr, op.coerce(left, right, dialect)?));
        }
        ExprKind::Comparison { op, left, right } => {
            return Some(op.coerce(left, right, dialect)?.at(expr.span()));
        }
        ExprKind::And(left, right) | ExprKind::Or(left, right) => {
            return match [left.data_type(), right.data_type()] {
                [DataType::Null, DataType::Null] => {
                    Some(expr.map_children(|_| Expr::null(DataType::Boolean)))
                }
                types if types.contains(&&DataType::Boolean) => Some(expr.map_children(boolean)),
                _ => None,
            };
        }
        ExprKind::Not(_) => return Some(expr.map_children(boolean)),
        ExprKind::Call { function, args, .. } => {
            return Some(with_arguments(expr, coerce_arguments(function, args, dialect)?));
        }
        ExprKind::Aggregate(call) => {
            return Some(with_arguments(expr, coerce_arguments(call.function, &call.args, dialect)?));
        }
        ExprKind::In { .. } => {
            let common = widest_of(&mut expr.children().into_iter())?;
            return Some(expr.map_children(|child| child.cast(common.clone(), dialect)));
        }
        ExprKind::InSubquery { values, query } => coerce_in_subquery(values, query.as_subquery()?, dialect)?,
        ExprKind::Coalesce(args) => {
            let common = widest_of(&mut args.iter())?;
            ExprKind::Coalesce(args.iter().map(|arg| arg.cast_if_needed(&common, dialect)).collect())
        }
        ExprKind::If { condition, then, otherwise } => {
            let common = widest_of(&mut [then, otherwise].into_iter())?;
            let condition = if *condition.data_type() == DataType::Null {
                Expr::null(DataType::Boolean)
            } else {
                condition.clone()
            };
            ExprKind::If {
                condition,
                then: then.cast_if_needed(&common, dialect),
                otherwise: otherwise.cast_if_needed(&common, dialect),
            }
        }
        ExprKind::CaseWhen { branches, otherwise } => {
            let common = widest_of(&mut branches.iter().map(|(_, then)| then).chain(otherwise))?;
            let branches = branches
                .iter()
                .map(|(when, then)| (when.clone(), then.cast_if_needed(&common, dialect)))
                .collect();
            ExprKind::CaseWhen {
                branches,
                otherwise: otherwise.as_ref().map(|otherwise| otherwise.cast_if_needed(&common, dialect)),
            }
        }
        _ => return None,
    };
    Some(Expr::new(kind, expr.span()))
}

/// Each value and its column of the subquery are cast to one type.
fn coerce_in_subquery(values: &[Expr], subquery: &Subquery, dialect: Dialect) -> Option<ExprKind> {
    let columns = subquery.plan.columns();
    if values.is_empty() || values.len() != columns.len() {
        return None;
    }
    let common =
        |(value, column): (&Expr, &Attribute)| widest([value.data_type(), &column.data_type], dialect.ansi);
    let types: Vec<DataType> = values.iter().zip(columns).map(common).collect::<Option<_>>()?;
    let plan = Plan::of(subquery)
        .project(columns.iter().zip(&types).map(|(column, to)| column_as(column, to, dialect)).collect());
    let values = values.iter().zip(&types).map(|(value, to)| value.cast_if_needed(to, dialect)).collect();
    Some(ExprKind::InSubquery { values, query: subquery.with_plan(plan).into() })
}

/// `expr`, with `arguments` as its first children.
fn with_arguments(expr: &Expr, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    let mut arguments = arguments.into_iter();
    expr.map_children(|child| arguments.next().unwrap_or_else(|| child.clone()))
}

fn coerce_arguments(function: &Function, args: &[Expr], dialect: Dialect) -> Option<Vec<Expr>> {
    if let Some(own_rules) = function.coercion {
        return Some(own_rules(args, dialect));
    }
    let mut common_types = hashbrown::HashMap::new();
    let coerce = |(input, arg): (&Input, &Expr)| match input {
        Input::Common(group) => {
            let widest = || widest(function.signature.group(input, args).map(Expr::data_type), dialect.ansi);
            Some(arg.cast_if_needed(common_types.entry(*group).or_insert_with(widest).as_ref()?, dialect))
        }
        _ => Some(implicit_cast(arg, input, dialect)),
    };
    function.signature.expected().zip(args).map(coerce).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn casts_are_added_only_where_types_differ() {
        let list = "coalesce(1, id) AS a, upper(id) AS b, upper(item) AS c";
        let coerced = "Project [coalesce(cast(1 as bigint), id) AS a, upper(cast(id as string)) AS b, upper(item) AS c]";
        assert_eq!(operators(&format!("SELECT {list} FROM orders"))[0], coerced);
        assert_eq!(refusal("SELECT coalesce(1, array(1))"), "DATATYPE_MISMATCH.DATA_DIFF_TYPES");
    }

    fn coerced(expr: &str) -> String {
        operators(&format!("SELECT {expr} AS x FROM orders"))[0]
            .replace("Project [", "")
            .replace(" AS x]", "")
    }

    #[test]
    fn arithmetic() {
        assert_eq!(coerced("id / 2"), "(cast(id as double) / cast(2 as double))");
        assert_eq!(coerced("id / 2D"), "(cast(id as double) / cast(2.0 as double))");
        assert_eq!(coerced("NULL * NULL"), "(null * null)");
        assert_eq!(coerced("1.5 * 20"), "(1.5 * cast(20 as decimal(2,0)))");
        assert_eq!(coerced("item + id"), "(cast(item as bigint) + id)");
        assert_eq!(refusal("SELECT true + 1"), "DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES");
    }

    #[test]
    fn comparisons() {
        assert_eq!(coerced("id >= -1.5"), "(id >= -1)");
        assert_eq!(coerced("1.5 > id"), "(2 > id)");
        assert_eq!(coerced("item < DATE '2024-01-01'"), "(cast(item as date) < 2024-01-01)");
    }
}
