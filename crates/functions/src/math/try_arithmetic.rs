//! `try_add` and its kin: ANSI arithmetic that gives NULL where it would fail.
//!
//! On numbers, only the operation itself is forgiven, and an error inside an operand stays an error. On other
//! types, the whole expression is.

use std::sync::Arc;

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::Selection;
use catalyst_expressions::{ArithmeticOp, Binding, Body, Expr, Function, Input, Kernel, Nulls};
use catalyst_types::{Dialect, Error, Result, Value};

use super::operators::operands;
use crate::datetime_arithmetic;
use crate::describe::*;
use crate::registry::Family;

macro_rules! forgiving {
    ($name:literal, $op:ident) => {{
        static ON_NUMBERS: Function = Function::new(
            $name,
            &[Input::Numeric, Input::Numeric],
            |args| ArithmeticOp::$op.result_type(args[0].data_type(), args[1].data_type()),
            Body::Scalar(|call| bind(ArithmeticOp::$op, call)),
        )
        .coerced_by(|args, dialect| operands(ArithmeticOp::$op, args, dialect))
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(|call| infix(ArithmeticOp::$op.symbol(), call));
        let body = Body::Replaced(|args, dialect| replace(ArithmeticOp::$op, &ON_NUMBERS, args, dialect));
        Function::new($name, &[Input::Any, Input::Any], decided_later, body)
    }};
}

pub(super) const FUNCTIONS: Family = &[&TRY_ADD, &TRY_SUBTRACT, &TRY_MULTIPLY, &TRY_DIVIDE, &TRY_MOD];

static TRY_ADD: Function =
    forgiving!("try_add", Add).doc("The sum, or NULL if it overflows.", "try_add(100Y, 100Y)", "NULL");

static TRY_SUBTRACT: Function = forgiving!("try_subtract", Subtract).doc(
    "The difference, or NULL if it overflows.",
    "try_subtract(9, 2.5)",
    "6.5",
);

static TRY_MULTIPLY: Function = forgiving!("try_multiply", Multiply).doc(
    "The product, or NULL if it overflows.",
    "try_multiply(70000, 70000)",
    "NULL",
);

static TRY_DIVIDE: Function = forgiving!("try_divide", Divide).doc(
    "The quotient, or NULL if the divisor is zero.",
    "try_divide(7, 0)",
    "NULL",
);

static TRY_MOD: Function = forgiving!("try_mod", Remainder).doc(
    "The remainder, or NULL if the divisor is zero.",
    "try_mod(7, 4L)",
    "3",
);

fn replace(op: ArithmeticOp, on_numbers: &'static Function, args: &[Expr], dialect: Dialect) -> Expr {
    if !args.iter().all(|arg| arg.data_type().is_numeric()) {
        let strict = Dialect { ansi: true, ..dialect };
        let on_times = datetime_arithmetic(op, &args[0], &args[1], strict);
        return TRY_EVAL
            .call(vec![on_times.unwrap_or_else(|| args[0].arithmetic(op, &args[1], strict))], dialect);
    }
    // Outside ANSI mode, the operator itself gives NULL for decimals.
    if args.iter().any(|arg| Input::Decimal.accepts(arg.data_type())) {
        return args[0].arithmetic(op, &args[1], Dialect { ansi: false, ..dialect });
    }
    on_numbers.call(args.to_vec(), dialect)
}

pub(crate) static TRY_EVAL: Function =
    Function::new("tryeval", &[Input::Any], same_as_first, Body::Scalar(|_| Ok(Arc::new(CatchAll))))
        .with_nulls(Nulls::PropagateOrProduce);

/// An error in the data becomes NULL. One in the engine, or at one of its limits, must still be seen.
fn forgive(error: Error) -> Result<Value> {
    if error.is_about_size() || matches!(error.condition(), "INTERNAL_ERROR" | "NOT_IMPLEMENTED") {
        Err(error)
    } else {
        Ok(Value::Null)
    }
}

struct CatchAll;

impl Kernel for CatchAll {
    fn call(&self, args: &[Value]) -> Result<Value> {
        Ok(args[0].clone())
    }

    fn call_batch(&self, args: &[ArrayRef], _: &Selection) -> Result<ArrayRef> {
        Ok(args[0].clone())
    }

    fn can_fail(&self) -> bool {
        false
    }

    fn recovery(&self) -> Option<fn(Error) -> Result<Value>> {
        Some(forgive)
    }
}

fn bind(op: ArithmeticOp, call: &Binding) -> Bound {
    // Outside ANSI mode, these give NULL already.
    let ansi = call.output.is_integral() && op != ArithmeticOp::Remainder;
    let strict = op.kernel(&Binding { dialect: Dialect { ansi, ..call.dialect }, ..*call })?;
    let one_row = strict.clone();
    let by_row = call.row_kernel(move |args| {
        if args.iter().any(Value::is_null) { Ok(Value::Null) } else { one_row.call(args).or_else(forgive) }
    })?;
    Ok(Arc::new(Retry { strict, by_row }))
}

/// Computes a whole column at once, and goes row by row only if that fails.
struct Retry {
    strict: Arc<dyn Kernel>,
    by_row: Arc<dyn Kernel>,
}

impl Kernel for Retry {
    fn call(&self, args: &[Value]) -> Result<Value> {
        self.by_row.call(args)
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        self.strict.call_batch(args, rows).or_else(|_| self.by_row.call_batch(args, rows))
    }

    fn can_fail(&self) -> bool {
        false
    }
}
