//! Finds the order of some rows that are in memory.
//!
//! Each row's keys have been encoded as bytes that compare as the keys do. Many of those bytes are the same in every
//! row, such as the high bytes of small numbers. The first few that are not, and the row's number, make one integer,
//! and it is those that are sorted: no pointer is followed, and ties keep their order. Rows that agree on all of
//! those bytes are then sorted in the same way by the next few.

use std::ops::Range;

use catalyst_tree::with_stack;
use catalyst_types::columnar::load;

/// How far ahead to look at once for bytes that vary.
const WINDOW: usize = 32;
/// How many bytes of a key fit beside a row's number in a 128-bit integer, and in a 64-bit one.
const LONG_PREFIX: usize = 12;
const SHORT_PREFIX: usize = 5;
/// Fewer rows than this are simply compared.
const FEW_ROWS: usize = 24;

/// Encoded keys, and which of them count.
pub struct EncodedKeys(pub arrow_row::Rows, pub Range<usize>);

impl EncodedKeys {
    pub fn all(keys: arrow_row::Rows) -> EncodedKeys {
        let rows = 0..keys.num_rows();
        EncodedKeys(keys, rows)
    }
}

/// The numbers of the rows of `pieces`, counted through all of them, in order.
pub fn order_of(pieces: &[EncodedKeys]) -> Vec<u32> {
    let mut keys = Vec::with_capacity(pieces.iter().map(|piece| piece.1.len()).sum());
    for EncodedKeys(encoded, rows) in pieces {
        keys.extend(rows.clone().map(|row| encoded.row(row).data()));
    }
    let mut order: Vec<u32> = (0..keys.len() as u32).collect();
    sort(&mut order, &keys, 0);
    order
}

/// Sorts `rows`, whose numbers ascend and whose keys agree up to `start`.
fn sort(rows: &mut [u32], keys: &[&[u8]], start: usize) {
    if rows.len() < FEW_ROWS {
        return rows.sort_by_key(|row| keys[*row as usize].get(start..));
    }
    let (positions, next) = varying_positions(rows.iter().map(|row| keys[*row as usize]), start);
    let prefix = |row: u32| {
        let key = keys[row as usize];
        positions
            .iter()
            .fold(0, |prefix: u128, at| prefix << 8 | u128::from(key.get(*at).copied().unwrap_or(0)))
    };
    if positions.len() <= SHORT_PREFIX && keys.len() <= 1 << 24 {
        let mut entries: Vec<u64> =
            rows.iter().map(|row| (prefix(*row) as u64) << 24 | u64::from(*row)).collect();
        entries.sort();
        return rows.iter_mut().zip(entries).for_each(|(row, entry)| *row = entry as u32 & 0xff_ffff);
    }
    let mut entries: Vec<u128> = rows.iter().map(|row| prefix(*row) << 32 | u128::from(*row)).collect();
    entries.sort();
    rows.iter_mut().zip(&entries).for_each(|(row, entry)| *row = *entry as u32);
    let (Some(next), mut first) = (next, 0) else { return };
    for tied in entries.chunk_by(|a, b| a >> 32 == b >> 32) {
        if tied.len() > 1 {
            with_stack(|| sort(&mut rows[first..first + tied.len()], keys, next));
        }
        first += tied.len();
    }
}

/// The first few places from `start` on where `keys` differ, and the next place, if there is one.
///
/// A short key counts as padded with zeros, which keeps the order because no key is the start of another.
fn varying_positions<'a>(
    keys: impl Iterator<Item = &'a [u8]> + Clone,
    mut start: usize,
) -> (Vec<usize>, Option<usize>) {
    let longest = keys.clone().map(<[u8]>::len).max().unwrap_or(0);
    let mut positions = Vec::new();
    while start < longest && positions.len() <= LONG_PREFIX {
        let mut windows = keys.clone().map(|key| load::<WINDOW>(key, start.min(key.len())));
        let first = windows.next().unwrap_or_default();
        let mut differences = [0u8; WINDOW];
        for window in windows {
            (0..WINDOW).for_each(|at| differences[at] |= window[at] ^ first[at]);
        }
        positions.extend((0..WINDOW).filter(|at| differences[*at] != 0).map(|at| start + at));
        start += WINDOW;
    }
    let next = positions.get(LONG_PREFIX).copied();
    positions.truncate(LONG_PREFIX);
    (positions, next)
}
