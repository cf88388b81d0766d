//! Runs morsels to their end, into sinks that each belong to one thread and so need no locks.

use std::sync::{Mutex, OnceLock};

use catalyst_types::{Batch, Error, Result};

use super::pool::catching_panics;
use super::{Morsel, Threads};
use crate::job::start_pipeline;

/// Whether a sink cares which rows it gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// A thread takes the next morsel whenever it is free, which balances the load best.
    Any,
    /// Each sink gets consecutive morsels, so the sinks, one after another, see the rows in order.
    Kept,
    /// The order is kept, and each morsel has a sink of its own, unless there are very many.
    Apart,
}

const MOST_MORSELS_APART: usize = 64;

/// The batches for one sink. None is empty. They end early once anything in the job has failed.
pub type Share<'a> = &'a mut dyn Iterator<Item = Batch>;

/// Calls `sink` with each share of the rows.
pub fn fold<T: Send>(
    morsels: Vec<Morsel>,
    order: Order,
    sink: impl Fn(Share) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let threads = Threads::for_morsels(&morsels);
    if order == Order::Kept || (order == Order::Apart && morsels.len() > MOST_MORSELS_APART) {
        return fold_runs(morsels, threads.count(), |_, share| sink(share));
    }
    start_pipeline(morsels.len());
    if order == Order::Apart {
        return drain(threads, morsels.into_iter().map(std::iter::once).collect(), |_, share| sink(share));
    }
    let sinks = threads.count().min(morsels.len()).max(1);
    let queue = Mutex::new(morsels.into_iter());
    let share = || std::iter::from_fn(|| queue.lock().ok()?.next());
    drain(threads, (0..sinks).map(|_| share()).collect(), |_, share| sink(share))
}

/// Cuts `morsels` into at most `runs` runs of similar size, and calls `sink` with each one's number and rows.
pub fn fold_runs<T: Send>(
    morsels: Vec<Morsel>,
    runs: usize,
    sink: impl Fn(usize, Share) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    start_pipeline(morsels.len());
    let threads = Threads::for_morsels(&morsels);
    let weight = |morsel: &Morsel| u128::from(morsel.expected_rows) + 1;
    let (total, mut before) = (morsels.iter().map(weight).sum::<u128>(), 0);
    let mut shares: Vec<Vec<Morsel>> = (0..runs).map(|_| Vec::new()).collect();
    for morsel in morsels {
        let middle = before + weight(&morsel) / 2;
        before += weight(&morsel);
        shares[(middle * runs as u128 / total) as usize].push(morsel);
    }
    drain(threads, shares.into_iter().filter(|share| !share.is_empty()).map(Vec::into_iter).collect(), sink)
}

fn drain<T: Send>(
    threads: Threads,
    shares: Vec<impl Iterator<Item = Morsel> + Send>,
    sink: impl Fn(usize, Share) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let failure = OnceLock::<Error>::new();
    let fail = |error| _ = failure.set(error);
    let results = threads.map(shares.into_iter().enumerate().collect(), |(number, morsels)| {
        let mut steps = morsels.flatten();
        let batches = std::iter::from_fn(|| match failure.get() {
            None => steps.next()?.map_err(fail).ok(),
            Some(_) => None,
        });
        let result = catching_panics(|| sink(number, &mut batches.filter(|batch| batch.rows > 0).fuse()));
        Ok(result.map_err(fail).ok())
    })?;
    failure.into_inner().map_or_else(|| Ok(results.into_iter().flatten().collect()), Err)
}
