//! Writes lines of fields that need no quotes or escapes, a column at a time.
//!
//! Most fields are short. Each column is first turned into *cells* of sixteen bytes, in a loop that knows its type and
//! has no hard branch. Making a line is then one fixed-size copy for each field, where a copy of its own length would
//! be a call and a mispredicted branch.

use std::ops::Range;

use catalyst_types::TimeZone;
use catalyst_types::columnar::with_wide_instructions;
use catalyst_types::time::CivilDate;

use crate::{Cells, Column};

/// A field's text from the lowest byte up, and in the highest its length.
type Cell = u128;
/// The cell of a field that is written in the usual way.
const TOO_LONG: Cell = Cell::MAX;
const MOST_BYTES: usize = 14;
/// Few enough that their cells stay in the cache.
const ROWS_AT_ONCE: usize = 256;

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
        let null = match self.null.len() {
            ..=MOST_BYTES => {
                cell(self.null.iter().rfold(0, |text, byte| text << 8 | Cell::from(*byte)), self.null.len())
            }
            _ => TOO_LONG,
        };
        let (mut cells, mut looks_null) = (vec![[0; ROWS_AT_ONCE + 1]; columns.len()], false);
        for first in (0..rows).step_by(ROWS_AT_ONCE) {
            let rows = first..rows.min(first + ROWS_AT_ONCE);
            for (column, cells) in columns.iter().zip(&mut cells) {
                let cells = &mut cells[..rows.len()];
                with_wide_instructions(
                    #[inline(always)]
                    || fill(cells, &column.cells, rows.clone()),
                );
                for (cell, row) in cells.iter_mut().zip(rows.clone()) {
                    if column.is_null(row) {
                        *cell = null;
                    } else {
                        looks_null |= *cell == null && null != TOO_LONG;
                    }
                }
            }
            for row in rows {
                for (column, cells) in columns.iter().zip(&cells) {
                    let (cell, start) = (cells[row - first].to_le_bytes(), out.len());
                    let length = usize::from(cell[15]);
                    if length <= MOST_BYTES {
                        out.extend_from_slice(&cell);
                        out[start + length] = self.separator;
                        out.truncate(start + length + 1);
                    } else {
                        looks_null |= self.write_long(column, row, out);
                    }
                }
                out.last_mut().into_iter().for_each(|separator| *separator = b'\n');
            }
        }
        looks_null
    }

    fn write_long(&self, column: &Column, row: usize, out: &mut Vec<u8>) -> bool {
        let (start, is_null) = (out.len(), column.is_null(row));
        if is_null {
            out.extend_from_slice(self.null);
        } else {
            column.write_scalar(out, row, self.zone);
        }
        let looks_null = !is_null && out[start..] == *self.null;
        out.push(self.separator);
        looks_null
    }
}

#[inline(always)]
fn fill(cells: &mut [Cell], values: &Cells, rows: Range<usize>) {
    macro_rules! each {
        ($values:expr, $value:ident => $cell:expr) => {
            for (cell, &$value) in cells.iter_mut().zip(&$values[rows]) {
                *cell = $cell;
            }
        };
    }
    match *values {
        Cells::Byte(values) => each!(values, value => number(value.into(), 0)),
        Cells::Short(values) => each!(values, value => number(value.into(), 0)),
        Cells::Int(values) => each!(values, value => number(value.into(), 0)),
        Cells::Long(values) => each!(values, value => number(value, 0)),
        Cells::Decimal(values, scale @ ..12) => {
            each!(values, value => number(value.try_into().unwrap_or(i64::MAX), scale.into()))
        }
        Cells::Date(values) => each!(values, days => date(days)),
        // A view has four bytes of length, and then all of a string of up to twelve.
        Cells::String(strings) => {
            each!(strings.views(), view => if view as u32 <= 12 { view >> 32 | view << 120 } else { TOO_LONG })
        }
        _ => cells.fill(TOO_LONG),
    }
}

#[inline(always)]
fn cell(text: u128, length: usize) -> Cell {
    text | (length as Cell) << 120
}

/// A number with `scale` digits after its point.
#[inline(always)]
fn number(unscaled: i64, scale: usize) -> Cell {
    let magnitude = unscaled.unsigned_abs();
    let digits = match magnitude {
        ..100_000_000 => u128::from(eight_digits(magnitude)) << 64,
        100_000_000..1_000_000_000_000 => {
            u128::from(eight_digits(magnitude / 100_000_000))
                | u128::from(eight_digits(magnitude % 100_000_000)) << 64
        }
        _ => return TOO_LONG,
    };
    let zeros = (digits.trailing_zeros() as usize / 8).min(15 - scale);
    let (mut text, mut length) = ((digits | u128::from_le_bytes([b'0'; 16])) >> (8 * zeros), 16 - zeros);
    if scale > 0 {
        let point = 1 << (8 * (length - scale));
        (text, length) =
            (text & (point - 1) | (point * u128::from(b'.')) | (text & !(point - 1)) << 8, length + 1);
    }
    if unscaled < 0 { cell(text << 8 | u128::from(b'-'), length + 1) } else { cell(text, length) }
}

#[inline(always)]
fn date(days: i32) -> Cell {
    let CivilDate { year, month, day } = CivilDate::from_days(days);
    let Ok(year @ ..10_000) = u64::try_from(year) else { return TOO_LONG };
    let digits = u128::from(eight_digits(year * 10_000 + u64::from(month * 100 + day)));
    let template = u128::from_le_bytes(*b"0000-00-00\0\0\0\0\0\0");
    cell(template | digits & 0xffff_ffff | (digits >> 32 & 0xffff) << 40 | digits >> 48 << 64, 10)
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
        fn a_cell_has_the_usual_text(number: i64, shift in 0..64u32, scale in 0..15u8, text in "\\PC{0,16}", null in "\\\\N|0|.{15}") {
            let number = number >> shift;
            let types = [DataType::Long, DataType::Decimal(DecimalType { precision: 20, scale }), DataType::Date, DataType::String, DataType::Int];
            let decimal = Value::Decimal(Decimal { unscaled: number.into(), scale });
            let row = vec![number.into(), decimal, Value::Date(number as i32 % 4_000_000), text.as_str().into(), Value::Null];
            let batch = Batch::from_rows(&[row], &types);
            let columns = Vec::from_iter(batch.columns.iter().zip(&types).map(|(array, of)| Column::new(array, of)));
            let usual = |column: &Column| catalyst_types::text::render(|out| column.write_scalar(out, 0, TimeZone::UTC));
            let (fields, mut line) = (Vec::from_iter(columns[..4].iter().map(usual)), Vec::new());
            let looks_null = Delimited { separator: b'|', null: null.as_bytes(), zone: TimeZone::UTC }.write(&columns, 1, &mut line);
            assert_eq!(String::from_utf8(line).unwrap(), format!("{}|{null}\n", fields.join("|")));
            assert_eq!(looks_null, fields.contains(&null));
        }
    }
}
