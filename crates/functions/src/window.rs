//! The functions that need `OVER`. They are only described here: the window operator computes them.

use catalyst_expressions::{
    Body, Expr, Form, Function, Input, Nulls, Shown, WindowFunction, as_last_argument, lit,
};
use catalyst_types::{DataType, Dialect, Result, Value, bail};

use crate::coerce::{as_int, cast_nulls, read_as};
use crate::describe::*;
use crate::registry::Family;

pub(crate) const FUNCTIONS: Family = &[
    &ROW_NUMBER,
    &RANK,
    &DENSE_RANK,
    &PERCENT_RANK,
    &CUME_DIST,
    &NTILE,
    &LEAD,
    &LAG,
    &NTH_VALUE,
    &COUNTER_DIFF,
];

/// `row_number()`.
pub static ROW_NUMBER: Function =
    Function::new("row_number", &[], |_| Ok(DataType::Int), Body::Window(WindowFunction::RowNumber)).doc(
        "The row's position in its partition, from 1.",
        "row_number() OVER (ORDER BY 'tea')",
        "1",
    );

static RANK: Function = ranking("rank", |_| Ok(DataType::Int), WindowFunction::Rank).doc(
    "One more than the number of rows that sort before this one.",
    "rank() OVER (ORDER BY 'tea')",
    "1",
);

static DENSE_RANK: Function = ranking("dense_rank", |_| Ok(DataType::Int), WindowFunction::DenseRank).doc(
    "The row's rank, with no gaps after ties.",
    "dense_rank() OVER (ORDER BY 'tea')",
    "1",
);

static PERCENT_RANK: Function =
    ranking("percent_rank", |_| Ok(DataType::Double), WindowFunction::PercentRank).doc(
        "The share of the partition's other rows that sort before this one.",
        "percent_rank() OVER (ORDER BY 'tea')",
        "0.0",
    );

static CUME_DIST: Function =
    Function::new("cume_dist", &[], |_| Ok(DataType::Double), Body::Window(WindowFunction::CumeDist)).doc(
        "The share of the partition's rows that do not sort after this one.",
        "cume_dist() OVER (ORDER BY 'tea')",
        "1.0",
    );

static NTILE: Function = Function::new(
    "ntile",
    &[Input::Any],
    |args| positive("buckets", &args[0]).map(|()| DataType::Int),
    Body::Window(WindowFunction::Ntile),
)
.optional_after(0, &[|| lit(1)])
.with_nulls(NEVER_NULL)
.doc(
    "Which of n equal slices of the partition holds the row, from 1.",
    "ntile(4) OVER (ORDER BY 'tea')",
    "1",
);

static LEAD: Function = shifting("lead", WindowFunction::Lead).doc(
    "The value n rows later, or a default if there is no such row.",
    "lead('tea', 1, 'none') OVER (ORDER BY 'tea')",
    "none",
);

static LAG: Function = shifting("lag", WindowFunction::Lag).doc(
    "The value n rows earlier, or a default if there is no such row.",
    "lag(7, 1, 0) OVER (ORDER BY 'tea')",
    "0",
);

static NTH_VALUE: Function = Function::new(
    "nth_value",
    &[Input::Any, INT, BOOLEAN],
    |args| positive("offset", &args[1]).and_then(|()| same_as_first(args)),
    Body::Window(WindowFunction::NthValue),
)
.optional_after(2, &[|| lit(false)])
.with_null_treatment(as_last_argument)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| match call.form {
    Form::Plan => call.plain(),
    Form::ColumnName => {
        let nulls = if call.args[2] == "true" { " ignore nulls" } else { "" };
        format!("nth_value({}, {}){nulls}", call.args[0], call.args[1])
    }
})
.doc("The value in the frame's nth row, from 1.", "nth_value('tea', 1) OVER (ORDER BY 'tea')", "tea");

static COUNTER_DIFF: Function = Function::new(
    "counter_diff",
    &[Input::Numeric, ANY_TIMESTAMP],
    same_as_first,
    Body::Window(WindowFunction::CounterDiff),
)
.optional_after(1, &[])
.coerced_by(|args, dialect| cast_nulls(&[DataType::Double, DataType::Timestamp], args, dialect))
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| if call.args.len() > 1 { with_zone(call) } else { call.plain() })
.doc(
    "How much a counter has grown since its last reading, or NULL if it fell or its start time moved on.",
    "max(growth) FROM (SELECT counter_diff(id * id) OVER (ORDER BY id) AS growth FROM range(4))",
    "5",
);

/// Its arguments are the window's sort keys. The user did not write those, so a column's name omits them.
const fn ranking(
    name: &'static str,
    output: fn(&[Expr]) -> Result<DataType>,
    function: WindowFunction,
) -> Function {
    Function::new(name, &[], output, Body::Window(function))
        .repeating(&[Input::Any])
        .with_nulls(NEVER_NULL)
        .shown_as(|call| match call.form {
            Form::Plan => call.plain(),
            Form::ColumnName => format!("{}()", call.name.to_uppercase()),
        })
}

const fn shifting(name: &'static str, function: WindowFunction) -> Function {
    Function::new(name, &[Input::Any, INT, Input::Any, BOOLEAN], shifted_type, Body::Window(function))
        .optional_after(1, &[|| lit(1), || Expr::null(DataType::Null), || lit(false)])
        .with_null_treatment(as_last_argument)
        .coerced_by(cast_default)
        .with_nulls(Nulls::Handle(|args, _| args[0].is_nullable() || args[2].is_nullable()))
        .shown_as(show_shift)
}

/// The default takes the value's type. A bare NULL stays as it is.
fn cast_default(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let to = args[0].data_type();
    let related: fn(&DataType) -> bool = match to {
        DataType::String => |from| !from.is_nested(),
        _ if to.is_numeric() => DataType::is_numeric,
        _ if to.is_datetime() => DataType::is_datetime,
        _ if to.is_interval() => DataType::is_interval,
        _ => DataType::is_nested,
    };
    let mut args = args.to_vec();
    args[1] = as_int(&args[1], dialect);
    if *args[2].data_type() != DataType::Null {
        args[2] = read_as(to, related, &args[2], dialect);
    }
    args
}

fn shifted_type(args: &[Expr]) -> Result<DataType> {
    if constant("offset", &args[1])?.is_null() {
        bail!("DATATYPE_MISMATCH.UNEXPECTED_NULL", "`offset` must be a number of rows, not NULL.");
    }
    let (value, default) = (args[0].data_type(), args[2].data_type());
    if *default == DataType::Null {
        return Ok(value.clone());
    }
    Input::Exact(value.clone()).check(2, &args[2])?;
    Ok(value.merge_nullability(default))
}

/// Plans show how far forward the function looks, which for `lag` is a negative distance.
fn show_shift(call: &Shown) -> String {
    let offset = match call.exprs[1].is_foldable().then(|| call.exprs[1].eval(&[])) {
        Some(Ok(Value::Int(rows))) if call.name == "lag" && call.form == Form::Plan => {
            rows.wrapping_neg().to_string()
        }
        _ => call.args[1].clone(),
    };
    format!("{}({}, {offset}, {})", call.name, call.args[0], call.args[2])
}
