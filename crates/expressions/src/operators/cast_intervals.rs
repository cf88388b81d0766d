//! Casts between intervals and strings or exact numbers. A number counts the interval's smallest unit.

use arrow_buffer::i256;
use catalyst_types::DataType::{self, *};
use catalyst_types::{Decimal, DecimalType, IntervalField, IntervalRange};

use super::CastMode;
use super::cast_kernels::{Chosen, Conversion};
use crate::kernel::Text;
use crate::with_integer_type;

#[allow(clippy::useless_conversion, clippy::unnecessary_fallible_conversions)] // each is needed for some width
impl Conversion<'_> {
    /// These casts have no lenient form: only `try_cast` gives NULL for a value that does not convert.
    fn strict(&self) -> Self {
        Conversion { mode: if self.mode == CastMode::Legacy { CastMode::Ansi } else { self.mode }, ..*self }
    }

    pub(super) fn interval(&self, to: IntervalRange) -> Chosen {
        let (strict, unit) = (self.strict(), to.end.size());
        with_integer_type!(self.call.output, T => match self.from {
            String => strict.checked::<Text, _>(move |text| T::try_from(to.parse_literal(text)?).ok()),
            DataType::Decimal(from) => {
                let whole = DecimalType { precision: 38, scale: 0 };
                let down = Decimal::power_of_ten(from.scale);
                strict.checked::<i128, _>(move |count| {
                    let amount = i256::from_i128(count) * i256::from(unit);
                    T::try_from(whole.fit_quotient(amount, i256::from_i128(down))?).ok()
                })
            }
            _ => with_integer_type!(self.from, F => strict.checked::<F, _>(move |count| {
                T::try_from(i64::from(count).checked_mul(unit)?).ok()
            })),
        })
    }

    pub(super) fn count_units(&self, from: IntervalRange) -> Chosen {
        let (strict, unit) = (self.strict(), from.end.size());
        with_integer_type!(self.from, F => match *self.call.output {
            DataType::Decimal(to) => strict.checked::<F, _>(move |amount| {
                to.fit(match from.end {
                    IntervalField::Second => Decimal { unscaled: amount.into(), scale: 6 },
                    _ => Decimal { unscaled: (i64::from(amount) / unit).into(), scale: 0 },
                })
            }),
            _ => with_integer_type!(self.call.output, T => strict.checked::<F, _>(move |amount| {
                T::try_from(i64::from(amount) / unit).ok()
            })),
        })
    }
}

#[cfg(test)]
mod tests {
    use catalyst_types::IntervalField::*;
    use catalyst_types::{Dialect, Value};

    use super::*;
    use crate::{Expr, lit};

    /// Casts to each of `types` in turn, outside ANSI mode.
    fn cast(value: impl Into<Value>, types: &[DataType]) -> Result<Value, &'static str> {
        let legacy = Dialect { ansi: false, ..Dialect::default() };
        let cast = types.iter().fold(lit(value), |child: Expr, to| child.cast(to.clone(), legacy));
        cast.eval(&[]).map_err(|error| error.condition())
    }

    fn interval(start: IntervalField, end: IntervalField) -> DataType {
        IntervalRange { start, end }.data_type()
    }

    #[test]
    fn a_string_must_have_the_units_of_the_type() {
        assert_eq!(cast(" -1-2 ", &[interval(Year, Month)]), Ok(Value::YearMonthInterval(-14)));
        assert_eq!(cast("interval -'-2:03' hour to minute", &[interval(Hour, Minute), Int]), Ok(123.into()));
        for text in ["1-12", "1", "INTERVAL '1-2' MONTH", "999999999999-1"] {
            assert_eq!(cast(text, &[interval(Year, Month)]), Err("INVALID_INTERVAL_FORMAT"), "{text}");
        }
    }

    #[test]
    fn a_number_counts_the_smallest_unit() {
        let half = Decimal { unscaled: 15, scale: 1 };
        assert_eq!(cast(half, &[interval(Minute, Minute)]), Ok(Value::DayTimeInterval(90_000_000)));
        assert_eq!(cast(half, &[interval(Day, Second), Long]), Ok(1i64.into()));
        assert_eq!(
            cast(half, &[interval(Day, Second), DataType::Decimal(half.data_type())]),
            Ok(half.into())
        );
        assert_eq!(cast(1000, &[interval(Day, Day), Byte]), Err("CAST_OVERFLOW"));
        assert_eq!(cast(i32::MAX, &[interval(Year, Year)]), Err("CAST_OVERFLOW"));
    }
}
