//! Reads a stream of lengths, or of positions in a dictionary, before the decoder does.
//!
//! Integers come in *runs*, of which ORC has two versions. Its specification describes each kind.

use std::io;

use catalyst_types::columnar::load;

use crate::damage::invalid;
use crate::input::{read_array, take};
use crate::varint::{read_signed, read_unsigned};

/// The widths in bits that version 2 can name, after the first 24.
const WIDE: [u64; 8] = [26, 28, 30, 32, 40, 48, 56, 64];

/// Shows `visit` each integer of a stream.
pub(super) fn for_each_integer(
    mut bytes: &[u8],
    is_version_2: bool,
    visit: impl FnMut(u32),
) -> io::Result<()> {
    let mut reader = Reader { visit };
    while !bytes.is_empty() {
        if is_version_2 { reader.run_2(&mut bytes)? } else { reader.run_1(&mut bytes)? }
    }
    Ok(())
}

struct Reader<F> {
    visit: F,
}

impl<F: FnMut(u32)> Reader<F> {
    #[inline]
    fn add(&mut self, value: impl Into<i128>) -> io::Result<()> {
        u32::try_from(value.into()).map(&mut self.visit).map_err(|_| invalid("a length is impossible"))
    }

    /// Integers that grow by equal steps.
    fn add_steps(&mut self, first: u64, step: i64, count: u64) -> io::Result<()> {
        (0..count).try_for_each(|index| self.add(i128::from(first) + i128::from(step) * i128::from(index)))
    }

    fn run_1(&mut self, bytes: &mut &[u8]) -> io::Result<()> {
        let header = i8::from_le_bytes(read_array(bytes)?);
        if header < 0 {
            return (header..0).try_for_each(|_| self.add(read_unsigned(bytes)?));
        }
        let step = i8::from_le_bytes(read_array(bytes)?);
        self.add_steps(read_unsigned(bytes)?, step.into(), header as u64 + 3)
    }

    fn run_2(&mut self, bytes: &mut &[u8]) -> io::Result<()> {
        let [first] = read_array(bytes)?.map(u64::from);
        if first >> 6 == 0 {
            let value = unpack(bytes, ((first >> 3) + 1) * 8, 1)?.sum();
            return self.add_steps(value, 0, (first & 7) + 3);
        }
        let [second] = read_array(bytes)?.map(u64::from);
        let (code, count) = (first >> 1 & 31, ((first & 1) << 8 | second) + 1);
        match first >> 6 {
            1 => unpack(bytes, width(code), count)?.try_for_each(|value| self.add(value)),
            2 => self.add_patched(bytes, width(code), count),
            _ => self.add_deltas(bytes, code, count),
        }
    }

    /// Offsets from a base, and then the high bits of the few that needed more, each after its distance from the last.
    fn add_patched(&mut self, bytes: &mut &[u8], low_bits: u64, count: u64) -> io::Result<()> {
        let [third, fourth] = read_array(bytes)?.map(u64::from);
        let base = unpack(bytes, ((third >> 5) + 1) * 8, 1)?.sum::<u64>();
        let mut values = Vec::from_iter(unpack(bytes, low_bits, count)?.map(i128::from));
        let (high_bits, gap_bits) = (width(third & 31), (fourth >> 5) + 1);
        let entry_bits = (0..32).map(width).find(|bits| *bits >= high_bits + gap_bits);
        let entry_bits = entry_bits.ok_or_else(|| invalid("a patch is too wide"))?;
        let mut at = 0;
        for entry in unpack(bytes, entry_bits, fourth & 31)? {
            at += (entry >> high_bits) as usize;
            let value = values.get_mut(at).ok_or_else(|| invalid("a patch lies outside its run"))?;
            *value |= i128::from(entry & ((1 << high_bits) - 1)) << low_bits;
        }
        values.into_iter().try_for_each(|value| self.add(value.saturating_add(base.into())))
    }

    /// A first value and a first step, and then the size of each later step unless they are all the same.
    fn add_deltas(&mut self, bytes: &mut &[u8], code: u64, count: u64) -> io::Result<()> {
        let (first, step) = (read_unsigned(bytes)?, read_signed(bytes)?);
        if code == 0 {
            return self.add_steps(first, step, count);
        }
        self.add_steps(first, step, 2)?;
        let mut value = i128::from(first) + i128::from(step);
        unpack(bytes, width(code), count.saturating_sub(2))?.try_for_each(|size| {
            value += if step < 0 { -i128::from(size) } else { size.into() };
            self.add(value)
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
    let integer = move |index: u64| {
        let (byte, bit) = (index * bits / 8, index * bits % 8);
        (u128::from_be_bytes(load(packed, byte as usize)) << bit >> (128 - bits)) as u64
    };
    Ok((0..count).map(integer))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The runs are the examples of the specification.
    #[test]
    fn each_kind_of_run_is_read() {
        let patched = [
            0x8e, 0x13, 0x2b, 0x21, 0x07, 0xd0, 0x1e, 0x00, 0x14, 0x70, 0x28, 0x32, 0x3c, 0x46, 0x50, 0x5a,
            0x64, 0x6e, 0x78, 0x82, 0x8c, 0x96, 0xa0, 0xaa, 0xb4, 0xbe, 0xfc, 0xe8,
        ];
        let patched_values = [2030, 2000, 2020, 1_000_000].into_iter().chain((2040..=2190).step_by(10));
        for (bytes, is_version_2, expected) in [
            (&[0x61, 0xff, 0x64][..], false, Vec::from_iter((1..=100).rev())),
            (&[0xfb, 2, 3, 6, 7, 0xb], false, vec![2, 3, 6, 7, 11]),
            (&[0x0a, 0x27, 0x10], true, vec![10_000; 5]),
            (
                &[0x5e, 0x03, 0x5c, 0xa1, 0xab, 0x1e, 0xde, 0xad, 0xbe, 0xef],
                true,
                vec![23_713, 43_806, 57_005, 48_879],
            ),
            (&patched, true, patched_values.collect()),
            (
                &[0xc6, 0x09, 0x02, 0x02, 0x22, 0x42, 0x42, 0x46],
                true,
                vec![2, 3, 5, 7, 11, 13, 17, 19, 23, 29],
            ),
        ] {
            let mut values = Vec::new();
            for_each_integer(bytes, is_version_2, |value| values.push(value)).unwrap();
            assert_eq!(values, expected);
        }
    }
}
