//! Functions that tell where and when a query runs, rather than computing from their arguments.

mod clock;
mod session;

pub use clock::reads_clock;
pub(crate) use clock::{CURRENT_TIMESTAMP, CURRENT_TIMEZONE};

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[clock::FUNCTIONS, session::FUNCTIONS];
