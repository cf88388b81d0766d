//! `width_bucket`: which bar of a histogram a value falls in.

use catalyst_expressions::{Body, Expr, Function, Input, Nulls, with_integer_type};
use catalyst_types::{DataType, Result, bail};

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&WIDTH_BUCKET];

const POINT: Input = Input::OneOf(&[DOUBLE, Input::Interval]);

static WIDTH_BUCKET: Function = Function::new(
    "width_bucket",
    &[POINT, POINT, POINT, LONG],
    bucket_type,
    Body::Scalar(|call| match call.input(0) {
        DataType::Double => {
            call.kernel::<(f64, f64, f64, i64), _>(|(value, from, to, count)| bucket(value, from, to, count))
        }
        interval => {
            with_integer_type!(interval, T => call.kernel::<(T, T, T, i64), _>(|(value, from, to, count)| {
                bucket(value as f64, from as f64, to as f64, count)
            }))
        }
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.doc(
    "Which of n equal parts of a range holds a value, from 1. Before the range is 0, and after it n + 1.",
    "width_bucket(37, 0, 100, 10)",
    "4",
);

fn bucket_type(args: &[Expr]) -> Result<DataType> {
    let family = |arg: &Expr| std::mem::discriminant(arg.data_type());
    if args[1..3].iter().any(|end| family(end) != family(&args[0])) {
        bail!(
            "DATATYPE_MISMATCH.DATA_DIFF_TYPES",
            "The value and both ends of the range must be numbers, or intervals of one kind."
        );
    }
    Ok(DataType::Long)
}

/// The range may run downwards. It holds `from`, but not `to`.
fn bucket(value: f64, from: f64, to: f64, count: i64) -> Option<i64> {
    if !(1..i64::MAX).contains(&count) || value.is_nan() || from == to || !from.is_finite() || !to.is_finite()
    {
        return None;
    }
    let [value, from, to] = if from < to { [value, from, to] } else { [-value, -from, -to] };
    Some(if value < from {
        0
    } else if value >= to {
        count + 1
    } else {
        ((count as f64 * (value - from) / (to - from)) as i64).saturating_add(1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_of_the_range() {
        assert_eq!([-1.0, 0.0, 2.0, f64::INFINITY].map(|at| bucket(at, 0.0, 2.0, 2)), [0, 1, 3, 3].map(Some));
        assert_eq!([3.0, 2.0, 0.5, 0.0].map(|at| bucket(at, 2.0, 0.0, 2)), [0, 1, 2, 3].map(Some));
        assert_eq!(
            [bucket(1.0, 1.0, 1.0, 3), bucket(1.0, 0.0, 2.0, 0), bucket(f64::NAN, 0.0, 2.0, 2)],
            [None; 3]
        );
    }
}
