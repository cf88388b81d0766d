//! Lambdas, such as `x -> x + 1`, and the description of the functions that take them.
//!
//! A lambda is an argument like any other, and has the type of its body. Its parameters are no columns, so they
//! have a kind of their own, which the rules that move or prune columns pass over. Everything else in the body is
//! an ordinary child, and is folded, simplified and coerced as usual.

use arrow_array::ArrayRef;
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::{Field, Result, Value};

use crate::{Attribute, Binding, Body, Expr, ExprId, ExprKind, Invocation, Name};

/// `(parameters) -> body`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lambda {
    /// It can read the row's columns as well as the parameters.
    pub body: Expr,
    /// Each is a `LambdaVariable`, or an `UnresolvedLambdaVariable` until its type is known.
    pub parameters: Vec<Expr>,
    /// Whether the user wrote only the body, as in `transform(a, 0)`.
    pub hidden: bool,
}

/// What a function does with the lambdas that are its last arguments.
#[derive(Clone, Copy)]
pub struct HigherOrder {
    /// One for each lambda.
    pub parameters: &'static [Parameters],
    /// Computes the result, calling the lambdas as it needs.
    pub apply: Apply,
}

/// The parameters that a lambda is called with, given all of the call's arguments.
pub type Parameters = fn(&[Expr]) -> Vec<Field>;

/// A lambda that takes a row of values.
pub type RowLambda<'a> = &'a dyn Fn(&[Value]) -> Result<Value>;

/// The body of a [`HigherOrder`] function.
#[derive(Clone, Copy)]
pub enum Apply {
    /// Computes a column, and calls its lambdas on the elements of many rows at once.
    Columns(fn(&Invocation) -> Result<ArrayRef>),
    /// Computes one row from its other arguments, none of which is NULL, and its one lambda.
    Rows(fn(&Binding, &[Value], RowLambda) -> Result<Value>),
}

impl HigherOrder {
    /// The plain arguments of a call, and then its lambdas.
    pub fn split<'a>(&self, args: &'a [Expr]) -> (&'a [Expr], &'a [Expr]) {
        args.split_at(args.len() - self.parameters.len())
    }

    /// Makes the lambdas among `args` fit the other arguments. A plain expression becomes a lambda that ignores
    /// its parameters.
    pub(crate) fn fit_lambdas(&self, args: &mut [Expr]) {
        for (index, parameters) in (args.len() - self.parameters.len()..).zip(self.parameters) {
            let (arg, parameters) = (&args[index], parameters(args));
            args[index] = match arg.as_lambda() {
                Some(lambda) => lambda.widened(&parameters).unwrap_or_else(|| arg.clone()),
                None => Lambda::ignoring(parameters, arg).into(),
            };
        }
    }
}

impl Lambda {
    /// `(names) -> body` as it is parsed. Inside `body`, the names hide any columns that have them.
    pub fn unresolved(names: &[Name], body: &Expr) -> Lambda {
        let ids: Vec<ExprId> = names.iter().map(|_| ExprId::fresh()).collect();
        let id_of =
            |name: &Name| Some(ids[names.iter().position(|own| own.to_lowercase() == name.to_lowercase())?]);
        let parameter = |(name, id): (&Name, &ExprId)| {
            ExprKind::UnresolvedLambdaVariable { id: *id, parts: vec![name.clone()] }.into()
        };
        let parameters = names.iter().zip(&ids).map(parameter).collect();
        Lambda { body: names_as_variables(body, id_of), parameters, hidden: false }
    }

    /// `parameter -> body(parameter)`, for a rule that knows the type already.
    pub fn of(parameter: Attribute, body: impl FnOnce(Expr) -> Expr) -> Lambda {
        let variable = Expr::from(ExprKind::LambdaVariable(parameter));
        Lambda { body: body(variable.clone()), parameters: vec![variable], hidden: false }
    }

    fn ignoring(parameters: Vec<Field>, body: &Expr) -> Lambda {
        let variable = |(index, field): (usize, Field)| {
            ExprKind::LambdaVariable(Attribute::new(format!("col{index}"), field.data_type, field.nullable))
                .into()
        };
        Lambda {
            body: body.clone(),
            parameters: parameters.into_iter().enumerate().map(variable).collect(),
            hidden: true,
        }
    }

    /// The lambda with room for NULL wherever `given` has it, unless it has that already. An outer join or a
    /// grouping set can make a column nullable after a lambda over `array(column)` has been typed.
    fn widened(&self, given: &[Field]) -> Option<Expr> {
        let widen = |(old, new): (&Attribute, &Field)| {
            let data_type = old.data_type.merge_nullability(&new.data_type);
            let is_wider = data_type != old.data_type || (new.nullable && !old.nullable);
            is_wider.then(|| Attribute { data_type, nullable: old.nullable || new.nullable, ..old.clone() })
        };
        let pairs = self.variables().zip(given).filter(|(old, new)| old.data_type.same_type(&new.data_type));
        let wider: Vec<Attribute> = pairs.filter_map(widen).collect();
        let replace = |old: &Attribute| wider.iter().find(|new| new.id == old.id).cloned();
        (!wider.is_empty()).then(|| Expr::from(self.clone()).replace_variables(replace))
    }

    /// The parameters. There are none until their types are known.
    pub fn variables(&self) -> impl Iterator<Item = &Attribute> {
        self.parameters.iter().filter_map(Expr::as_variable)
    }

    /// Whether the parameters have their types.
    pub fn is_bound(&self) -> bool {
        self.parameters.iter().all(Expr::is_resolved)
    }

    /// The same lambda, with ids that depend only on its shape: `x -> x + 1` and `y -> y + 1` become equal.
    pub(crate) fn anonymous(&self) -> Expr {
        // The ids of the lambdas inside this one start lower, because each of them holds fewer parameters.
        let inner = self.body.nodes().filter_map(Expr::as_lambda).map(|inner| inner.parameters.len());
        let first = (1 << 63) + inner.sum::<usize>() as u64;
        Expr::from(Lambda { hidden: false, ..self.clone() }).replace_variables(|variable| {
            let index = self.variables().position(|own| own.id == variable.id)?;
            Some(Attribute { id: ExprId(first + index as u64), ..variable.with_name("") })
        })
    }
}

impl From<Lambda> for Expr {
    fn from(lambda: Lambda) -> Expr {
        ExprKind::Lambda(lambda).into()
    }
}

/// `body`, with a variable for each name whose first part has an id.
pub(crate) fn names_as_variables(body: &Expr, id_of: impl Fn(&Name) -> Option<ExprId>) -> Expr {
    body.replace_leaves(Pattern::UnresolvedAttribute, &|leaf| {
        let ExprKind::UnresolvedAttribute(parts) = leaf.kind() else { return None };
        let variable = ExprKind::UnresolvedLambdaVariable { id: id_of(&parts[0])?, parts: parts.clone() };
        Some(Expr::new(variable, leaf.span()))
    })
}

impl Expr {
    /// The lambda, if this is one.
    pub fn as_lambda(&self) -> Option<&Lambda> {
        if let ExprKind::Lambda(lambda) = self.kind() { Some(lambda) } else { None }
    }

    fn as_variable(&self) -> Option<&Attribute> {
        if let ExprKind::LambdaVariable(variable) = self.kind() { Some(variable) } else { None }
    }

    /// The function's body and the arguments, if this is a call of a higher-order function.
    pub fn as_higher_order(&self) -> Option<(&'static HigherOrder, &[Expr])> {
        let ExprKind::Call { function, args, .. } = self.kind() else { return None };
        if let Body::HigherOrder(body) = &function.body { Some((body, args)) } else { None }
    }

    /// A parameter that it reads of a lambda around it. If there is one, it cannot be moved out of that lambda.
    pub fn free_variable(&self) -> Option<&Attribute> {
        self.contains(Pattern::Lambda).then_some(())?;
        let own: hashbrown::HashSet<ExprId> =
            self.nodes().filter_map(Expr::as_lambda).flat_map(Lambda::variables).map(|own| own.id).collect();
        self.nodes().filter_map(Expr::as_variable).find(|variable| !own.contains(&variable.id))
    }

    fn replace_variables(&self, replace: impl Fn(&Attribute) -> Option<Attribute>) -> Expr {
        self.transform_up(Pattern::Lambda, |expr| {
            Some(ExprKind::LambdaVariable(replace(expr.as_variable()?)?).into())
        })
    }

    /// Replaces leaves that have `pattern`. Unlike a traversal, it also reaches the arguments that a
    /// [`Replaceable`](ExprKind::Replaceable) keeps for show.
    pub fn replace_leaves(&self, pattern: Pattern, replace: &dyn Fn(&Expr) -> Option<Expr>) -> Expr {
        self.transform_up(pattern, |node| {
            if !matches!(node.kind(), ExprKind::Replaceable { .. }) {
                return replace(node);
            }
            let mut kind = node.kind().clone();
            if let ExprKind::Replaceable { written, .. } = &mut kind {
                *written =
                    with_stack(|| written.iter().map(|arg| arg.replace_leaves(pattern, replace)).collect());
            }
            Some(Expr::new(kind, node.span()))
        })
    }
}
