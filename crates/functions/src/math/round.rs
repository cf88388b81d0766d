//! `round`, `bround`, `floor` and `ceil`. The second argument is how many fraction digits to keep. If it is
//! negative, that many whole digits become zeros.

use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, Shown, lit, with_integer_type};
use catalyst_types::{DataType, Decimal, DecimalType, Dialect, Error, Result, Value, bail};

use crate::coerce::read_as;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ROUND, &BROUND, &FLOOR, &CEIL, &CEIL.synonym("ceiling")];

static ROUND: Function = nearest("round", Body::Scalar(|call| bind(call, Rounding::HalfUp))).doc(
    "The nearest number with so many fraction digits. Halves go away from zero.",
    "round(2.345, 2)",
    "2.35",
);

static BROUND: Function = nearest("bround", Body::Scalar(|call| bind(call, Rounding::HalfEven))).doc(
    "Like `round`, but halves go to the even neighbour.",
    "bround(2.345, 2)",
    "2.34",
);

static FLOOR: Function = directed("floor", Body::Scalar(|call| bind(call, Rounding::Floor))).doc(
    "Rounds down, to a whole number or to so many fraction digits.",
    "floor(-2.1)",
    "-3",
);

static CEIL: Function = directed("ceil", Body::Scalar(|call| bind(call, Rounding::Ceiling))).doc(
    "Rounds up, to a whole number or to so many fraction digits.",
    "ceil(2.341, 2)",
    "2.35",
);

const fn nearest(name: &'static str, body: Body) -> Function {
    Function::new(name, &[Input::Numeric, INT], rounded_type, body)
        .optional_after(1, &[|| lit(0)])
        // It does give NULL for NULL, but Spark's optimizer makes no use of that.
        .with_nulls(Nulls::Handle(|_, _| true))
}

const fn directed(name: &'static str, body: Body) -> Function {
    fn show(call: &Shown) -> String {
        if call.args.len() == 1 && call.name != "ceiling" { in_capitals(call) } else { call.plain() }
    }
    Function::new(name, &[Input::Numeric, Input::Any], directed_type, body)
        .optional_after(1, &[])
        .coerced_by(for_directed)
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(show)
}

fn digits_kept(args: &[Expr]) -> Result<i64> {
    args.get(1).map_or(Ok(0), |digits| Ok(constant("scale", digits)?.as_integer().unwrap_or(0)))
}

/// A decimal gets one more whole digit, since 9.9 may become 10.
fn rounded_type(args: &[Expr]) -> Result<DataType> {
    let digits = digits_kept(args)?;
    let DataType::Decimal(of) = args[0].data_type() else { return same_as_first(args) };
    let scale = digits.clamp(0, of.scale.into()) as u8;
    let whole = of.whole_digits().max((-digits).clamp(0, 38) as u8) + 1;
    Ok(DataType::Decimal(DecimalType::bounded(whole + scale, scale)))
}

fn directed_type(args: &[Expr]) -> Result<DataType> {
    let is_known = |digits: &Expr| digits.is_foldable() && matches!(digits.eval(&[]), Ok(Value::Int(_)));
    if !args.get(1).is_none_or(is_known) {
        bail!("NON_FOLDABLE_ARGUMENT", "The scale must be a constant INT that is not NULL.");
    }
    match (args[0].data_type(), args.len()) {
        (DataType::Double | DataType::Long, 1) => Ok(DataType::Long),
        (DataType::Decimal(DecimalType { scale: 0, .. }), 1) => same_as_first(args),
        _ => Input::Decimal.check(0, &args[0]).and_then(|()| rounded_type(args)),
    }
}

/// With a number of digits, `floor` and `ceil` work on decimals. Without one, they work on doubles.
fn for_directed(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let [number, digits] = args else {
        return vec![read_as(&DataType::Double, DataType::is_numeric, &args[0], dialect)];
    };
    let decimal =
        DataType::Decimal(DecimalType::holding(number.data_type()).unwrap_or(DecimalType::SYSTEM_DEFAULT));
    vec![read_as(&decimal, DataType::is_numeric, number, dialect), digits.clone()]
}

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    HalfUp,
    HalfEven,
    Floor,
    Ceiling,
}

impl Rounding {
    /// `value / 10^dropped`, as a whole number.
    #[inline]
    fn drop_digits(self, value: i128, dropped: i64) -> i128 {
        let (kept, rest, half) = match dropped {
            ..=0 => return value,
            1..=38 => {
                let unit = Decimal::power_of_ten(dropped as u8);
                (value / unit, value % unit, unit / 2)
            }
            _ => (0, value, i128::MAX),
        };
        let goes_away_from_zero = match self {
            Rounding::HalfUp => rest.abs() >= half,
            Rounding::HalfEven => rest.abs() > half || (rest.abs() == half && kept % 2 != 0),
            Rounding::Floor => rest < 0,
            Rounding::Ceiling => rest > 0,
        };
        kept + if goes_away_from_zero { rest.signum() } else { 0 }
    }

    /// Rounds `unscaled / 10^scale`, and gives it with `digits` fraction digits at most. `None` on overflow.
    #[inline]
    fn exactly(self, unscaled: i128, scale: u8, digits: i64) -> Option<i128> {
        match self.drop_digits(unscaled, i64::from(scale) - digits) {
            kept if kept == 0 || digits >= 0 => Some(kept),
            kept => kept.checked_mul(10i128.checked_pow(u32::try_from(-digits).ok()?)?),
        }
    }

    /// Rounds a double as it is printed: 0.285 gives 0.29, although the double itself is a little below
    /// 0.285.
    fn as_printed(self, value: f64, digits: i64) -> f64 {
        if !value.is_finite() {
            return value;
        }
        // Away from a tie, the small error of scaling cannot change which neighbour is nearest.
        if (0..=22).contains(&digits) {
            let unit = Decimal::power_of_ten(digits as u8) as f64;
            let scaled = value * unit;
            if scaled.abs() < 1e12 && (scaled.fract().abs() - 0.5).abs() > 1e-3 {
                return scaled.round() / unit + 0.0;
            }
        }
        let text = format!("{value:e}");
        let (mantissa, exponent) = text.split_once('e').expect("the format has an exponent");
        let shown = Decimal::parse_exact(mantissa).expect("a double has at most 17 digits");
        let dropped =
            i64::from(shown.scale) - exponent.parse::<i64>().expect("an exponent is a number") - digits;
        if dropped <= 0 {
            return value + 0.0;
        }
        format!("{}e{}", self.drop_digits(shown.unscaled, dropped), -digits).parse().expect("it is a number")
    }
}

fn bind(call: &Binding, rounding: Rounding) -> Bound {
    let (digits, ansi) = (digits_kept(call.args)?, call.dialect.ansi);
    let overflow = || Error::new("ARITHMETIC_OVERFLOW", "The rounded number does not fit its type.");
    match (call.input(0), call.output) {
        (&DataType::Decimal(from), &DataType::Decimal(to)) => call.kernel::<i128, _>(move |unscaled| {
            match rounding.exactly(unscaled, from.scale, digits).and_then(|rounded| to.check(rounded)) {
                Some(rounded) => Ok(rounded),
                None => bail!(
                    "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION",
                    "The rounded decimal has too many digits."
                ),
            }
        }),
        (DataType::Double, DataType::Long) => call.kernel::<f64, _>(move |value| {
            if ansi && (value >= -(i64::MIN as f64) || value < i64::MIN as f64) {
                return Err(overflow());
            }
            // Cutting off the fraction is one instruction on every processor, and `floor` is not.
            let cut = value as i64;
            Ok(match rounding {
                Rounding::Floor => cut.saturating_sub(i64::from(cut as f64 > value)),
                _ => cut.saturating_add(i64::from((cut as f64) < value)),
            })
        }),
        (DataType::Double, _) => call.kernel::<f64, _>(move |value| rounding.as_printed(value, digits)),
        (DataType::Float, _) => {
            call.kernel::<f32, _>(move |value| rounding.as_printed(value.into(), digits) as f32)
        }
        (whole, _) => with_integer_type!(whole, T => call.kernel::<T, _>(move |value| {
            let rounded = rounding.exactly(value.into(), 0, digits).ok_or_else(overflow)?;
            if ansi { T::try_from(rounded).map_err(|_| overflow()) } else { Ok(rounded as T) }
        })),
    }
}
