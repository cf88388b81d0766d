//! Learns how many rows a pipeline really gives, by running a little of it early.
//!
//! A morsel knows the size of its source, but not how much of that its filters and joins let through.

use catalyst_types::Result;

use super::{Morsel, Threads, expected_rows};

/// With fewer morsels, the sample would be too much of the whole.
const LEAST_MORSELS: usize = 6;

/// A guess at how many rows `morsels` give. Two of them are run, and keep their rows for later.
pub fn sampled_rows(morsels: &mut [Morsel]) -> Result<u64> {
    let (count, expected) = (morsels.len(), expected_rows(morsels));
    if count < LEAST_MORSELS {
        return Ok(expected);
    }
    let sample = morsels.iter_mut().skip(count / 4).step_by(count / 2).take(2).collect();
    let share = |morsel: &mut Morsel| {
        Ok(morsel.run_early().map_or(1.0, |rows| rows as f64 / morsel.expected_rows.max(1) as f64))
    };
    let shares = Threads::for_rows(expected).map(sample, share)?;
    Ok((expected as f64 * shares[0].midpoint(shares[1])) as u64)
}
