//! The interpreter: the reference for what each expression means.

use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::{Error, Result, Value};
use smallvec::SmallVec;

use crate::operators::is_computed;
use crate::{Attribute, Expr, ExprId, ExprKind};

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
        Scope { row, variable: None }.eval(self)
    }
}

/// What an expression can refer to: the input row, and the variables of the lambdas around it.
struct Scope<'a> {
    row: &'a [Value],
    variable: Option<(ExprId, &'a Value, &'a Scope<'a>)>,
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
            ExprKind::LambdaVariable(variable) => self.variable(variable),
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
            ExprKind::Transform { array, element, body } => {
                let Value::Array(items) = self.eval(array)? else { return Ok(Value::Null) };
                let apply =
                    |item| Scope { row: self.row, variable: Some((element.id, item, self)) }.eval(body);
                items.iter().map(apply).collect::<Result<_>>().map(Value::Array)
            }
            _ => self.call(expr),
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

    /// Everything else computes its children and hands them to its kernel.
    fn call(&self, expr: &Expr) -> Result<Value> {
        let kernel = expr.kernel()?;
        let mut args = SmallVec::<[Value; 4]>::new();
        for child in expr.children() {
            match self.eval(child) {
                Ok(Value::Null) if kernel.is_strict() => return Ok(Value::Null),
                Ok(value) => args.push(value),
                Err(error) => return kernel.recovery().unwrap_or(Err)(error),
            }
        }
        kernel.call(&args).map_err(|error| error.at(expr.span()))
    }

    fn variable(&self, wanted: &Attribute) -> Result<Value> {
        match self.variable {
            Some((id, value, _)) if id == wanted.id => Ok(value.clone()),
            Some((_, _, outer)) => outer.variable(wanted),
            None => Err(Error::internal(format!("{wanted} is outside its lambda."))),
        }
    }
}
