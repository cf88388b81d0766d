//! A typed column that is being filled from text.

use std::borrow::Cow;
use std::iter::repeat_n;
use std::sync::Arc;

use arrow_array::builder::*;
use arrow_array::{ArrayRef, BooleanArray, NullArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use catalyst_types::columnar::{arrow_type, list_array, map_array, struct_array};
use catalyst_types::time::CalendarInterval;
use catalyst_types::{DataType, DecimalType, IntervalRange};

/// How a format spells scalars. Each method gives `None` for text that is no such value.
pub trait Scalars {
    /// Whether digits, with a minus, a point or the dashes of a date, mean what they usually do in this type.
    fn has_plain(&self, _: &DataType) -> bool {
        true
    }
    /// A `BOOLEAN`.
    fn boolean(&self, text: &str) -> Option<bool>;
    /// An integer of any width. The caller checks that it fits its column.
    fn integer(&self, text: &str) -> Option<i64>;
    /// A `FLOAT`.
    fn float(&self, text: &str) -> Option<f32>;
    /// A `DOUBLE`.
    fn double(&self, text: &str) -> Option<f64>;
    /// The unscaled value, at the scale of `decimal`.
    fn decimal(&self, text: &str, decimal: DecimalType) -> Option<i128>;
    /// The bytes, borrowed if the text needs no decoding.
    fn binary<'a>(&self, text: &'a str) -> Option<Cow<'a, [u8]>>;
    /// Days since 1970-01-01.
    fn date(&self, text: &str) -> Option<i32>;
    /// Microseconds since 1970-01-01 00:00:00 UTC.
    fn timestamp(&self, text: &str) -> Option<i64>;
    /// Microseconds since 1970-01-01 00:00:00 on the same wall clock.
    fn timestamp_ntz(&self, text: &str) -> Option<i64>;
    /// Months or microseconds, as `range` says.
    fn interval(&self, text: &str, range: IntervalRange) -> Option<i64>;
}

/// A column of any type, which grows by one value at a time.
pub struct Builder {
    /// What each value is read as.
    pub data_type: DataType,
    /// An array's elements, a map's keys and values, or a struct's fields. Fill them, then call `close`.
    pub children: Vec<Builder>,
    values: Values,
    length: usize,
    has_discarded: bool,
}

enum Values {
    Null,
    Boolean(BooleanBuilder),
    Byte(Int8Builder),
    Short(Int16Builder),
    Int(Int32Builder),
    Long(Int64Builder),
    Float(Float32Builder),
    Double(Float64Builder),
    Decimal(Decimal128Builder, DecimalType),
    String(StringViewBuilder),
    Binary(BinaryViewBuilder),
    Date(Date32Builder),
    Timestamp(TimestampMicrosecondBuilder),
    TimestampNtz(TimestampMicrosecondBuilder),
    Months(IntervalYearMonthBuilder, IntervalRange),
    Micros(DurationMicrosecondBuilder, IntervalRange),
    Calendar(IntervalMonthDayNanoBuilder),
    /// Where each row's items end in the first child, after a leading 0.
    Nested(NullBufferBuilder, Vec<i32>),
}

/// Runs the same code on whichever Arrow builder a scalar column has.
macro_rules! on_scalar {
    ($values:expr, $builder:ident => $scalar:expr, $($other:tt)+) => {
        on_scalar!(@ $values, $builder, $scalar, [
            Boolean Byte Short Int Long Float Double Decimal String Binary
            Date Timestamp TimestampNtz Months Micros Calendar
        ], $($other)+)
    };
    (@ $values:expr, $builder:ident, $scalar:expr, [$($variant:ident)+], $($other:tt)+) => {
        match $values { $(Values::$variant($builder, ..) => $scalar,)+ $($other)+ }
    };
}

impl Builder {
    /// An empty column, with room for `rows` values.
    pub fn new(data_type: &DataType, rows: usize) -> Builder {
        let child = |data_type| Builder::new(data_type, rows);
        let children = match data_type {
            DataType::Array(array) => vec![child(&array.element)],
            DataType::Map(map) => vec![child(&map.key), child(&map.value)],
            DataType::Struct(fields) => fields.iter().map(|field| child(&field.data_type)).collect(),
            _ => Vec::new(),
        };
        let arrow = || arrow_type(data_type);
        let values = match *data_type {
            DataType::Null => Values::Null,
            DataType::Boolean => Values::Boolean(BooleanBuilder::with_capacity(rows)),
            DataType::Byte => Values::Byte(PrimitiveBuilder::with_capacity(rows)),
            DataType::Short => Values::Short(PrimitiveBuilder::with_capacity(rows)),
            DataType::Int => Values::Int(PrimitiveBuilder::with_capacity(rows)),
            DataType::Long => Values::Long(PrimitiveBuilder::with_capacity(rows)),
            DataType::Float => Values::Float(PrimitiveBuilder::with_capacity(rows)),
            DataType::Double => Values::Double(PrimitiveBuilder::with_capacity(rows)),
            DataType::Decimal(decimal) => {
                Values::Decimal(PrimitiveBuilder::with_capacity(rows).with_data_type(arrow()), decimal)
            }
            DataType::String => Values::String(StringViewBuilder::with_capacity(rows)),
            DataType::Binary => Values::Binary(BinaryViewBuilder::with_capacity(rows)),
            DataType::Date => Values::Date(PrimitiveBuilder::with_capacity(rows)),
            DataType::Timestamp => {
                Values::Timestamp(PrimitiveBuilder::with_capacity(rows).with_data_type(arrow()))
            }
            DataType::TimestampNtz => Values::TimestampNtz(PrimitiveBuilder::with_capacity(rows)),
            DataType::YearMonthInterval(range) => {
                Values::Months(PrimitiveBuilder::with_capacity(rows), range)
            }
            DataType::DayTimeInterval(range) => Values::Micros(PrimitiveBuilder::with_capacity(rows), range),
            DataType::CalendarInterval => Values::Calendar(PrimitiveBuilder::with_capacity(rows)),
            DataType::Array(_) | DataType::Map(_) | DataType::Struct(_) => {
                Values::Nested(NullBufferBuilder::new(0), vec![0])
            }
        };
        Builder { data_type: data_type.clone(), children, values, length: 0, has_discarded: false }
    }

    /// How many values it has.
    pub(crate) fn length(&self) -> usize {
        self.length
    }

    /// Adds the scalar that `text` spells. If it spells none of this type, nothing is added.
    #[inline]
    pub fn try_push(&mut self, text: &str, scalars: &impl Scalars) -> Option<()> {
        match &mut self.values {
            Values::Boolean(values) => values.append_value(scalars.boolean(text)?),
            Values::Byte(values) => values.append_value(scalars.integer(text)?.try_into().ok()?),
            Values::Short(values) => values.append_value(scalars.integer(text)?.try_into().ok()?),
            Values::Int(values) => values.append_value(scalars.integer(text)?.try_into().ok()?),
            Values::Long(values) => values.append_value(scalars.integer(text)?),
            Values::Float(values) => values.append_value(scalars.float(text)?),
            Values::Double(values) => values.append_value(scalars.double(text)?),
            Values::Decimal(values, decimal) => {
                let exact =
                    scalars.has_plain(&self.data_type).then(|| exact_decimal(text, *decimal)).flatten();
                values.append_value(exact.or_else(|| scalars.decimal(text, *decimal))?)
            }
            Values::String(values) => values.try_append_value(text).ok()?,
            Values::Binary(values) => values.try_append_value(scalars.binary(text)?).ok()?,
            Values::Date(values) => values.append_value(scalars.date(text)?),
            Values::Timestamp(values) => values.append_value(scalars.timestamp(text)?),
            Values::TimestampNtz(values) => values.append_value(scalars.timestamp_ntz(text)?),
            Values::Months(values, range) => {
                values.append_value(scalars.interval(text, *range)?.try_into().ok()?)
            }
            Values::Micros(values, range) => values.append_value(scalars.interval(text, *range)?),
            Values::Calendar(values) => {
                let CalendarInterval { months, days, micros } = CalendarInterval::parse(text)?;
                values.append_value(arrow_buffer::IntervalMonthDayNano::new(months, days, micros))
            }
            Values::Null | Values::Nested(..) => return None,
        }
        self.length += 1;
        Some(())
    }

    /// Adds text as it is to a column of strings or of binary, and NULL to any other.
    pub fn push_bytes(&mut self, bytes: &[u8]) {
        match &mut self.values {
            Values::String(values) => values.append_value(String::from_utf8_lossy(bytes)),
            Values::Binary(values) => values.append_value(bytes),
            _ => return self.push_null(),
        }
        self.length += 1;
    }

    /// Adds text to a column of strings, and NULL to any other.
    pub fn push_string(&mut self, text: &str) {
        let Values::String(values) = &mut self.values else { return self.push_null() };
        values.append_value(text);
        self.length += 1;
    }

    /// Adds an integer, or the days, months or microseconds of a date, a time or an interval. Like the three below,
    /// it adds nothing to a column that cannot hold that.
    #[inline]
    pub fn push_integer(&mut self, value: i64) -> Option<()> {
        match &mut self.values {
            Values::Int(values) => values.append_value(value.try_into().ok()?),
            Values::Long(values) => values.append_value(value),
            Values::Date(values) => values.append_value(value.try_into().ok()?),
            Values::Timestamp(values) | Values::TimestampNtz(values) => values.append_value(value),
            Values::Months(values, _) => values.append_value(value.try_into().ok()?),
            Values::Micros(values, _) => values.append_value(value),
            _ => return None,
        }
        self.length += 1;
        Some(())
    }

    /// Adds a `FLOAT` or a `DOUBLE`.
    #[inline]
    pub fn push_double(&mut self, value: f64) -> Option<()> {
        match &mut self.values {
            Values::Float(values) => values.append_value(value as f32),
            Values::Double(values) => values.append_value(value),
            _ => return None,
        }
        self.length += 1;
        Some(())
    }

    /// Adds a decimal that has the column's scale.
    #[inline]
    pub fn push_decimal(&mut self, unscaled: i128) -> Option<()> {
        let Values::Decimal(values, decimal) = &mut self.values else { return None };
        values.append_value(decimal.check(unscaled)?);
        self.length += 1;
        Some(())
    }

    /// Adds a `BOOLEAN`.
    #[inline]
    pub fn push_boolean(&mut self, value: bool) -> Option<()> {
        let Values::Boolean(values) = &mut self.values else { return None };
        values.append_value(value);
        self.length += 1;
        Some(())
    }

    /// Adds NULL.
    pub fn push_null(&mut self) {
        if let DataType::Struct(_) = self.data_type {
            self.children.iter_mut().for_each(Builder::push_null);
        }
        on_scalar!(&mut self.values, values => values.append_null(), _ => {});
        self.end_row(false);
    }

    /// Adds the nested value whose parts were just added to the children.
    pub fn close(&mut self) {
        self.end_row(true);
    }

    /// Adds NULL in place of the array or the map whose items were just added to the children.
    pub(crate) fn discard(&mut self) {
        self.has_discarded = true;
        self.end_row(false);
    }

    fn end_row(&mut self, valid: bool) {
        if let Values::Nested(nulls, ends) = &mut self.values {
            nulls.append(valid);
            ends.push(self.children.first().map_or(0, |child| child.length as i32));
        }
        self.length += 1;
    }

    /// The values that were added.
    pub fn finish(self) -> ArrayRef {
        let (mut nulls, ends) = on_scalar!(self.values, values => return Arc::new({ values }.finish()),
            Values::Null => return Arc::new(NullArray::new(self.length)),
            Values::Nested(nulls, ends) => (nulls, ends),
        );
        let (nulls, mut offsets) = (nulls.finish(), OffsetBuffer::new(ends.into()));
        let mut children: Vec<_> = self.children.into_iter().map(Builder::finish).collect();
        if let Some(nulls) = nulls.as_ref().filter(|_| self.has_discarded) {
            offsets = drop_items_of_nulls(&offsets, nulls, &mut children);
        }
        match &self.data_type {
            DataType::Struct(fields) => struct_array(fields, children, nulls, self.length),
            DataType::Map(_) => map_array(offsets, children[0].clone(), children[1].clone(), nulls),
            _ => list_array(offsets, children[0].clone(), nulls),
        }
    }
}

/// Arrow lets a NULL array hide items, but nothing that reads the column should have to step round them.
fn drop_items_of_nulls(
    offsets: &OffsetBuffer<i32>,
    nulls: &NullBuffer,
    children: &mut [ArrayRef],
) -> OffsetBuffer<i32> {
    let rows = || offsets.lengths().zip(nulls);
    let kept =
        BooleanArray::from_iter(rows().flat_map(|(length, is_valid)| repeat_n(Some(is_valid), length)));
    for child in children {
        *child = arrow_select::filter::filter(child, &kept).expect("the mask has a bit for each item");
    }
    OffsetBuffer::from_lengths(rows().map(|(length, is_valid)| if is_valid { length } else { 0 }))
}

/// A short cut for nearly all decimals in files: a few plain digits that need no rounding.
#[inline]
fn exact_decimal(text: &str, decimal: DecimalType) -> Option<i128> {
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    if !(1..=18).contains(&digits.len()) || digits == b"." {
        return None;
    }
    let (mut magnitude, mut point) = (0, None);
    for (at, byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => magnitude = magnitude * 10 + i64::from(byte - b'0'),
            b'.' if point.is_none() => point = Some(at),
            _ => return None,
        }
    }
    let missing = decimal.scale.checked_sub(point.map_or(0, |at| digits.len() - at - 1) as u8)?;
    let unscaled = magnitude.checked_mul(10i64.checked_pow(missing.into())?)?;
    decimal.check(if digits.len() < text.len() { -unscaled } else { unscaled }.into())
}
