//! How much memory a file may ask for. A few bytes can stand for gigabytes, and a failure to allocate ends the process.

use std::io;

use catalyst_storage::DataFile;

use crate::damage::invalid;

/// What even the smallest file may decompress to. Tests reach it sooner.
const LEAST_LIMIT: u64 = if cfg!(test) { 2 << 20 } else { 256 << 20 };
/// A batch of lines or of Avro's rows ends early once so many bytes have gone into it.
pub(crate) const BATCH_BYTES: u64 = LEAST_LIMIT / 8;
/// What a decoded value is taken to need, besides its text.
pub(crate) const VALUE_BYTES: u64 = 16;

/// The most bytes that one record or block of `file` may take in memory. It grows with the file, so that it stops
/// only a small file that decompresses to something huge.
pub(crate) fn most_bytes(file: &DataFile) -> usize {
    file.size.saturating_mul(32).clamp(LEAST_LIMIT, i32::MAX as u64) as usize
}

/// The same for all that is decoded together: a batch of rows, or the streams of an ORC stripe.
pub(crate) fn most_bytes_at_once(file: &DataFile) -> u64 {
    file.size.saturating_mul(32).max(4 * LEAST_LIMIT)
}

/// Checks that a record of text has not too many of the `marks` that come between values. Each value takes far more
/// memory than its shortest text, which compresses to almost nothing.
#[inline]
pub(crate) fn check_values(file: &DataFile, record: &[u8], marks: &[u8]) -> Result<(), String> {
    let most = most_bytes(file) / 8;
    if record.len() > most && record.iter().filter(|byte| marks.contains(byte)).nth(most).is_some() {
        return Err(format!("a record has more than the limit of {most} values."));
    }
    Ok(())
}

/// Counts decoded bytes against a limit.
pub(crate) struct Allowance {
    most: u64,
    spent: u64,
}

impl Allowance {
    pub fn of(most: u64) -> Allowance {
        Allowance { most, spent: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > self.most {
            return Err(invalid(format!("it decompresses to more than the limit of {} bytes", self.most)));
        }
        Ok(())
    }
}
