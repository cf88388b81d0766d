//! Adds up a stream of lengths, to learn how much the decoder would make room for.
//!
//! Integers come in *runs*, of which ORC has two versions. Its specification describes each kind.

use std::io;

use crate::damage::invalid;
use crate::input::{read_array, take};
use crate::varint::{read_signed, read_unsigned};

/// The widths in bits that version 2 can name, after the first 24.
const WIDE: [u64; 8] = [26, 28, 30, 32, 40, 48, 56, 64];

pub(super) fn sum_lengths(mut bytes: &[u8], is_version_2: bool) -> io::Result<Sum> {
    let mut sum = Sum::default();
    while !bytes.is_empty() {
        if is_version_2 { sum.add_run_2(&mut bytes)? } else { sum.add_run_1(&mut bytes)? }
    }
    Ok(sum)
}

#[derive(Default)]
pub(super) struct Sum {
    pub total: u64,
    pub longest: u32,
}

impl Sum {
    fn add(&mut self, length: impl Into<i128>) -> io::Result<()> {
        let length =
            u32::try_from(length.into()).map_err(|_| invalid("an array has an impossible length"))?;
        (self.total, self.longest) = (self.total.saturating_add(length.into()), self.longest.max(length));
        Ok(())
    }

    /// Adds `count` lengths that grow by equal steps.
    fn add_steps(&mut self, first: u64, step: i64, count: u64) -> io::Result<()> {
        (0..count).try_for_each(|index| self.add(i128::from(first) + i128::from(step) * i128::from(index)))
    }

    fn add_run_1(&mut self, bytes: &mut &[u8]) -> io::Result<()> {
        let header = i8::from_le_bytes(read_array(bytes)?);
        if header < 0 {
            return (header..0).try_for_each(|_| self.add(read_unsigned(bytes)?));
        }
        let step = i8::from_le_bytes(read_array(bytes)?);
        self.add_steps(read_unsigned(bytes)?, step.into(), header as u64 + 3)
    }

    fn add_run_2(&mut self, bytes: &mut &[u8]) -> io::Result<()> {
        let [first] = read_array(bytes)?.map(u64::from);
        if first >> 6 == 0 {
            let value = unpack(bytes, ((first >> 3) + 1) * 8, 1)?.sum();
            return self.add_steps(value, 0, (first & 7) + 3);
        }
        let [second] = read_array(bytes)?.map(u64::from);
        let (code, count) = (first >> 1 & 31, ((first & 1) << 8 | second) + 1);
        match first >> 6 {
            1 => unpack(bytes, width(code), count)?.try_for_each(|length| self.add(length)),
            2 => self.add_patched(bytes, width(code), count),
            _ => self.add_deltas(bytes, code, count),
        }
    }

    /// Offsets from a base, and then the high bits of the few that needed more.
    fn add_patched(&mut self, bytes: &mut &[u8], low_bits: u64, count: u64) -> io::Result<()> {
        let [third, fourth] = read_array(bytes)?.map(u64::from);
        let base = unpack(bytes, ((third >> 5) + 1) * 8, 1)?.sum::<u64>();
        unpack(bytes, low_bits, count)?.try_for_each(|low| self.add(i128::from(base) + i128::from(low)))?;
        let (high_bits, gap_bits) = (width(third & 31), (fourth >> 5) + 1);
        let entry_bits = (0..32).map(width).find(|bits| *bits >= high_bits + gap_bits);
        let entry_bits = entry_bits.ok_or_else(|| invalid("a patch is too wide"))?;
        unpack(bytes, entry_bits, fourth & 31)?
            .try_for_each(|entry| self.add(i128::from(entry & ((1 << high_bits) - 1)) << low_bits))
    }

    /// A first value and a first step, and then the size of each later step unless they are all the same.
    fn add_deltas(&mut self, bytes: &mut &[u8], code: u64, count: u64) -> io::Result<()> {
        let (first, step) = (read_unsigned(bytes)?, read_signed(bytes)?);
        if code == 0 {
            return self.add_steps(first, step, count);
        }
        self.add_steps(first, step, 2)?;
        let mut length = i128::from(first) + i128::from(step);
        unpack(bytes, width(code), count.saturating_sub(2))?.try_for_each(|size| {
            length += if step < 0 { -i128::from(size) } else { size.into() };
            self.add(length)
        })
    }
}

fn width(code: u64) -> u64 {
    if code < 24 { code + 1 } else { WIDE[code as usize - 24] }
}

/// Takes `count` integers of `bits` each, highest bit first.
fn unpack<'a>(
    bytes: &mut &'a [u8],
    bits: u64,
    count: u64,
) -> io::Result<impl Iterator<Item = u64> + use<'a>> {
    let packed = take(bytes, (bits * count).div_ceil(8))?;
    let bit = |at: u64| u64::from(packed[at as usize / 8] >> (7 - at % 8) & 1);
    Ok((0..count)
        .map(move |index| (index * bits..(index + 1) * bits).fold(0, |high, at| high << 1 | bit(at))))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The runs are the examples of the specification.
    #[test]
    fn each_kind_of_run_is_added_up() {
        let patched = [
            0x8e, 0x13, 0x2b, 0x21, 0x07, 0xd0, 0x1e, 0x00, 0x14, 0x70, 0x28, 0x32, 0x3c, 0x46, 0x50, 0x5a,
            0x64, 0x6e, 0x78, 0x82, 0x8c, 0x96, 0xa0, 0xaa, 0xb4, 0xbe, 0xfc, 0xe8,
        ];
        for (bytes, is_version_2, sum) in [
            (&[0x61, 0xff, 0x64][..], false, 5050),
            (&[0xfb, 2, 3, 6, 7, 0xb], false, 29),
            (&[0x0a, 0x27, 0x10], true, 50_000),
            (&[0x5e, 0x03, 0x5c, 0xa1, 0xab, 0x1e, 0xde, 0xad, 0xbe, 0xef], true, 173_403),
            (&patched, true, 1_006_050 + (2040..=2190).step_by(10).sum::<u64>()),
            (&[0xc6, 0x09, 0x02, 0x02, 0x22, 0x42, 0x42, 0x46], true, 129),
        ] {
            assert_eq!(sum_lengths(bytes, is_version_2).unwrap().total, sum);
        }
    }
}
