//! Writes lines of fields that need no quotes or escapes, a column at a time.
//!
//! Each of a hundred or so rows has a line of its own, and one column is appended to all of them before the next. So
//! each loop knows its type, and no field waits to learn where the one before it ended. Most fields are short, and are
//! written with a few stores of a fixed size, where a copy of their own length would be a call and a mispredicted branch.

use arrow_data::MAX_INLINE_VIEW_LEN;
use catalyst_types::TimeZone;
use catalyst_types::columnar::with_wide_instructions;
use catalyst_types::time::CivilDate;

use crate::{Cells, Column};

/// Room for a short field. What lies past the field's end is cut off again.
type Room = [u8; 32];
/// Few enough that their lines stay in the cache.
const ROWS_AT_ONCE: usize = 128;
const EIGHT_DIGITS: u64 = 100_000_000;

/// How to write the lines.
pub struct Delimited<'a> {
    /// What comes between fields.
    pub separator: u8,
    /// The text of a NULL.
    pub null: &'a [u8],
    /// The zone that timestamps are shown in.
    pub zone: TimeZone,
}

impl Delimited<'_> {
    /// Appends the `rows` of `columns`, of which there must be some, and none nested. Says whether any value was
    /// written just as NULL is.
    pub fn write(&self, columns: &[Column], rows: usize, out: &mut Vec<u8>) -> bool {
        let mut lines = Vec::from_iter((0..rows.min(ROWS_AT_ONCE)).map(|_| Vec::with_capacity(256)));
        let mut looks_null = false;
        for first in (0..rows).step_by(ROWS_AT_ONCE) {
            lines.truncate(rows - first);
            for (position, column) in columns.iter().enumerate() {
                let ending = if position + 1 < columns.len() { self.separator } else { b'\n' };
                let fields = Fields { format: self, column, first, lines: &mut lines, ending };
                looks_null |= with_wide_instructions(
                    #[inline(always)]
                    || fields.write(),
                );
            }
            lines.iter_mut().for_each(|line| out.append(line));
        }
        looks_null
    }
}

/// One column's part of the lines of some rows.
struct Fields<'a> {
    format: &'a Delimited<'a>,
    column: &'a Column<'a>,
    /// The row of the first line.
    first: usize,
    lines: &'a mut [Vec<u8>],
    ending: u8,
}

impl Fields<'_> {
    #[inline(always)]
    fn write(self) -> bool {
        macro_rules! each {
            ($values:expr, |$value:ident, $room:ident| $short:expr) => {
                self.write_each(
                    #[inline(always)]
                    |row, $room| {
                        let $value = $values[row];
                        $short
                    },
                )
            };
        }
        match self.column.cells {
            Cells::Int(values) => each!(values, |value, room| number(value.into(), 0, room)),
            Cells::Long(values) => each!(values, |value, room| number(value, 0, room)),
            Cells::Decimal(values, scale @ ..8) => {
                each!(values, |value, room| number(value.try_into().ok()?, scale.into(), room))
            }
            Cells::Date(values) => each!(values, |days, room| date(days, room)),
            Cells::String(strings) => each!(strings.views(), |view, room| inline_string(view, room)),
            _ => self.write_each(|_, _| None),
        }
    }

    /// `short` writes a row's value and gives its length, or leaves it to be written in the usual way.
    #[inline(always)]
    fn write_each(self, short: impl Fn(usize, &mut Room) -> Option<usize>) -> bool {
        let Fields { format: &Delimited { null, zone, .. }, column, first, lines, ending } = self;
        let mut looks_null = false;
        for (row, line) in (first..).zip(lines) {
            if column.is_null(row) {
                line.extend(null.iter().chain([&ending]));
                continue;
            }
            let start = line.len();
            line.extend_from_slice(&Room::default());
            let room: &mut Room = line.last_chunk_mut().expect("it was just added");
            if let Some(length) = short(row, room) {
                room[length] = ending;
                line.truncate(start + length + 1);
            } else {
                line.truncate(start);
                column.write_scalar(line, row, zone);
                line.push(ending);
            }
            // The first byte nearly always settles it.
            looks_null |= null.first().is_none_or(|first| line[start] == *first)
                && line[start..line.len() - 1] == *null;
        }
        looks_null
    }
}

/// A view has four bytes of length, and then all of a short string.
#[inline(always)]
fn inline_string(view: u128, room: &mut Room) -> Option<usize> {
    room[..MAX_INLINE_VIEW_LEN as usize].copy_from_slice(&view.to_le_bytes()[4..]);
    let length = view as u32;
    (length <= MAX_INLINE_VIEW_LEN).then_some(length as usize)
}

/// A number of up to sixteen digits, of which `scale`, under eight, come after its point.
#[inline(always)]
fn number(unscaled: i64, scale: usize, room: &mut Room) -> Option<usize> {
    let mut put = |at: usize, digits: u64, skipped: usize| {
        let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * skipped);
        room[at..at + 8].copy_from_slice(&text.to_le_bytes());
        at + 8 - skipped
    };
    let leading_zeros = |digits: u64| digits.trailing_zeros() as usize / 8;
    let (magnitude, start) = (unscaled.unsigned_abs(), usize::from(unscaled < 0));
    let (low, end);
    if magnitude < EIGHT_DIGITS {
        low = eight_digits(magnitude);
        end = put(start, low, leading_zeros(low).min(7 - scale));
    } else if magnitude < EIGHT_DIGITS * EIGHT_DIGITS {
        let high = eight_digits(magnitude / EIGHT_DIGITS);
        low = eight_digits(magnitude % EIGHT_DIGITS);
        let middle = put(start, high, leading_zeros(high));
        end = put(middle, low, 0);
    } else {
        return None;
    }
    if scale > 0 {
        // The last digits are written again, one place further on.
        put(end - scale + 1, low, 8 - scale);
        room[end - scale] = b'.';
    }
    if unscaled < 0 {
        room[0] = b'-';
    }
    Some(end + usize::from(scale > 0))
}

#[inline(always)]
fn date(days: i32, room: &mut Room) -> Option<usize> {
    let CivilDate { year, month, day } = CivilDate::from_days(days);
    let year = u64::try_from(year).ok().filter(|year| *year < 10_000)?;
    let digits = u128::from(eight_digits(year * 10_000 + u64::from(month * 100 + day)));
    let template = u128::from_le_bytes(*b"0000-00-00\0\0\0\0\0\0");
    let text = template | digits & 0xffff_ffff | (digits >> 32 & 0xffff) << 40 | digits >> 48 << 64;
    room[..16].copy_from_slice(&text.to_le_bytes());
    Some(10)
}

/// One digit in each byte, the first in the lowest. Each step divides all the parts that the one before made, at once.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use catalyst_types::{Batch, DataType, Decimal, DecimalType, Value};

    use super::*;

    proptest::proptest! {
        #[test]
        fn a_short_field_has_the_usual_text(number: i64, shift in 0..64u32, scale in 0..15u8, text in "\\PC{0,16}", null in "\\\\N|0|.{15}") {
            let number = number >> shift;
            let types = [DataType::Long, DataType::Decimal(DecimalType { precision: 20, scale }), DataType::Date, DataType::String, DataType::Int];
            let decimal = Value::Decimal(Decimal { unscaled: number.into(), scale });
            let row = vec![number.into(), decimal, Value::Date(number as i32 % 4_000_000), text.as_str().into(), Value::Null];
            let batch = Batch::from_rows(&[row], &types);
            let columns = Vec::from_iter(batch.columns.iter().zip(&types).map(|(array, of)| Column::new(array, of)));
            let usual = |column: &Column| catalyst_types::text::render(|out| column.write_scalar(out, 0, TimeZone::UTC));
            let fields = Vec::from_iter(columns[..4].iter().map(usual));
            let mut line = Vec::new();
            let looks_null = Delimited { separator: b'|', null: null.as_bytes(), zone: TimeZone::UTC }.write(&columns, 1, &mut line);
            assert_eq!(String::from_utf8(line).unwrap(), format!("{}|{null}\n", fields.join("|")));
            assert_eq!(looks_null, fields.contains(&null));
        }
    }
}
