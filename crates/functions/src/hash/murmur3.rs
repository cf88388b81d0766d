//! Spark's 32-bit MurmurHash3.
//!
//! It departs from the published algorithm after the last whole word: each byte that is left is sign-extended
//! and mixed in as a word of its own. Bucketed tables depend on that, so no library can stand in for it.

/// The hash of `bytes`.
#[inline]
pub(crate) fn murmur3(bytes: &[u8], seed: u32) -> u32 {
    let (words, rest) = bytes.as_chunks::<4>();
    let state = words.iter().fold(seed, |state, word| mix(state, u32::from_le_bytes(*word)));
    let state = rest.iter().fold(state, |state, byte| mix(state, *byte as i8 as u32));
    avalanche(state ^ bytes.len() as u32)
}

#[inline]
fn mix(state: u32, word: u32) -> u32 {
    let word = word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
    (state ^ word).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64)
}

/// Lets each bit of the state affect every bit of the hash.
#[inline]
fn avalanche(state: u32) -> u32 {
    let state = (state ^ state >> 16).wrapping_mul(0x85eb_ca6b);
    let state = (state ^ state >> 13).wrapping_mul(0xc2b2_ae35);
    state ^ state >> 16
}
