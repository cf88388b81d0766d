//! Finds the separators, quotes and line breaks of a text.
//!
//! A search such as `memchr` starts afresh for each field, which costs more than a short field does. This compares 64
//! bytes at once, keeps the answers as the bits of one integer, and hands them out one by one.

use wide::u8x16;

const STRETCH: usize = 64;

/// The positions of the bytes that are any of `N`, in order.
pub struct Marks<'a, const N: usize> {
    text: &'a [u8],
    wanted: [u8x16; N],
    /// Where the stretch after the present one starts.
    next: usize,
    /// The marks of the present stretch that have not been handed out.
    bits: u64,
}

impl<'a, const N: usize> Marks<'a, N> {
    /// Those of `text`.
    pub fn new(text: &'a [u8], wanted: [u8; N]) -> Self {
        Marks { text, wanted: wanted.map(u8x16::splat), next: 0, bits: 0 }
    }

    /// Goes on from `position`.
    #[inline(always)]
    pub fn skip_to(&mut self, position: usize) {
        (self.next, self.bits) = (position, 0);
    }

    #[inline(always)]
    fn compare(&self, stretch: &[u8; STRETCH]) -> u64 {
        stretch.as_chunks::<16>().0.iter().rev().fold(0, |later, bytes| {
            let bytes = u8x16::from_array(*bytes);
            let found =
                self.wanted.iter().fold(u8x16::splat(0), |found, wanted| found | bytes.simd_eq(*wanted));
            later << 16 | u64::from(found.to_bitmask())
        })
    }
}

impl<const N: usize> Iterator for Marks<'_, N> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            let rest = self.text.get(self.next..)?;
            self.bits = match rest.first_chunk() {
                Some(stretch) => self.compare(stretch),
                None => self.compare(&padded(rest)) & ((1 << rest.len()) - 1),
            };
            self.next += STRETCH;
        }
        let position = self.next - STRETCH + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(position)
    }
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; STRETCH] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mark_is_found_whatever_the_length() {
        let text: Vec<u8> = (0..200u32).map(|at| (at * at % 7) as u8).collect();
        for text in (0..text.len()).map(|length| &text[..length]) {
            assert!(Marks::new(text, [0, 4]).eq((0..text.len()).filter(|at| [0, 4].contains(&text[*at]))));
        }
    }
}
