//! Counting in whole days and months.

use catalyst_expressions::{Binding, Body, Expr, Function, Input, with_integer_type};
use catalyst_types::time::CivilDate;
use catalyst_types::{DataType, Dialect};

use super::out_of_range;
use crate::coerce::{read_as, widened};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &DATE_ADD,
    &DATE_ADD.synonym("dateadd").shown_as(|call| named("date_add", call)),
    &DATE_SUB,
    &DATE_DIFF,
    &DATE_DIFF.synonym("date_diff"),
    &ADD_MONTHS,
];

const DAYS: Input = Input::OneOf(&[INT, Input::Exact(DataType::Short), Input::Exact(DataType::Byte)]);

pub(super) static DATE_ADD: Function =
    Function::new("date_add", &[DATE, DAYS], same_as_first, Body::Scalar(|call| move_by_days(call, 1)))
        .coerced_by(as_date_and_days)
        .doc("The date some days later.", "date_add(DATE'2024-02-28', 2)", "2024-03-01");

pub(super) static DATE_SUB: Function =
    Function::new("date_sub", &[DATE, DAYS], same_as_first, Body::Scalar(|call| move_by_days(call, -1)))
        .coerced_by(as_date_and_days)
        .doc("The date some days earlier.", "date_sub(DATE'2024-03-01', 1)", "2024-02-29");

/// A `BIGINT` or a fraction is refused rather than narrowed. Outside ANSI mode, so is a column of strings.
fn as_date_and_days(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let strictly = Dialect { ansi: true, ..dialect };
    let days = match dialect.ansi || args[1].is_foldable() {
        true => read_as(&DataType::Int, |_| false, &args[1], strictly),
        false => args[1].clone(),
    };
    vec![read_as(&DataType::Date, DataType::is_datetime, &args[0], dialect), days]
}

fn move_by_days(call: &Binding, direction: i64) -> Bound {
    with_integer_type!(call.input(1), T => call.kernel::<(i32, T), _>(move |(date, days)| {
        i32::try_from(i64::from(date) + direction * widened(days)).map_err(|_| out_of_range())
    }))
}

static DATE_DIFF: Function = Function::new(
    "datediff",
    &[DATE, DATE],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| call.kernel::<(i32, i32), _>(|(end, start)| end.wrapping_sub(start))),
)
.doc("The days from the second date to the first.", "datediff(DATE'2024-03-01', DATE'2024-02-01')", "29");

pub(super) static ADD_MONTHS: Function = Function::new(
    "add_months",
    &[DATE, INT],
    same_as_first,
    Body::Scalar(|call| {
        call.kernel::<(i32, i32), _>(|(date, months)| {
            CivilDate::from_days(date).add_months(months).ok_or_else(out_of_range)
        })
    }),
)
.doc(
    "The same day some months later, or that month's last.",
    "add_months(DATE'2024-01-31', 1)",
    "2024-02-29",
);
