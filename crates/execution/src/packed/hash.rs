//! Hashes a batch of keys at a time.
//!
//! In a loop of its own, the multiplications of neighbouring keys overlap, and none waits for a probe. The seeds
//! are fixed, so that a query gives its groups in the same partitions each time that it runs.

use super::Rows;
use super::rows::{ANY_WIDTH, Word, with_width};

/// Digits of pi and of the golden ratio: any odd numbers without a pattern would do.
const SEEDS: [u64; 3] = [0x243f_6a88_85a3_08d3, 0xa409_3822_299f_31d1, 0x9e37_79b9_7f4a_7c15];

/// Replaces `hashes` with the hash of each row.
pub fn hash_rows(rows: &Rows, hashes: &mut Vec<u64>) {
    fn each<const WIDTH: usize>(rows: &Rows, hashes: &mut Vec<u64>) {
        match WIDTH {
            ANY_WIDTH => hashes.extend((0..rows.len()).map(|index| hash_fixed(rows.row::<WIDTH>(index)))),
            _ => hashes.extend(rows.words.chunks_exact(WIDTH).map(hash_fixed)),
        }
    }
    hashes.clear();
    if rows.width.is_some() {
        with_width!(rows, each(rows, hashes));
    } else {
        hashes.extend((0..rows.len()).map(|index| hash_varying(&rows.words[rows.span(index)])));
    }
}

/// Goes backwards, so that zeros at the end change nothing: a row hashes the same with its NULL bits left off.
#[inline(always)]
fn hash_fixed(row: &[Word]) -> u64 {
    mix(row.iter().rfold(0, |state, word| mix(state ^ u64::from_le_bytes(*word), SEEDS[1])), SEEDS[2])
}

/// Takes two words for each multiplication.
#[inline(always)]
fn hash_varying(row: &[Word]) -> u64 {
    let absorb =
        |state: u64, a: Word, b: Word| mix(state ^ u64::from_le_bytes(a), SEEDS[1] ^ u64::from_le_bytes(b));
    let (pairs, rest) = row.as_chunks();
    let state = pairs.iter().fold(SEEDS[0], |state, [a, b]| absorb(state, *a, *b));
    mix(rest.first().map_or(state, |last| absorb(state, *last, [0; 8])), SEEDS[2])
}

/// Folds the 128-bit product in two, so that each bit of the result depends on all the bits of both factors.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
