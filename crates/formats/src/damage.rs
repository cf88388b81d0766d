//! Makes an error that names the file of whatever goes wrong while it is decoded.

use std::cell::Cell;
use std::fmt::Display;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use catalyst_storage::DataFile;
use catalyst_types::Result;

use crate::error::read_error;

/// What even the smallest file may decompress to. Tests reach it sooner.
const LEAST_LIMIT: u64 = if cfg!(test) { 2 << 20 } else { 256 << 20 };

thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });

/// Runs a decoder of `format`. Those of other crates check much of their input with assertions, so a panic means a
/// damaged file, and is not printed.
pub(crate) fn decoding<T, E: Display>(
    format: &str,
    file: &DataFile,
    run: impl FnOnce() -> Result<T, E>,
) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                report(panic)
            }
        }));
    });
    let outer = IS_DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    IS_DECODING.set(outer);
    let cause = match outcome {
        Ok(Ok(decoded)) => return Ok(decoded),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            message.unwrap_or("its decoder gave up").into()
        }
    };
    Err(read_error(file, format!("it is damaged, or is not {format} ({cause}).")))
}

/// The error for bytes that break the rules of their format.
#[cold]
pub(crate) fn invalid(problem: impl Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.to_string())
}

/// The most bytes that one record or block of `file` may take in memory. It grows with the file, so that it stops
/// only a small file that decompresses to something huge.
pub(crate) fn most_bytes(file: &DataFile) -> usize {
    file.size.saturating_mul(32).clamp(LEAST_LIMIT, i32::MAX as u64) as usize
}

/// The same for all that is decoded together: a batch of Parquet's rows, or a stripe of ORC's.
pub(crate) fn most_bytes_at_once(file: &DataFile) -> u64 {
    file.size.saturating_mul(32).max(4 * LEAST_LIMIT)
}

/// Counts decoded bytes against such a limit.
pub(crate) struct Allowance {
    most: u64,
    spent: u64,
}

impl Allowance {
    pub fn of(most: u64) -> Allowance {
        Allowance { most, spent: 0 }
    }

    pub fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > self.most {
            return Err(invalid(format!("it decompresses to more than the limit of {} bytes", self.most)));
        }
        Ok(())
    }
}
