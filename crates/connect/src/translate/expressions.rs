//! Expressions. Operators arrive as calls of functions such as `+` and `when`, which the library has under those names.

use catalyst_parser::{parse_data_type, parse_expression};
use catalyst_session::column_name_parts;
use catalyst_session::expressions::{
    Cast, CastMode, Expr, ExprKind, FrameBound, Lambda, SortOrder, Subquery, SubqueryKind, WindowFrame,
    WindowSpec, lit,
};
use catalyst_session::functions::data_frame::{self, QUALIFIER};
use catalyst_session::tree::with_stack;
use catalyst_session::types::{Error, Result};

use super::{Translator, names};
use crate::data_types::from_proto;
use crate::proto::expression::cast::{CastToType, EvalMode};
use crate::proto::expression::sort_order::{NullOrdering, SortDirection};
use crate::proto::expression::window::window_frame::frame_boundary::Boundary;
use crate::proto::expression::window::window_frame::{FrameBoundary, FrameType};
use crate::proto::expression::{self as wire, ExprType};
use crate::proto::subquery_expression::SubqueryType;
use crate::proto::{Expression, SubqueryExpression, invalid, required};

impl Translator<'_> {
    pub(super) fn expression(&self, message: &Expression) -> Result<Expr> {
        with_stack(|| self.expression_of(required(&message.expr_type)?))
    }

    pub(super) fn optional(&self, message: &Option<Expression>) -> Result<Option<Expr>> {
        message.as_ref().map(|message| self.expression(message)).transpose()
    }

    /// A list, in which `df["*"]` stands for several items.
    pub(super) fn expressions(&self, messages: &[Expression]) -> Result<Vec<Expr>> {
        let mut list = Vec::new();
        for message in messages {
            match message.expr_type {
                Some(ExprType::UnresolvedStar(wire::UnresolvedStar { plan_id: Some(id), .. })) => {
                    list.extend(self.columns_of(id)?)
                }
                _ => list.push(self.expression(message)?),
            }
        }
        Ok(list)
    }

    fn part(&self, message: &Option<Box<Expression>>) -> Result<Expr> {
        self.expression(required(message)?)
    }

    fn expression_of(&self, kind: &ExprType) -> Result<Expr> {
        Ok(Expr::from(match kind {
            ExprType::Literal(literal) => return self.literal(literal),
            ExprType::ExpressionString(sql) => {
                return parse_expression(&sql.expression, &self.session.conf());
            }
            ExprType::UnresolvedAttribute(column) if column.is_metadata_column() => {
                return Err(Error::not_implemented("metadata columns"));
            }
            ExprType::UnresolvedAttribute(column) => {
                return self.column(&column.unparsed_identifier, column.plan_id);
            }
            ExprType::UnresolvedStar(star) => match star.unparsed_target().strip_suffix(".*") {
                Some(target) => ExprKind::Star(column_name_parts(target)?),
                None => ExprKind::Star(Vec::new()),
            },
            ExprType::UnresolvedRegex(regex) => {
                match regex.col_name.strip_suffix('`').and_then(|rest| rest.split_once('`')) {
                    Some((table, pattern)) => ExprKind::StarLike {
                        target: Vec::from_iter(table.strip_suffix('.').map(Into::into)),
                        pattern: pattern.into(),
                    },
                    None => return self.column(&regex.col_name, regex.plan_id),
                }
            }
            ExprType::UnresolvedFunction(call) => return self.call(call),
            ExprType::CallFunction(call) => {
                let name = self.name(&call.function_name)?;
                return Ok(Expr::call_by_name(
                    &Vec::from_iter(name.iter().map(|part| &**part)),
                    self.expressions(&call.arguments)?,
                ));
            }
            ExprType::NamedArgumentExpression(named) => {
                ExprKind::NamedArgument { name: named.key.as_str().into(), value: self.part(&named.value)? }
            }
            ExprType::Alias(alias) => match refuse_metadata(alias).map(|()| &alias.name[..])? {
                [name] => return Ok(self.part(&alias.expr)?.without_alias().alias(&**name)),
                several => ExprKind::MultiAlias { child: self.part(&alias.expr)?, names: names(several) },
            },
            ExprType::Cast(cast) => ExprKind::Cast(self.cast(cast)?),
            ExprType::UnresolvedExtractValue(extract) => ExprKind::UnresolvedExtractValue {
                child: self.part(&extract.child)?,
                key: self.part(&extract.extraction)?,
            },
            ExprType::UpdateFields(update) => {
                let value =
                    update.value_expression.as_deref().map(|value| self.expression(value)).transpose()?;
                let name = if value.is_some() { "with_field" } else { "drop_field" };
                let path = column_name_parts(&update.field_name)?;
                let args = [self.part(&update.struct_expression)?]
                    .into_iter()
                    .chain(value)
                    .chain(path.iter().map(|part| lit(&**part)));
                return Ok(Expr::call_by_name(&[QUALIFIER, name], args.collect()));
            }
            ExprType::LambdaFunction(lambda) => {
                let parameters = lambda.arguments.iter().map(|variable| variable.name_parts.join(".").into());
                ExprKind::Lambda(Lambda::unresolved(
                    &Vec::from_iter(parameters),
                    &self.part(&lambda.function)?,
                ))
            }
            ExprType::UnresolvedNamedLambdaVariable(variable) => {
                ExprKind::UnresolvedAttribute(vec![variable.name_parts.join(".").into()])
            }
            ExprType::Window(window) => ExprKind::UnresolvedWindow {
                function: self.part(&window.window_function)?,
                name: None,
                spec: self.window(window)?,
            },
            ExprType::SubqueryExpression(subquery) => self.subquery_expression(subquery)?,
            ExprType::SortOrder(_) => {
                return Err(invalid("asc() and desc() belong only where rows are sorted."));
            }
            ExprType::CommonInlineUserDefinedFunction(_) | ExprType::TypedAggregateExpression(_) => {
                return Err(Error::not_implemented("user-defined functions"));
            }
            ExprType::DirectShufflePartitionId(_) => return Err(Error::not_implemented("repartitionById")),
            ExprType::MergeAction(_) | ExprType::Extension(_) => {
                return Err(Error::not_implemented("this kind of expression"));
            }
        }))
    }

    fn column(&self, name: &str, plan_id: Option<i64>) -> Result<Expr> {
        let parts = column_name_parts(name)?;
        match plan_id {
            Some(plan_id) => self.column_of(plan_id, parts),
            None => Ok(ExprKind::UnresolvedAttribute(parts).into()),
        }
    }

    fn call(&self, call: &wire::UnresolvedFunction) -> Result<Expr> {
        let (name, args) = (&*call.function_name, self.expressions(&call.arguments)?);
        let is_sql = data_frame::lookup(&[QUALIFIER.into(), name.into()]).is_none();
        let unresolved = Expr::call_by_name(&[QUALIFIER, name][usize::from(is_sql)..], args);
        Ok(if call.is_distinct { unresolved.with_distinct_arguments() } else { unresolved })
    }

    fn cast(&self, cast: &wire::Cast) -> Result<Cast> {
        let to = match required(&cast.cast_to_type)? {
            CastToType::Type(message) => from_proto(message)?,
            CastToType::TypeStr(text) => parse_data_type(text, &self.session.conf())?,
        };
        let usual = Cast::implicit(self.part(&cast.expr)?, to, self.dialect);
        let mode = match cast.eval_mode() {
            EvalMode::Unspecified => usual.mode,
            EvalMode::Legacy => CastMode::Legacy,
            EvalMode::Ansi => CastMode::Ansi,
            EvalMode::Try => CastMode::Try,
        };
        Ok(Cast { mode, written: true, ..usual })
    }

    pub(super) fn sort_orders(&self, keys: &[wire::SortOrder]) -> Result<Vec<SortOrder>> {
        keys.iter().map(|key| self.sort_order(key)).collect()
    }

    pub(super) fn sort_order(&self, key: &wire::SortOrder) -> Result<SortOrder> {
        let ascending = key.direction() != SortDirection::Descending;
        let nulls_first = key.null_ordering() == NullOrdering::SortNullsFirst;
        Ok(SortOrder { child: self.part(&key.child)?, ascending, nulls_first })
    }

    fn window(&self, window: &wire::Window) -> Result<WindowSpec> {
        let bound =
            |bound: &Option<Box<FrameBoundary>>, unbounded| match required(&required(bound)?.boundary)? {
                Boundary::CurrentRow(_) => Ok(FrameBound::CurrentRow),
                Boundary::Unbounded(_) => Ok(unbounded),
                Boundary::Value(offset) => self.expression(offset).map(FrameBound::Offset),
            };
        let frame = window.frame_spec.as_ref().map(|frame| -> Result<_> {
            let lower = bound(&frame.lower, FrameBound::UnboundedPreceding)?;
            let upper = bound(&frame.upper, FrameBound::UnboundedFollowing)?;
            Ok(WindowFrame { counts_rows: frame.frame_type() == FrameType::Row, lower, upper })
        });
        let partition = self.expressions(&window.partition_spec)?;
        let order = self.sort_orders(&window.order_spec)?;
        Ok(WindowSpec { partition, order, frame: frame.transpose()? })
    }

    fn subquery_expression(&self, subquery: &SubqueryExpression) -> Result<ExprKind> {
        let relation = self.references.iter().find(|relation| relation.plan_id() == Some(subquery.plan_id));
        let plan = self
            .subquery(relation.ok_or_else(|| invalid("The plan of a subquery is missing."))?)?
            .plan
            .clone();
        Ok(match subquery.subquery_type() {
            SubqueryType::Scalar => ExprKind::Subquery(Subquery::new(SubqueryKind::SCALAR, plan)),
            SubqueryType::Exists => ExprKind::Subquery(Subquery::new(SubqueryKind::Exists, plan)),
            SubqueryType::In => ExprKind::InSubquery {
                values: self.expressions(&subquery.in_subquery_values)?,
                query: Subquery::new(SubqueryKind::List, plan).into(),
            },
            SubqueryType::TableArg | SubqueryType::Unknown => {
                return Err(Error::not_implemented("tables as arguments"));
            }
        })
    }
}

pub(super) fn refuse_metadata(alias: &wire::Alias) -> Result<()> {
    if ["", "{}"].contains(&alias.metadata()) {
        Ok(())
    } else {
        Err(Error::not_implemented("metadata on a column"))
    }
}
