//! Writes bytes and integers in ORC's runs. Of the four kinds of run for integers, two are enough: one of equal
//! steps, and one of whole bytes, which leaves the rest to the compression.

use crate::varint::{write_unsigned, zigzag};

const MOST_INTEGERS: usize = 512;
const MOST_REPEATS: usize = 130;
const MOST_LITERALS: usize = 128;
const DIRECT: u16 = 1;
const DELTA: u16 = 3;

pub(super) fn write_integers(out: &mut Vec<u8>, values: &[i64], is_signed: bool) {
    let stored = |value: i64| if is_signed { zigzag(value.into()) as u64 } else { value as u64 };
    for run in values.chunks(MOST_INTEGERS) {
        let header = |kind: u16, width: u16| (kind << 14 | width << 9 | (run.len() as u16 - 1)).to_be_bytes();
        let step = run.get(1).and_then(|second| second.checked_sub(run[0])).filter(|step| *step != i64::MIN);
        if let Some(step) =
            step.filter(|step| run.windows(2).all(|two| two[1].checked_sub(two[0]) == Some(*step)))
        {
            out.extend(header(DELTA, 0));
            write_unsigned(out, stored(run[0]).into());
            write_unsigned(out, zigzag(step.into()));
            continue;
        }
        let bytes = run.iter().fold(1, |bits, value| bits | stored(*value)).ilog2() as usize / 8 + 1;
        out.extend(header(DIRECT, [7, 15, 23, 27, 28, 29, 30, 31][bytes - 1]));
        for value in run {
            // Adding eight bytes and taking some back is faster than adding a number that varies.
            out.extend((stored(*value) << (64 - 8 * bytes)).to_be_bytes());
            out.truncate(out.len() - (8 - bytes));
        }
    }
}

pub(super) fn write_bytes(out: &mut Vec<u8>, mut bytes: &[u8]) {
    while let [first, ..] = *bytes {
        let repeats = bytes.iter().take(MOST_REPEATS).take_while(|byte| **byte == first).count();
        if repeats >= 3 {
            out.extend([repeats as u8 - 3, first]);
            bytes = &bytes[repeats..];
            continue;
        }
        let next_run = bytes.windows(3).take(MOST_LITERALS).position(|three| three == [three[0]; 3]);
        let (literals, rest) = bytes.split_at(next_run.unwrap_or(bytes.len().min(MOST_LITERALS)));
        out.push((literals.len() as u8).wrapping_neg());
        out.extend_from_slice(literals);
        bytes = rest;
    }
}

/// Eight to a byte, highest bit first.
pub(super) fn write_flags(out: &mut Vec<u8>, flags: &[bool]) {
    let pack =
        |eight: &[bool]| eight.iter().zip((0..8).rev()).map(|(flag, bit)| u8::from(*flag) << bit).sum();
    write_bytes(out, &flags.chunks(8).map(pack).collect::<Vec<u8>>());
}
