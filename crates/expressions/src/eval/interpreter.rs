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
        Scope { row }.eval(self)
    }
}

/// What an expression can refer to.
struct Scope<'a> {
    row: &'a [Value],
}

impl Scope<'_> {
    fn eval(&self, expr: &Expr) -> Result<Value> {
        with_stack(|| match expr.kind() {
            ExprKind::Literal(literal) => Ok(literal.value.clone()),
            ExprKind::BoundReference { ordinal, .. } => self
                .row
                .get(*ordinal)
                .cloned()
                .ok_or_else(|| Error::internal(format!("The row has no {expr}."))),
            ExprKind::Alias { child, .. } | ExprKind::Replaceable { replacement: child, .. } => {
                self.eval(child)
            }
            ExprKind::And(left, right) => self.logic(left, right, false),
            ExprKind::Or(left, right) => self.logic(left, right, true),
            ExprKind::If { condition, then, otherwise } => {
                self.eval(if self.eval(condition)? == TRUE { then } else { otherwise })
            }
            ExprKind::CaseWhen { branches, otherwise } => {
                for (when, then) in branches {
                    if self.eval(when)? == TRUE {
                        return self.eval(then);
                    }
                }
                otherwise.as_ref().map_or(Ok(Value::Null), |otherwise| self.eval(otherwise))
            }
            ExprKind::Coalesce(args) => args
                .iter()
                .map(|arg| self.eval(arg))
                .find(|result| !matches!(result, Ok(Value::Null)))
                .unwrap_or(Ok(Value::Null)),
            ExprKind::In { value, list } if is_computed(list) => self.search(&self.eval(value)?, list),
            _ if let Some((_, args)) = expr.as_higher_order() => {
                let kernel = expr.0.cache().kernel.get_or_init(|| closure::kernel(expr, false));
                self.call(expr, kernel.as_deref().map_err(Error::clone)?, closure::kernel_inputs(args))
            }
            _ => self.call(expr, expr.kernel()?.as_ref(), expr.children()),
        })
    }

    /// Three-valued `AND` and `OR`. The `decisive` value settles the answer, even against a NULL.
    fn logic(&self, left: &Expr, right: &Expr, decisive: bool) -> Result<Value> {
        let decisive = Value::Boolean(decisive);
        let left = self.eval(left)?;
        if left == decisive {
            return Ok(left);
        }
        let right = self.eval(right)?;
        Ok(if right == decisive || !left.is_null() { right } else { Value::Null })
    }

    /// `IN`. It stops at the first match, so a later item cannot fail.
    fn search(&self, wanted: &Value, list: &[Expr]) -> Result<Value> {
        if wanted.is_null() {
            return Ok(Value::Null);
        }
        let mut otherwise = Value::Boolean(false);
        for item in list {
            match self.eval(item)? {
                Value::Null => otherwise = Value::Null,
                item if item.compare(wanted).is_eq() => return Ok(TRUE),
                _ => {}
            }
        }
        Ok(otherwise)
    }

    /// Everything else computes its inputs and hands them to its kernel.
    fn call<'a>(
        &self,
        expr: &Expr,
        kernel: &dyn Kernel,
        inputs: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Value> {
        let mut args = SmallVec::<[Value; 4]>::new();
        for input in inputs {
            match self.eval(input) {
                Ok(Value::Null) if kernel.is_strict() => return Ok(Value::Null),
                Ok(value) => args.push(value),
                Err(error) => return kernel.recovery().unwrap_or(Err)(error),
            }
        }
        kernel.call(&args).map_err(|error| error.at(expr.span()))
    }
}
