//! Makes an error that names the file of whatever goes wrong while it is decoded.

use std::cell::Cell;
use std::fmt::Display;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use catalyst_storage::DataFile;
use catalyst_types::Result;

use crate::error::read_error;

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
