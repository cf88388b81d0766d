//! Integers in as few bytes as they need.
//!
//! Most numbers in most tables are small. In a row whose width varies anyway, storing only their significant bytes
//! shrinks a typical wide row by a third, and touching fresh memory is the largest cost of grouping unique rows.
//!
//! The number of trailing zeros in the first byte says how many bytes follow. So a value is one store or one load,
//! where the usual seven-bits-a-byte loop would mispredict a branch.

use catalyst_types::columnar::load;

/// The most bytes that a value takes.
pub const MOST_BYTES: usize = 9;

/// Writes `value` at `at`, and returns where it ends. A few bytes after that may be overwritten with zeros.
#[inline(always)]
pub fn write(value: i64, bytes: &mut [u8], at: usize) -> usize {
    // Small negative numbers become small odd ones.
    let folded = ((value << 1) ^ (value >> 63)) as u64;
    if folded >> 56 != 0 {
        bytes[at] = 0;
        bytes[at + 1..at + MOST_BYTES].copy_from_slice(&value.to_le_bytes());
        return at + MOST_BYTES;
    }
    // This divides by seven, for numbers this small.
    let more = ((folded | 1).ilog2() * 37) >> 8;
    bytes[at..at + 8].copy_from_slice(&((folded << 1 | 1) << more).to_le_bytes());
    at + 1 + more as usize
}

/// Reads the value at `at`, and moves `at` past it.
#[inline(always)]
pub fn read(bytes: &[u8], at: &mut usize) -> i64 {
    let (start, word) = (*at, u64::from_le_bytes(load(bytes, *at)));
    if word as u8 == 0 {
        *at += MOST_BYTES;
        return i64::from_le_bytes(load(bytes, start + 1));
    }
    let length = word.trailing_zeros() + 1;
    *at += length as usize;
    let folded = word << (64 - 8 * length) >> (64 - 7 * length);
    (folded >> 1) as i64 ^ -((folded & 1) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_every_size_read_back() {
        let near_powers = (0..64).flat_map(|bit| [1i64 << bit, (1i64 << bit).wrapping_sub(1)]);
        for value in near_powers.flat_map(|value| [value, !value]) {
            let (mut bytes, mut at) = ([0; MOST_BYTES], 0);
            let end = write(value, &mut bytes, 0);
            assert_eq!((read(&bytes[..end], &mut at), at), (value, end));
            assert_eq!(end == 1, (-64..64).contains(&value));
        }
    }
}
