//! The type of each kind of expression, whether it can be NULL, and whether it is a constant.
//!
//! These checks are strict: `1 + 1L` fails them. The analyzer's type coercion adds casts until they pass.

use catalyst_types::{DataType, Error, Result, bail};

use crate::ExprKind::*;
use crate::subquery::check_in_subquery;
use crate::{ComparisonOp, Expr, ExprKind, Input, Nulls, SubqueryKind, WindowCall};

impl ExprKind {
    /// The type of this expression, or why its children's types do not fit. `None` while it or one of its
    /// children is unresolved.
    pub fn check_types(&self) -> Option<Result<DataType>> {
        let is_placeholder = matches!(
            self,
            UnresolvedAttribute(_)
                | DataFrameColumn { .. }
                | Star(_)
                | UnresolvedFunction { .. }
                | UnresolvedExtractValue { .. }
                | UnresolvedAlias(_)
                | UnresolvedOrdinal(_)
                | StarExcept { .. }
                | StarLike { .. }
                | MultiAlias { .. }
                | UnresolvedLambdaVariable { .. }
                | UnresolvedWindow { .. }
                | GroupingSets { .. }
                | PipeItem { .. }
        ) || matches!(self, Subquery(subquery) if !subquery.plan.is_analyzed());
        (!is_placeholder && self.children().iter().all(|child| child.is_resolved()))
            .then(|| self.infer_type())
    }

    fn infer_type(&self) -> Result<DataType> {
        match self {
            Literal(literal) => Ok(literal.data_type.clone()),
            Attribute(attribute)
            | LambdaVariable(attribute)
            | OuterReference(attribute)
            | LateralAlias(attribute) => Ok(attribute.data_type.clone()),
            BoundReference { data_type, .. } => Ok(data_type.clone()),
            Alias { child, .. }
            | NamedArgument { value: child, .. }
            | Replaceable { replacement: child, .. } => Ok(child.data_type().clone()),
            Cast(cast) => cast.check(),
            Arithmetic { op, left, right, mode } => {
                op.result_type_in(*mode, left.data_type(), right.data_type())
            }
            Comparison { left, right, .. } => {
                if !left.data_type().same_structure(right.data_type()) {
                    return Err(operands_differ(left.data_type(), right.data_type()));
                }
                Input::Orderable.check(0, left).map(|()| DataType::Boolean)
            }
            And(left, right) | Or(left, right) => match (left.data_type(), right.data_type()) {
                (DataType::Boolean, DataType::Boolean) => Ok(DataType::Boolean),
                (left, right) if left != right => Err(operands_differ(left, right)),
                (both, _) => Err(operands_wrong("BOOLEAN", both)),
            },
            Not(child) => conditions([child]).map(|()| DataType::Boolean),
            IsNull(_) | IsNotNull(_) | InSet { .. } => Ok(DataType::Boolean),
            In { value, list } => {
                if list.iter().any(|item| !item.data_type().same_structure(value.data_type())) {
                    return Err(types_differ(std::iter::once(value).chain(list)));
                }
                Input::Orderable.check(0, value).map(|()| DataType::Boolean)
            }
            If { condition, then, otherwise } => {
                conditions([condition]).and_then(|()| Expr::common_type([then, otherwise]))
            }
            CaseWhen { branches, otherwise } => {
                conditions(branches.iter().map(|(when, _)| when))?;
                Expr::common_type(branches.iter().map(|(_, then)| then).chain(otherwise))
            }
            Coalesce(args) => Expr::common_type(args),
            GetStructField { child, ordinal, .. } => match child.data_type() {
                DataType::Struct(fields) if *ordinal < fields.len() => Ok(fields[*ordinal].data_type.clone()),
                other => Err(Error::internal(format!("{other} has no field {ordinal}."))),
            },
            Lambda(lambda) => Ok(lambda.body.data_type().clone()),
            Call { function, args, .. } => function.signature.check(args).and_then(within_limits),
            Window(window) if let Some(call) = window.call.replacement() => Aggregate(call).infer_type(),
            Aggregate(call) | Window(WindowCall { call, .. }) => {
                call.function.signature.check(&call.args).and_then(within_limits)
            }
            Grouping { is_id, .. } => Ok(if *is_id { DataType::Long } else { DataType::Byte }),
            Subquery(subquery) => subquery.data_type(),
            InSubquery { values, query } => check_in_subquery(values, query),
            Generator { generator, args } => {
                Ok(DataType::array(DataType::Struct(generator.element_schema(args)?), true))
            }
            _ => Err(Error::internal("An unresolved expression has no type.")),
        }
    }

    /// Only called once the types check.
    pub(crate) fn nullable(&self) -> bool {
        let any_child = || self.children().iter().any(|child| child.is_nullable());
        match self {
            Literal(literal) => literal.value.is_null(),
            Attribute(attribute)
            | LambdaVariable(attribute)
            | OuterReference(attribute)
            | LateralAlias(attribute) => attribute.nullable,
            Grouping { .. } => false,
            Subquery(subquery) => match subquery.kind {
                SubqueryKind::Scalar { .. } => true,
                SubqueryKind::List => subquery.plan.columns().iter().any(|column| column.nullable),
                SubqueryKind::Exists | SubqueryKind::Lateral => false,
            },
            BoundReference { nullable, .. } => *nullable,
            IsNull(_)
            | IsNotNull(_)
            | Generator { .. }
            | Comparison { op: ComparisonOp::NullSafeEqual, .. } => false,
            Cast(cast) => any_child() || cast.can_give_null(),
            Arithmetic { op, left, mode, .. } => any_child() || op.can_give_null(left.data_type(), mode.ansi),
            InSet { set, .. } => any_child() || set.iter().any(Expr::is_nullable),
            If { then, otherwise, .. } => then.is_nullable() || otherwise.is_nullable(),
            CaseWhen { branches, otherwise } => {
                branches.iter().any(|(_, then)| then.is_nullable())
                    || otherwise.as_ref().is_none_or(Expr::is_nullable)
            }
            Coalesce(args) => args.iter().all(Expr::is_nullable),
            GetStructField { child, ordinal, .. } => {
                any_child()
                    || matches!(child.data_type(), DataType::Struct(fields) if fields[*ordinal].nullable)
            }
            Lambda(lambda) => lambda.body.is_nullable(),
            Window(window) if let Some(call) = window.call.replacement() => Aggregate(call).nullable(),
            Call { function, args, dialect }
            | Window(WindowCall { call: crate::AggregateCall { function, args, dialect, .. }, .. })
            | Aggregate(crate::AggregateCall { function, args, dialect, .. }) => match function.nulls {
                Nulls::Propagate => args.iter().any(Expr::is_nullable),
                Nulls::PropagateOrProduce => true,
                Nulls::PropagateOrProduceIf(produces) => args.iter().any(Expr::is_nullable) || produces(args),
                Nulls::Handle(nullable) => nullable(args, *dialect),
            },
            _ => any_child(),
        }
    }

    pub(crate) fn foldable(&self) -> bool {
        match self {
            Attribute(_) | BoundReference { .. } | LambdaVariable(_) | Aggregate(_) | Generator { .. } => {
                false
            }
            OuterReference(_) | LateralAlias(_) | Grouping { .. } | Window(_) | Subquery(_) => false,
            Call { function, .. } if matches!(function.body, crate::Body::Generator { .. }) => false,
            // Folding an alias would lose the name and the id that it gives.
            Alias { .. } | NamedArgument { .. } => false,
            Call { function, .. } if !function.deterministic || !function.foldable => false,
            _ => self.children().iter().all(|child| child.is_foldable()),
        }
    }
}

impl Expr {
    /// The one type that all of `exprs` have, allowing NULL inside it wherever any of them does. It is `VOID`
    /// if there are none.
    pub fn common_type<'a>(exprs: impl IntoIterator<Item = &'a Expr, IntoIter: Clone>) -> Result<DataType> {
        let exprs = exprs.into_iter();
        let mut types = exprs.clone().map(Expr::data_type);
        let first = types.next().unwrap_or(&DataType::Null).clone();
        let merged = types
            .try_fold(first, |merged, next| merged.same_type(next).then(|| merged.merge_nullability(next)));
        merged.ok_or_else(|| types_differ(exprs))
    }
}

/// Only a function can give a type that is larger than those of its arguments.
fn within_limits(data_type: DataType) -> Result<DataType> {
    data_type.check_extent().map(|()| data_type)
}

fn conditions<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
    if let Some(wrong) = exprs.into_iter().find(|expr| *expr.data_type() != DataType::Boolean) {
        let (name, found) = (wrong.column_name(), wrong.data_type().sql());
        bail!(
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
            "A condition must be \"BOOLEAN\", but \"{name}\" is \"{found}\"."
        );
    }
    Ok(())
}

fn types_differ<'a>(exprs: impl Iterator<Item = &'a Expr>) -> Error {
    let types: indexmap::IndexSet<_> = exprs.map(|expr| format!("\"{}\"", expr.data_type().sql())).collect();
    let message = format!("The values must share a type, but they are {}.", catalyst_tree::join(types, ", "));
    Error::new("DATATYPE_MISMATCH.DATA_DIFF_TYPES", message)
}

pub(crate) fn operands_differ(left: &DataType, right: &DataType) -> Error {
    let message =
        format!("The operands have incompatible types: \"{}\" and \"{}\".", left.sql(), right.sql());
    Error::new("DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", message)
}

pub(crate) fn operands_wrong(wanted: &str, found: &DataType) -> Error {
    let message = format!("The operands must be {wanted}, not \"{}\".", found.sql());
    Error::new("DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", message)
}
