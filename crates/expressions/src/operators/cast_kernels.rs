//! The conversions behind `CAST`, grouped by the type that they give.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::i256;
use catalyst_types::DataType::{self, *};
use catalyst_types::columnar::rename_fields;
use catalyst_types::text::{self, Style};
use catalyst_types::time::{self, MICROS_PER_DAY, MICROS_PER_SECOND, split_day};
use catalyst_types::{Decimal, DecimalType, Dialect, Error, Result, TimeZone, Value};

use super::cast_failure::NullIsError;
use super::{Cast, CastMode};
use crate::kernel::{Arguments, Binding, Bytes, Kernel, Native, Selection, Text};
use crate::{Expr, ExprKind, with_float_type, with_integer_type};

pub(super) type Chosen = Result<Arc<dyn Kernel>>;

impl Cast {
    pub(super) fn kernel(&self) -> Chosen {
        let dialect = Dialect { ansi: self.mode != CastMode::Legacy, zone: self.zone, ..Dialect::default() };
        let call = Binding { args: std::slice::from_ref(&self.child), output: &self.to, dialect };
        let (from, zone) = (self.child.data_type(), self.zone);
        let conversion = Conversion { call: &call, from, mode: self.mode, zone };
        match (from, &self.to) {
            (from, to) if from.same_structure(to) => Ok(Arc::new(Relabel(to.clone()))),
            (Null, _) => call.kernel::<Value, _>(|_| Value::Null),
            (_, String) => conversion.string(),
            (String, Binary) => call.text_kernel::<Bytes, _>(|bytes, out| out.extend_from_slice(bytes)),
            // Spark lets this cast give NULL even in ANSI mode.
            (String, CalendarInterval) => call
                .kernel::<Text, _>(|text| time::CalendarInterval::parse(text).map(Value::CalendarInterval)),
            (_, Binary) => {
                with_integer_type!(from, T => call.text_kernel::<T, _>(|value, out| out.extend(value.to_be_bytes())))
            }
            (YearMonthInterval(_), YearMonthInterval(to)) | (DayTimeInterval(_), DayTimeInterval(to)) => {
                let unit = to.end.size();
                with_integer_type!(from, T => call.kernel::<T, _>(move |amount| amount - amount % unit as T))
            }
            (_, YearMonthInterval(to) | DayTimeInterval(to)) => conversion.interval(*to),
            (YearMonthInterval(from) | DayTimeInterval(from), _) => conversion.count_units(*from),
            (Date, to) if !to.is_datetime() => call.kernel::<i32, _>(|_| Value::Null),
            (_, Boolean) => conversion.boolean(),
            (_, Byte | Short | Int | Long) => conversion.integer(),
            (_, Float | Double) => conversion.float(),
            (_, DataType::Decimal(to)) => conversion.decimal(*to),
            (_, Date | Timestamp | TimestampNtz) => conversion.datetime(),
            _ => self.nested(&call),
        }
    }

    /// Casts each part of an array, a map or a struct.
    fn nested(&self, call: &Binding) -> Chosen {
        let part = |from: &DataType, to: &DataType| {
            let child =
                ExprKind::BoundReference { ordinal: 0, data_type: from.clone(), nullable: true }.into();
            let cast = Expr::from(ExprKind::Cast(Cast { child, to: to.clone(), ..*self }));
            move |value: &Value| cast.eval(std::slice::from_ref(value))
        };
        let parts: Vec<_> = match (self.child.data_type(), &self.to) {
            (Array(from), Array(to)) => vec![part(&from.element, &to.element)],
            (Map(from), Map(to)) => vec![part(&from.key, &to.key), part(&from.value, &to.value)],
            (Struct(from), Struct(to)) => {
                from.iter().zip(to.iter()).map(|(from, to)| part(&from.data_type, &to.data_type)).collect()
            }
            (from, to) => return Err(Error::internal(format!("There is no cast from {from} to {to}."))),
        };
        call.kernel::<Value, _>(move |value| -> Result<Value> {
            Ok(match value {
                Value::Array(items) => Value::Array(items.iter().map(&parts[0]).collect::<Result<_>>()?),
                Value::Struct(fields) => Value::Struct(
                    fields.iter().zip(&parts).map(|(field, cast)| cast(field)).collect::<Result<_>>()?,
                ),
                Value::Map(entries) => {
                    let entries = entries.iter().map(|(key, value)| Ok((parts[0](key)?, parts[1](value)?)));
                    let entries: Arc<[(Value, Value)]> = entries.collect::<Result<_>>()?;
                    if entries.iter().any(|(key, _)| key.is_null()) {
                        Value::Null
                    } else {
                        Value::Map(entries)
                    }
                }
                other => other,
            })
        })
    }
}

/// A cast that changes no value: at most the names of fields, and where NULLs are allowed.
struct Relabel(DataType);

impl Kernel for Relabel {
    fn call(&self, args: &[Value]) -> Result<Value> {
        Ok(args[0].clone())
    }

    fn call_batch(&self, args: &[ArrayRef], _: &Selection) -> Result<ArrayRef> {
        Ok(rename_fields(&args[0], &self.0))
    }

    fn can_fail(&self) -> bool {
        false
    }
}

pub(super) struct Conversion<'a> {
    pub call: &'a Binding<'a>,
    pub from: &'a DataType,
    pub mode: CastMode,
    pub zone: TimeZone,
}

impl Conversion<'_> {
    /// A kernel for a conversion that gives `None` for a value that does not convert. The mode decides what
    /// becomes of such a value.
    pub fn checked<A: Arguments, T: Native>(
        &self,
        convert: impl Fn(A::Values<'_>) -> Option<T> + Send + Sync + 'static,
    ) -> Chosen {
        let lenient = self.call.kernel::<A, _>(convert)?;
        if matches!(self.mode, CastMode::Legacy | CastMode::Try) {
            return Ok(lenient);
        }
        let (from, to) = (self.from.clone(), self.call.output.clone());
        Ok(Arc::new(NullIsError { lenient, from, to, mode: self.mode, zone: self.zone }))
    }

    /// Reads a decimal argument at its scale.
    fn decimal_reader(&self) -> impl Fn(i128) -> Decimal + Copy + use<> {
        let scale = DecimalType::holding(self.from).map_or(0, |decimal| decimal.scale);
        move |unscaled| Decimal { unscaled, scale }
    }

    fn string(&self) -> Chosen {
        let (call, from, zone) = (self.call, self.from.clone(), self.zone);
        let style = if self.mode == CastMode::Legacy { Style::LegacyCast } else { Style::Cast };
        let decimal = self.decimal_reader();
        match self.from {
            Byte | Short | Int | Long => {
                with_integer_type!(from, T => call.text_kernel::<T, _>(|value, out| text::write_integer(out, value)))
            }
            Double => call.text_kernel::<f64, _>(|value, out| text::write_double(out, value)),
            Date => call.text_kernel::<i32, _>(|days, out| text::write_date(out, days)),
            Timestamp => call.text_kernel::<i64, _>(move |instant, out| {
                text::write_timestamp(out, zone.to_local(instant))
            }),
            DataType::Decimal(_) => call.text_kernel::<i128, _>(move |value, out| match style {
                Style::LegacyCast => text::write_short_decimal(out, decimal(value)),
                _ => text::write_decimal(out, decimal(value)),
            }),
            _ => call.text_kernel::<Value, _>(move |value, out| {
                text::write_value(out, &value, &from, style, zone)
            }),
        }
    }

    fn boolean(&self) -> Chosen {
        match self.from {
            String => self.checked::<Text, _>(text::parse_boolean),
            DataType::Decimal(_) => self.call.kernel::<i128, _>(|value| value != 0),
            Float | Double => {
                with_float_type!(self.from, T => self.call.kernel::<T, _>(|value| value != 0.0))
            }
            _ => with_integer_type!(self.from, T => self.call.kernel::<T, _>(|value| value != 0)),
        }
    }

    fn integer(&self) -> Chosen {
        let (wraps, decimal) = (self.mode == CastMode::Legacy, self.decimal_reader());
        with_integer_type!(self.call.output, T => {
            let narrow = move |whole: i128| if wraps { Some(whole as T) } else { T::try_from(whole).ok() };
            match self.from {
                Boolean => self.call.kernel::<bool, _>(T::from),
                String => self.checked::<Text, _>(move |text| {
                    text.parse::<T>().ok().or_else(|| whole_part(text::trim(text), wraps)?.parse().ok())
                }),
                DataType::Decimal(_) => self.checked::<i128, _>(move |value| narrow(decimal(value).truncated())),
                Timestamp => self.checked::<i64, _>(|micros| T::try_from(i128::from(micros.div_euclid(MICROS_PER_SECOND))).ok()),
                Float | Double => with_float_type!(self.from, F => self.checked::<F, _>(move |value| match T::BITS {
                    // Java clamps a float to the range of a long or an int, and only then wraps.
                    64 if wraps || value == i64::MAX as F => Some(value as i64 as T),
                    _ if wraps => Some(value as i32 as T),
                    _ => narrow((value as i64).into()).filter(|_| (i64::MIN as F..i64::MAX as F).contains(&value)),
                })),
                _ if wraps || Cast::is_lossless(self.from, self.call.output) => {
                    with_integer_type!(self.from, F => self.call.kernel::<F, _>(|value| i128::from(value) as T))
                }
                _ => with_integer_type!(self.from, F => self.checked::<F, _>(|value| T::try_from(i128::from(value)).ok())),
            }
        })
    }

    #[allow(clippy::unnecessary_cast)] // each cast is needed for one of the two float types
    fn float(&self) -> Chosen {
        let (call, decimal) = (self.call, self.decimal_reader());
        with_float_type!(call.output, T => match self.from {
            String if *call.output == Float => self.checked::<Text, _>(text::parse_float),
            String => self.checked::<Text, _>(text::parse_double),
            Boolean => call.kernel::<bool, _>(T::from),
            DataType::Decimal(_) if *call.output == Float => call.kernel::<i128, _>(move |value| decimal(value).to_f32()),
            DataType::Decimal(_) => call.kernel::<i128, _>(move |value| decimal(value).to_f64()),
            Timestamp => call.kernel::<i64, _>(|micros| (micros as f64 / 1e6) as T),
            Float | Double => with_float_type!(self.from, F => call.kernel::<F, _>(|value| value as T)),
            _ => with_integer_type!(self.from, F => call.kernel::<F, _>(|value| value as T)),
        })
    }

    fn decimal(&self, to: DecimalType) -> Chosen {
        let decimal = self.decimal_reader();
        let has_room = self.from.is_numeric() && Cast::is_lossless(self.from, self.call.output);
        let unit = Decimal::power_of_ten(to.scale.saturating_sub(decimal(0).scale));
        match self.from {
            DataType::Decimal(_) if has_room => {
                self.call.kernel::<i128, _>(move |value| value.wrapping_mul(unit))
            }
            _ if has_room => {
                with_integer_type!(self.from, F => self.call.kernel::<F, _>(move |value| i128::from(value).wrapping_mul(unit)))
            }
            String => self.checked::<Text, _>(move |text| to.parse(text::trim(text))?),
            Boolean => self.checked::<bool, _>(move |value| to.fit(decimal(value.into()))),
            DataType::Decimal(_) => self.checked::<i128, _>(move |value| to.fit(decimal(value))),
            Timestamp => {
                self.checked::<i64, _>(move |micros| to.fit(Decimal { unscaled: micros.into(), scale: 6 }))
            }
            Float => self.checked::<f32, _>(move |value| to.fit_double(value.into())),
            Double => self.checked::<f64, _>(move |value| to.fit_double(value)),
            _ => {
                with_integer_type!(self.from, F => self.checked::<F, _>(move |value| to.fit(decimal(value.into()))))
            }
        }
    }

    #[allow(clippy::useless_conversion)] // each conversion is needed for the narrower types
    fn datetime(&self) -> Chosen {
        let call = self.call;
        let zone = self.zone;
        let clamps = self.mode == CastMode::Legacy;
        let midnight = |days: i32| i64::from(days).checked_mul(MICROS_PER_DAY);
        // Plans count on these casts never giving NULL, so an overflow is an error in every mode.
        let strict = Conversion { mode: CastMode::Ansi, ..*self };
        match (self.from, call.output) {
            (String, Date) => self.checked::<Text, _>(time::parse_date),
            (String, Timestamp) => self.checked::<Text, _>(move |text| time::parse_instant(text, zone)),
            (String, _) => self.checked::<Text, _>(|text| Some(time::parse_timestamp(text)?.local)),
            (Date, Timestamp) => strict.checked::<i32, _>(move |days| zone.start_of_day(days)),
            (Date, _) => strict.checked::<i32, _>(midnight),
            (Timestamp, Date) => call.kernel::<i64, _>(move |instant| split_day(zone.to_local(instant)).0),
            (Timestamp, _) => call.kernel::<i64, _>(move |instant| zone.to_local(instant)),
            (TimestampNtz, Date) => call.kernel::<i64, _>(|local| split_day(local).0),
            (TimestampNtz, _) => strict.checked::<i64, _>(move |local| zone.to_instant(local)),
            // A number is seconds since 1970.
            (Boolean, _) => call.kernel::<bool, _>(i64::from),
            (DataType::Decimal(from), _) => {
                let unit = i256::from_i128(Decimal::power_of_ten(from.scale));
                call.kernel::<i128, _>(move |value| {
                    (i256::from_i128(value) * i256::from(MICROS_PER_SECOND) / unit).as_i128() as i64
                })
            }
            (Float | Double, _) => with_float_type!(self.from, F => self.checked::<F, _>(move |seconds| {
                let micros = f64::from(seconds) * 1e6;
                (seconds.is_finite() && (clamps || micros.abs() <= i64::MAX as f64)).then_some(micros as i64)
            })),
            _ => {
                with_integer_type!(self.from, F => call.kernel::<F, _>(|seconds| i64::from(seconds).saturating_mul(MICROS_PER_SECOND)))
            }
        }
    }
}

/// Outside ANSI mode, `'1.9'` converts to 1.
fn whole_part(text: &str, allow_fraction: bool) -> Option<&str> {
    match text.split_once('.') {
        Some((whole, fraction)) if allow_fraction => {
            let whole = if matches!(whole, "" | "+" | "-") { "0" } else { whole };
            fraction.bytes().all(|byte| byte.is_ascii_digit()).then_some(whole)
        }
        _ => Some(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lit;

    /// The result in legacy, ANSI and try mode.
    fn cast(value: impl Into<Value>, to: DataType) -> [std::string::String; 3] {
        let child = lit(value);
        [CastMode::Legacy, CastMode::Ansi, CastMode::Try].map(|mode| {
            let cast =
                Cast { child: child.clone(), to: to.clone(), mode, zone: TimeZone::UTC, written: true };
            match Expr::from(ExprKind::Cast(cast)).eval(&[]) {
                Ok(value) => text::value_text(&value, &to, Style::Cast, TimeZone::UTC),
                Err(error) => error.condition().into(),
            }
        })
    }

    #[test]
    fn the_mode_decides_what_becomes_of_a_bad_value() {
        assert_eq!(cast(300, Byte), ["44", "CAST_OVERFLOW", "NULL"]);
        assert_eq!(cast(1e10, Int), ["2147483647", "CAST_OVERFLOW", "NULL"]);
        assert_eq!(cast(" 1.9 ", Int), ["1", "CAST_INVALID_INPUT", "NULL"]);
        assert_eq!(cast("2024-02-30", Date), ["NULL", "CAST_INVALID_INPUT", "NULL"]);
        let money = DataType::Decimal(DecimalType { precision: 4, scale: 2 });
        assert_eq!(cast(1.005, money.clone()), ["1.01"; 3]);
        assert_eq!(cast("1e40", money.clone()), ["NULL", "NUMERIC_OUT_OF_SUPPORTED_RANGE", "NULL"]);
        assert_eq!(cast(Decimal { unscaled: 1, scale: 8 }, String), ["1E-8", "0.00000001", "0.00000001"]);
        assert_eq!(cast("100", money), ["NULL", "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "NULL"]);
    }

    #[test]
    fn nested_values_are_cast_part_by_part() {
        let strings = Value::Array(["1".into(), "x".into()].into());
        assert_eq!(
            cast(strings, DataType::array(Int, true)),
            ["[1, null]", "CAST_INVALID_INPUT", "[1, null]"]
        );
    }
}
