//! The interpreter: the reference for what each expression means.

use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::{Error, Result, Value};
use smallvec::SmallVec;

use super::closure;
use crate::operators::is_computed;
use crate::{Attribute, Expr, ExprKind, Kernel};

const TRUE: Value = Value::Boolean(true);

impl Expr {
    /// Replaces each column by its position in `input`, so that the expression can be computed.
    pub fn bind(&self, input: &[Attribute]) -> Result<Expr> {
        self.try_transform_up(Pattern::Attribute, |expr| {
            let Some(wanted) = expr.as_attribute() else { return Ok(None) };
            let Some(ordinal) = input.iter().position(|column| column.id == wanted.id) else {
                return Err(Error::internal(format!(
                    "{wanted} is not among [{}].",
                    catalyst_tree::join(input, ", ")
                )));
            };
            let (data_type, nullable) = (wanted.data_type.clone(), input[ordinal].nullable);
            Ok(Some(ExprKind::BoundReference { ordinal, data_type, nullable }.into()))
        })
    }

    /// The value of a [bound](Self::bind) expression for one row. A constant needs no row: pass `&[]`.
    pub fn eval(&self, row: &[Value]) -> Result<Value> {
        with_stack(|| match self.kind() {
            ExprKind::Literal(literal) => Ok(literal.value.clone()),
            ExprKind::BoundReference { ordinal, .. } => {
                row.get(*ordinal).cloned().ok_or_else(|| Error::internal(format!("The row has no {self}.")))
            }
            ExprKind::Alias { child, .. } | ExprKind::Replaceable { replacement: child, .. } => {
                child.eval(row)
            }
            ExprKind::And(left, right) => logic(left, right, false, row),
            ExprKind::Or(left, right) => logic(left, right, true, row),
            ExprKind::If { condition, then, otherwise } => {
                let branch = if condition.eval(row)? == TRUE { then } else { otherwise };
                branch.eval(row)
            }
            ExprKind::CaseWhen { branches, otherwise } => {
                for (when, then) in branches {
                    if when.eval(row)? == TRUE {
                        return then.eval(row);
                    }
                }
                otherwise.as_ref().map_or(Ok(Value::Null), |otherwise| otherwise.eval(row))
            }
            ExprKind::Coalesce(args) => args
                .iter()
                .map(|arg| arg.eval(row))
                .find(|result| !matches!(result, Ok(Value::Null)))
                .unwrap_or(Ok(Value::Null)),
            ExprKind::In { value, list } if is_computed(list) => search(&value.eval(row)?, list, row),
            _ if let Some((_, args)) = self.as_higher_order() => {
                let kernel = self.0.cache().kernel.get_or_init(|| closure::kernel(self, false));
                call(self, kernel.as_deref().map_err(Error::clone)?, closure::kernel_inputs(args), row)
            }
            _ => call(self, self.kernel()?.as_ref(), self.children(), row),
        })
    }
}

/// Three-valued `AND` and `OR`. The `decisive` value settles the answer, even against a NULL.
fn logic(left: &Expr, right: &Expr, decisive: bool, row: &[Value]) -> Result<Value> {
    let decisive = Value::Boolean(decisive);
    let left = left.eval(row)?;
    if left == decisive {
        return Ok(left);
    }
    let right = right.eval(row)?;
    Ok(if right == decisive || !left.is_null() { right } else { Value::Null })
}

/// `IN`. It stops at the first match, so a later item cannot fail.
fn search(wanted: &Value, list: &[Expr], row: &[Value]) -> Result<Value> {
    if wanted.is_null() {
        return Ok(Value::Null);
    }
    let mut otherwise = Value::Boolean(false);
    for item in list {
        match item.eval(row)? {
            Value::Null => otherwise = Value::Null,
            item if item.compare(wanted).is_eq() => return Ok(TRUE),
            _ => {}
        }
    }
    Ok(otherwise)
}

/// Everything else computes its inputs and hands them to its kernel.
fn call<'a>(
    expr: &Expr,
    kernel: &dyn Kernel,
    inputs: impl IntoIterator<Item = &'a Expr>,
    row: &[Value],
) -> Result<Value> {
    let mut args = SmallVec::<[Value; 4]>::new();
    for input in inputs {
        match input.eval(row) {
            Ok(Value::Null) if kernel.is_strict() => return Ok(Value::Null),
            Ok(value) => args.push(value),
            Err(error) => return kernel.recovery().unwrap_or(Err)(error),
        }
    }
    kernel.call(&args).map_err(|error| error.at(expr.span()))
}
