//! Choosing among values.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::ArrayRef;

use catalyst_expressions::kernel::{Bytes, Selection, choose};
use catalyst_expressions::{
    Binding, Body, Expr, ExprKind, Function, Input, Kernel, Nulls, lit, widening, with_float_type,
    with_integer_type,
};
use catalyst_types::columnar::rename_fields;
use catalyst_types::{DataType, Result, Value, compare_doubles};

use crate::coerce::cast_all;
use crate::describe::*;
use crate::registry::Family;

pub(crate) const FUNCTIONS: Family = &[
    &IF,
    &COALESCE,
    &NVL,
    &NVL.synonym("ifnull"),
    &NVL2,
    &NULLIF,
    &NULL_IF_ZERO,
    &ZERO_IF_NULL,
    &GREATEST,
    &LEAST,
];

static IF: Function = Function::new(
    "if",
    &[BOOLEAN, Input::Any, Input::Any],
    decided_later,
    Body::Syntax(|args, _| args[0].then_else(&args[1], &args[2])),
)
.doc("The second argument if the first is true, and else the third.", "if(1 > 2, 'yes', 'no')", "no");

static COALESCE: Function = Function::new(
    "coalesce",
    &[Input::Any],
    decided_later,
    Body::Syntax(|args, _| ExprKind::Coalesce(args).into()),
)
.repeating(&[Input::Any])
.doc("The first argument that is not NULL.", "coalesce(NULL, 8, 9)", "8");

static NVL: Function = Function::new(
    "nvl",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| ExprKind::Coalesce(args.to_vec()).into()),
)
.doc("The first argument, or the second if that is NULL.", "nvl(NULL, 'none')", "none");

static NVL2: Function = Function::new(
    "nvl2",
    &[Input::Any, Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| args[0].test_not_null().then_else(&args[1], &args[2])),
)
.doc("The second argument if the first is not NULL, and else the third.", "nvl2(0, 'set', 'unset')", "set");

pub(crate) static NULLIF: Function = Function::new(
    "nullif",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| {
        args[0].equals(&args[1]).then_else(&Expr::null(args[0].data_type().clone()), &args[0])
    }),
)
.doc("The first argument, or NULL if it equals the second.", "nullif('n/a', 'n/a')", "NULL");

static NULL_IF_ZERO: Function = Function::new(
    "nullifzero",
    &[Input::Any],
    decided_later,
    Body::Replaced(|args, dialect| NULLIF.call(vec![args[0].clone(), lit(0)], dialect)),
)
.doc("The argument, or NULL if it is zero.", "nullifzero(0.0)", "NULL");

static ZERO_IF_NULL: Function = Function::new(
    "zeroifnull",
    &[Input::Any],
    decided_later,
    Body::Replaced(|args, _| ExprKind::Coalesce(vec![args[0].clone(), lit(0)]).into()),
)
.doc("The argument, or zero if it is NULL.", "zeroifnull(double(NULL))", "0.0");

static GREATEST: Function = extreme("greatest", Body::Scalar(|call| pick(call, Ordering::Greater))).doc(
    "The greatest argument that is not NULL.",
    "greatest(4, NULL, 11)",
    "11",
);

static LEAST: Function = extreme("least", Body::Scalar(|call| pick(call, Ordering::Less))).doc(
    "The least argument that is not NULL.",
    "least(4, NULL, 11)",
    "4",
);

const fn extreme(name: &'static str, body: Body) -> Function {
    Function::new(name, &[Input::Orderable, Input::Orderable], |args| Expr::common_type(args), body)
        .repeating(&[Input::Orderable])
        .coerced_by(|args, dialect| {
            let widen =
                |widest, arg: &Expr| widening::wider_without_strings(&widest, arg.data_type(), dialect.ansi);
            cast_all(args.iter().try_fold(DataType::Null, widen), args, dialect)
        })
        .with_nulls(Nulls::Handle(|args, _| args.iter().all(Expr::is_nullable)))
}

fn pick(call: &Binding, wanted: Ordering) -> Bound {
    fn better<T>(best: T, next: T, next_wins: bool) -> T {
        if next_wins { next } else { best }
    }
    let of_two = match call.output {
        DataType::Float | DataType::Double => {
            with_float_type!(call.output, T => call.kernel::<(T, T), _>(move |(a, b)| {
                better(a, b, compare_doubles(widened_float(b), widened_float(a)) == wanted)
            }))
        }
        DataType::Decimal(_) => {
            call.kernel::<(i128, i128), _>(move |(a, b)| better(a, b, b.cmp(&a) == wanted))
        }
        DataType::String | DataType::Binary => call.text_kernel::<(Bytes, Bytes), _>(move |(a, b), out| {
            out.extend_from_slice(better(a, b, b.cmp(a) == wanted))
        }),
        whole if whole.is_integral() || whole.is_datetime() => {
            with_integer_type!(whole, T => call.kernel::<(T, T), _>(move |(a, b)| better(a, b, b.cmp(&a) == wanted)))
        }
        _ => call.kernel::<(Value, Value), _>(move |(a, b)| better(&a, &b, b.compare(&a) == wanted).clone()),
    };
    Ok(Arc::new(Knockout { of_two: of_two?, output: call.output.clone() }))
}

fn widened_float(value: impl Into<f64>) -> f64 {
    value.into()
}

/// Plays each argument against the best so far. A NULL loses without playing.
struct Knockout {
    of_two: Arc<dyn Kernel>,
    output: DataType,
}

impl Kernel for Knockout {
    fn call(&self, args: &[Value]) -> Result<Value> {
        let mut present = args.iter().filter(|arg| !arg.is_null()).cloned();
        let first = present.next().unwrap_or(Value::Null);
        present.try_fold(first, |best, next| self.of_two.call(&[best, next]))
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let or_else =
            |first: ArrayRef, second: &ArrayRef| match first.nulls().filter(|nulls| nulls.null_count() > 0) {
                Some(nulls) => choose(nulls.inner(), &first, second),
                None => Ok(first),
            };
        args[1..].iter().try_fold(rename_fields(&args[0], &self.output), |best, next| {
            let pair = [best, rename_fields(next, &self.output)];
            or_else(or_else(self.of_two.call_batch(&pair, rows)?, &pair[0])?, &pair[1])
        })
    }

    fn is_strict(&self) -> bool {
        false
    }

    fn can_fail(&self) -> bool {
        false
    }
}
