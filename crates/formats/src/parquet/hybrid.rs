//! Parquet's encoding for small numbers, such as positions in a dictionary.
//!
//! It is a series of runs. Each is either one number repeated, or groups of eight numbers with the same few bits each.

use std::io;
use std::ops::Range;

use bytes::Bytes;
use catalyst_types::columnar::{load, with_wide_instructions};

use crate::damage::invalid;
use crate::varint::{read_unsigned, write_unsigned};

/// Encoded numbers, any of which can be read without the others.
pub struct Hybrid {
    bytes: Bytes,
    bits: usize,
    runs: Vec<Run>,
}

struct Run {
    numbers: Range<usize>,
    contents: Contents,
}

#[derive(Clone, Copy)]
enum Contents {
    Repeated(u32),
    /// Where the groups start.
    Packed(usize),
}

impl Hybrid {
    /// Finds the runs of `count` numbers of `bits` each.
    pub fn new(bytes: Bytes, bits: usize, count: usize) -> io::Result<Hybrid> {
        let (mut runs, mut rest, mut done) = (Vec::new(), &bytes[..], 0);
        while done < count {
            let header = read_unsigned(&mut rest)? as usize;
            let (length, size, contents) = match header & 1 {
                _ if bits > 32 || header >> 32 != 0 => return Err(invalid("a run is too long or too wide")),
                0 => {
                    let number = u64::from(u32::from_le_bytes(load(rest, 0))) & ((1 << bits) - 1);
                    (header / 2, bits.div_ceil(8), Contents::Repeated(number as u32))
                }
                _ => {
                    // A writer may leave off the end of the last group.
                    let length = (header / 2 * 8).min(count - done);
                    (length, (length * bits).div_ceil(8), Contents::Packed(bytes.len() - rest.len()))
                }
            };
            rest = rest.get(size..).ok_or_else(|| invalid("a run is cut short"))?;
            runs.push(Run { numbers: done..count.min(done + length), contents });
            done += length;
        }
        Ok(Hybrid { bytes, bits, runs })
    }

    /// Whether every number is `number`, as far as is plain to see.
    pub fn repeats(&self, number: u32) -> bool {
        self.runs.iter().all(|run| matches!(run.contents, Contents::Repeated(own) if own == number))
    }

    /// The numbers at some consecutive positions.
    pub fn range(&self, wanted: Range<usize>) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(wanted.len() + 16);
        for run in self.runs_from(wanted.start).iter().take_while(|run| run.numbers.start < wanted.end) {
            let from = wanted.start.saturating_sub(run.numbers.start);
            let to = wanted.end.min(run.numbers.end) - run.numbers.start;
            let known = numbers.len();
            match run.contents {
                Contents::Repeated(number) => numbers.resize(known + to - from, number),
                Contents::Packed(start) => {
                    numbers.resize(known + (to.div_ceil(8) - from / 8) * 8, 0);
                    unpack(&self.bytes[start + from / 8 * self.bits..], self.bits, &mut numbers[known..]);
                    numbers.drain(known..known + from % 8);
                    numbers.truncate(known + to - from);
                }
            }
        }
        numbers
    }

    /// The numbers at `positions`, which ascend.
    pub fn pick(&self, positions: &[u32]) -> Vec<u32> {
        let (Some(&first), Some(&last)) = (positions.first(), positions.last()) else { return Vec::new() };
        if positions.len() * 6 > (last - first) as usize {
            let all = self.range(first as usize..last as usize + 1);
            return positions.iter().map(|position| all[(position - first) as usize]).collect();
        }
        let mut runs = self.runs_from(first as usize);
        let number_at = |position: &u32| {
            while runs[0].numbers.end <= *position as usize {
                runs = &runs[1..];
            }
            match runs[0].contents {
                Contents::Repeated(number) => number,
                Contents::Packed(start) => {
                    let bit = (*position as usize - runs[0].numbers.start) * self.bits;
                    (u64::from_le_bytes(load(&self.bytes, start + bit / 8)) >> (bit % 8)
                        & ((1 << self.bits) - 1)) as u32
                }
            }
        };
        positions.iter().map(number_at).collect()
    }

    fn runs_from(&self, position: usize) -> &[Run] {
        &self.runs[self.runs.partition_point(|run| run.numbers.end <= position)..]
    }
}

/// Fills `numbers` with whole groups.
pub fn unpack(bytes: &[u8], bits: usize, numbers: &mut [u32]) {
    /// With the width a constant, each number is a load, a shift and a mask.
    #[inline(always)]
    fn groups<const BITS: usize>(bytes: &[u8], groups: &mut [[u32; 8]]) {
        for (index, group) in groups.iter_mut().enumerate() {
            let (start, padded) = (index * BITS, &mut [0; 40]);
            let bytes: &[u8; 40] = bytes[start..].first_chunk().unwrap_or_else(|| {
                *padded = load(bytes, start);
                padded
            });
            *group = std::array::from_fn(|at| {
                (u64::from_le_bytes(load(bytes, at * BITS / 8)) >> (at * BITS % 8) & ((1 << BITS) - 1)) as u32
            });
        }
    }
    macro_rules! by_width {
        ($($bits:literal)+) => {
            match bits {
                $($bits => with_wide_instructions(#[inline(always)] || groups::<$bits>(bytes, numbers.as_chunks_mut().0)),)+
                _ => numbers.fill(0),
            }
        };
    }
    by_width!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32)
}

/// Appends `numbers`, which have at most `bits` each.
pub fn encode(numbers: &[u32], bits: usize, out: &mut Vec<u8>) {
    /// Looking for repeats a block at a time costs almost nothing where there are none.
    const BLOCK: usize = 32;
    let repeated = |block: &[u32]| {
        block.iter().fold(true, |all, number| all & (*number == block[0])).then_some(block[0])
    };
    let kinds = Vec::from_iter(numbers.chunks(BLOCK).map(repeated));
    let mut rest = numbers;
    for alike in kinds.chunk_by(|a, b| a == b) {
        let run;
        (run, rest) = rest.split_at(rest.len().min(alike.len() * BLOCK));
        if let Some(number) = alike[0] {
            write_unsigned(out, 2 * run.len() as u128);
            out.extend_from_slice(&number.to_le_bytes()[..bits.div_ceil(8)]);
            continue;
        }
        let groups = run.len().div_ceil(8);
        write_unsigned(out, 2 * groups as u128 + 1);
        let (start, mut waiting, mut bit) = (out.len(), 0u64, 0);
        out.resize(start + groups * bits + size_of::<u64>(), 0);
        let packed = &mut out[start..];
        // Each store is of a whole word, which the next overwrites from its first unfinished byte on.
        for number in run {
            waiting |= u64::from(*number) << (bit % 8);
            packed[bit / 8..][..8].copy_from_slice(&waiting.to_le_bytes());
            waiting >>= (bit % 8 + bits) / 8 * 8;
            bit += bits;
        }
        out.truncate(start + groups * bits);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_part_reads_back(bits in 0..=32usize, runs in prop::collection::vec((any::<u32>(), prop_oneof![1..2usize, 1..90usize]), 1..60), from: usize, step in 1..20usize) {
            let mask = ((1u64 << bits) - 1) as u32;
            let numbers: Vec<u32> = runs.iter().flat_map(|(number, count)| vec![number & mask; *count]).collect();
            let (mut bytes, from) = (Vec::new(), from % numbers.len());
            encode(&numbers, bits, &mut bytes);
            let read = Hybrid::new(bytes.into(), bits, numbers.len()).unwrap();
            assert_eq!(read.range(from..numbers.len()), numbers[from..]);
            assert_eq!(read.range(0..from), numbers[..from]);
            let positions: Vec<u32> = (from as u32..numbers.len() as u32).step_by(step).collect();
            assert!(read.pick(&positions).iter().eq(numbers[from..].iter().step_by(step)));
        }
    }
}
