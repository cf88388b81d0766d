//! Hands a parser many whole lines at once.

use catalyst_records::Extent;
use catalyst_types::{BATCH_ROWS, Result};

use super::Lines;

/// A block is gone through once for each column, so it should stay in the cache.
pub(super) const BLOCK_BYTES: usize = 256 << 10;
/// Long lines get a larger one, since a batch of few rows is slow for the operators.
const FEWEST_ROWS: usize = 1024;
const MOST_BYTES: usize = 8 << 20;

impl Lines {
    /// Lets `parse` take as many as it can of the next lines, if they are UTF-8. `None` if it took none, and then
    /// they are to be read one at a time.
    pub fn parse_block<T>(&mut self, parse: impl FnOnce(&str) -> Option<(T, Extent)>) -> Result<Option<T>> {
        let text = simdutf8::basic::from_utf8(self.next_lines(self.block_bytes)?).ok();
        let parsed = text.filter(|text| !text.is_empty()).and_then(parse);
        let Some((parsed, Extent { rows: rows @ 1.., bytes })) = parsed else { return Ok(None) };
        self.skip(bytes);
        let row_bytes = bytes.div_ceil(rows);
        self.block_bytes = BLOCK_BYTES.clamp(row_bytes * FEWEST_ROWS, row_bytes * BATCH_ROWS).min(MOST_BYTES);
        Ok(Some(parsed))
    }

    /// Passes over a block of lines, if `is_skipped` says so of it.
    pub fn skip_block(&mut self, is_skipped: impl FnOnce(&[u8]) -> bool) -> Result<bool> {
        let block = self.next_lines(BLOCK_BYTES)?;
        let skipped = if is_skipped(block) { block.len() } else { 0 };
        self.skip(skipped);
        Ok(skipped > 0)
    }
}
