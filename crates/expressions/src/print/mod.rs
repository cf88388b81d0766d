//! Expressions as text. Spark has two spellings: one for plans, and one for the names of result columns.

mod literal;
mod window;

use std::fmt::{self, Display};

use catalyst_tree::{join, with_stack};
use catalyst_types::text::quote_if_needed;
use catalyst_types::{DataType, Dialect};

use crate::ExprKind::*;
use crate::lambda::names_as_variables;
use crate::{AggregateCall, CastMode, Expr, ExprId, Function, Name, SortOrder, SubqueryKind};

/// A generator can have an argument for each column of a wide table.
const MOST_ARGUMENTS_SHOWN: usize = 25;

/// Which spelling is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// With ids and every cast: `isnull(cast(a#1 as bigint))`.
    Plan,
    /// As the user might have written it: `(a IS NULL)`.
    ColumnName,
}

/// A call that a [`Function`] is asked to spell.
pub struct Shown<'a> {
    /// What to call the function.
    pub name: &'a str,
    /// The arguments, already spelled in `form`.
    pub args: Vec<String>,
    /// The same arguments as expressions.
    pub exprs: &'a [Expr],
    /// Where the text will appear.
    pub form: Form,
    /// The settings in force when the call was resolved.
    pub dialect: Dialect,
}

impl Shown<'_> {
    /// `name(a, b)`.
    pub fn plain(&self) -> String {
        format!("{}({})", self.name, self.args.join(", "))
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spell(Form::Plan))
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Expr {
    /// The name that a select list gives this expression if the user gives it none.
    pub fn column_name(&self) -> String {
        self.spell(Form::ColumnName)
    }

    fn spell(&self, form: Form) -> String {
        with_stack(|| if form == Form::Plan { self.spell_for_plan() } else { self.spell_for_column() })
    }

    fn spell_for_plan(&self) -> String {
        match self.kind() {
            UnresolvedAttribute(parts) => format!("'{}", dotted(parts)),
            DataFrameColumn { name, .. } => format!("'{name}"),
            UnresolvedLambdaVariable { parts, .. } => format!("lambda '{}", dotted(parts)),
            // Only `|> AGGREGATE` puts a position in a select list.
            UnresolvedAlias(child) if let UnresolvedOrdinal(position) = child.kind() => {
                format!("unresolvedpipeaggregateordinal({position})")
            }
            UnresolvedAlias(child) => format!("unresolvedalias({child})"),
            UnresolvedOrdinal(position) => format!("unresolvedordinal({position})"),
            UnresolvedFunction { name, args, distinct, filter, order, .. } => {
                let args = args.iter().chain(filter).map(Expr::to_string);
                format!(
                    "'{}({}{})",
                    name.join("."),
                    if *distinct { "distinct " } else { "" },
                    join(args.chain(order.iter().map(SortOrder::to_string)), ", ")
                )
            }
            MultiAlias { child, names } => format!("{child} AS ({})", names.join(", ")),
            UnresolvedWindow { function, name: Some(name), .. } => {
                format!("unresolvedwindowexpression({function}, WindowSpecReference({name}))")
            }
            UnresolvedWindow { function, spec, .. } => format!("{function} {}", spec.spell(Form::Plan)),
            Window(window) => format!("{} {}", window.call, window.spec.spell(Form::Plan)),
            PipeItem { child, clause } => {
                format!("pipeexpression({child}, {}, {clause})", *clause == "AGGREGATE")
            }
            OuterReference(column) => format!("outer({column})"),
            LateralAlias(column) => format!("lateralAliasReference({column})"),
            Subquery(subquery) => subquery.plan.label(subquery.id).unwrap_or_else(|| {
                let name = match subquery.kind {
                    SubqueryKind::Scalar { .. } => "scalar-subquery",
                    SubqueryKind::Exists => "exists",
                    SubqueryKind::List => "list",
                    SubqueryKind::Lateral => "lateral-subquery",
                };
                format!(
                    "{name}#{} [{}]",
                    subquery.id,
                    join(subquery.outer.iter().chain(&subquery.join_condition), " && ")
                )
            }),
            InSubquery { values, query }
                if query.as_subquery().is_some_and(|list| list.plan.label(list.id).is_some()) =>
            {
                format!("{} IN {query}", tuple(values, Form::Plan))
            }
            InSubquery { values, query } => format!("{} IN ({query})", tuple(values, Form::Plan)),
            Literal(literal) => literal.plan_text(),
            Attribute(attribute) => attribute.to_string(),
            LambdaVariable(variable) => format!("lambda {variable}"),
            Alias { child, name, id } => {
                format!(
                    "{child} AS {name}#{}{}",
                    id,
                    if *child.data_type() == DataType::Long { "L" } else { "" }
                )
            }
            Cast(cast) => format!("{}({} as {})", cast_keyword(cast.mode), cast.child, cast.to),
            Not(child) => format!("NOT {child}"),
            IsNull(child) => format!("isnull({child})"),
            IsNotNull(child) => format!("isnotnull({child})"),
            In { value, list } if list.len() > MOST_ARGUMENTS_SHOWN => {
                let (shown, hidden) = list.split_at(MOST_ARGUMENTS_SHOWN);
                format!("{value} IN ({},... {} more fields)", join(shown, ","), hidden.len())
            }
            In { value, list } => format!("{value} IN ({})", join(list, ",")),
            InSet { value, set } => {
                let mut items: Vec<String> = set.iter().map(Expr::to_string).collect();
                items.sort();
                format!("{value} INSET {}", items.join(", "))
            }
            If { condition, then, otherwise } => format!("if ({condition}) {then} else {otherwise}"),
            // Spark marks every name in a lambda that is not resolved yet, be it a parameter or a column.
            Lambda(lambda) => {
                let body = names_as_variables(&lambda.body, |_| Some(ExprId(0)));
                format!("lambdafunction({body}, {}, {})", join(&lambda.parameters, ", "), lambda.hidden)
            }
            _ => self.spell_either(Form::Plan),
        }
    }

    fn spell_for_column(&self) -> String {
        let names = |exprs: &[Expr]| join(exprs.iter().map(Expr::column_name), ", ");
        match self.kind() {
            UnresolvedAttribute(parts) | UnresolvedLambdaVariable { parts, .. } => dotted(parts),
            DataFrameColumn { name, .. } => name.to_string(),
            UnresolvedAlias(child) => child.column_name(),
            UnresolvedOrdinal(position) => position.to_string(),
            UnresolvedFunction { name, args, .. } => format!("{}({})", name.join("."), names(args)),
            MultiAlias { child, .. } | PipeItem { child, .. } => child.column_name(),
            UnresolvedWindow { function, spec, .. } => {
                format!("{} OVER {}", function.column_name(), spec.spell(Form::ColumnName))
            }
            Window(window) => format!(
                "{} OVER {}",
                window.call.spell(Form::ColumnName),
                window.spec.spell(Form::ColumnName)
            ),
            OuterReference(column) => {
                format!(
                    "outer({})",
                    join(
                        column.qualifier.iter().chain([&column.name]).map(|part| quote_if_needed(part)),
                        "."
                    )
                )
            }
            LateralAlias(column) => format!("lateralAliasReference({})", column.name),
            Subquery(subquery) => {
                let name = match subquery.kind {
                    SubqueryKind::Scalar { .. } => "scalarsubquery",
                    SubqueryKind::Exists => "exists",
                    SubqueryKind::List => "listquery",
                    SubqueryKind::Lateral => "lateralsubquery",
                };
                format!("{name}({})", names(&subquery.outer))
            }
            InSubquery { values, query } => {
                format!("({} IN ({}))", tuple(values, Form::ColumnName), query.column_name())
            }
            Literal(literal) => literal.column_text(),
            Attribute(attribute) => attribute.name.to_string(),
            LambdaVariable(_) => "namedlambdavariable()".into(),
            Alias { child, name, .. } => format!("{} AS {}", child.column_name(), quote_if_needed(name)),
            Cast(cast) if !cast.written || cast.to.is_nested() => cast.child.column_name(),
            Cast(cast) => format!(
                "{}({} AS {})",
                cast_keyword(cast.mode).to_uppercase(),
                cast.child.column_name(),
                cast.to.sql()
            ),
            Not(child) => format!("(NOT {})", child.column_name()),
            IsNull(child) => format!("({} IS NULL)", child.column_name()),
            IsNotNull(child) => format!("({} IS NOT NULL)", child.column_name()),
            In { value, list } => format!("({} IN ({}))", value.column_name(), names(list)),
            InSet { value, set } => format!("({} IN ({}))", value.column_name(), names(set)),
            If { condition, then, otherwise } => {
                format!("(IF({}))", names(&[condition, then, otherwise].map(Expr::clone)))
            }
            Lambda(lambda) => {
                format!("lambdafunction({}, {})", lambda.body.column_name(), names(&lambda.parameters))
            }
            _ => self.spell_either(Form::ColumnName),
        }
    }

    /// The kinds that both forms spell alike.
    fn spell_either(&self, form: Form) -> String {
        let infix = |left: &Expr, symbol: &str, right: &Expr| {
            format!("({} {symbol} {})", left.spell(form), right.spell(form))
        };
        let list = |exprs: &[Expr]| join(exprs.iter().map(|expr| expr.spell(form)), ", ");
        match self.kind() {
            NamedArgument { name, value } => format!("{name} => {}", value.spell(form)),
            GroupingSets { kind, sets } => window::grouping_sets(*kind, sets),
            Grouping { columns, is_id } => {
                format!("grouping{}({})", if *is_id { "_id" } else { "" }, list(columns))
            }
            StarLike { target, pattern } => join(target.iter().chain([pattern]), "."),
            Star(qualifier) | StarExcept { target: qualifier, .. } => {
                qualifier.iter().map(|part| format!("{part}.")).chain(["*".into()]).collect()
            }
            UnresolvedExtractValue { child, key } => format!("{}[{}]", child.spell(form), key.spell(form)),
            BoundReference { ordinal, data_type, nullable } => {
                format!("input[{ordinal}, {data_type}, {nullable}]")
            }
            Arithmetic { op, left, right, .. } => infix(left, op.symbol(), right),
            Comparison { op, left, right } => infix(left, op.symbol(), right),
            And(left, right) => infix(left, "AND", right),
            Or(left, right) => infix(left, "OR", right),
            CaseWhen { branches, otherwise } => {
                let branches = branches
                    .iter()
                    .map(|(when, then)| format!(" WHEN {} THEN {}", when.spell(form), then.spell(form)));
                let otherwise = otherwise.iter().map(|otherwise| format!(" ELSE {}", otherwise.spell(form)));
                format!("CASE{} END", join(branches.chain(otherwise), ""))
            }
            Coalesce(args) => format!("coalesce({})", list(args)),
            GetStructField { child, name, .. } => format!("{}.{name}", child.spell(form)),
            // `DISTINCT` and `FILTER` are kept on the aggregate that a function stands for.
            Replaceable { function, replacement, written, .. }
                if matches!(replacement.kind(), Aggregate(_)) && !written.contains(replacement) =>
            {
                let Aggregate(call) = replacement.kind() else { unreachable!("the guard has matched") };
                AggregateCall { function, args: written.clone(), ..call.clone() }.spell(form)
            }
            Call { function, args, dialect } | Replaceable { function, written: args, dialect, .. } => {
                (function.show)(&shown(function, args, form, *dialect))
            }
            Aggregate(call) => call.spell(form),
            Generator { generator, args } if args.len() > MOST_ARGUMENTS_SHOWN => {
                let (shown, hidden) = args.split_at(MOST_ARGUMENTS_SHOWN);
                format!("{}({}, ... {} more fields)", generator.name(), list(shown), hidden.len())
            }
            Generator { generator, args } => format!("{}({})", generator.name(), list(args)),
            _ => unreachable!("each form spells the other kinds itself"),
        }
    }
}

impl AggregateCall {
    fn spell(&self, form: Form) -> String {
        let mut call = shown(self.function, &self.args, form, self.dialect);
        if let Some(first) = call.args.first_mut().filter(|_| self.distinct) {
            first.insert_str(0, if form == Form::Plan { "distinct " } else { "DISTINCT " });
        }
        let filter = self.filter.iter().map(|filter| format!(" FILTER (WHERE {})", filter.spell(form)));
        (self.function.show)(&call) + &join(filter, "")
    }
}

impl Display for AggregateCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spell(Form::Plan))
    }
}

fn shown<'a>(function: &Function, exprs: &'a [Expr], form: Form, dialect: Dialect) -> Shown<'a> {
    Shown {
        name: function.name,
        args: exprs.iter().map(|arg| arg.spell(form)).collect(),
        exprs,
        form,
        dialect,
    }
}

/// The left side of `IN (query)`. Several values are shown as the struct that they were written as.
fn tuple(values: &[Expr], form: Form) -> String {
    let field = |(index, value): (usize, &Expr)| match value.kind() {
        UnresolvedAttribute(parts) => format!("{}, {}", parts[parts.len() - 1], value.spell(form)),
        Attribute(column) | OuterReference(column) => format!("{}, {}", column.name, value.spell(form)),
        _ => format!("_{index}, {}", value.spell(form)),
    };
    match values {
        [value] => value.spell(form),
        _ => format!("named_struct({})", join(values.iter().enumerate().map(field), ", ")),
    }
}

fn cast_keyword(mode: CastMode) -> &'static str {
    if mode == CastMode::Try { "try_cast" } else { "cast" }
}

fn dotted(parts: &[Name]) -> String {
    join(
        parts.iter().map(|part| if part.contains('.') { format!("`{part}`") } else { part.to_string() }),
        ".",
    )
}
