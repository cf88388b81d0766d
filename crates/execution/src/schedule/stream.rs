//! Hands a pipeline's rows to one consumer, in order, while the pool works a little way ahead.
//!
//! No worker ever waits. A task computes a few batches of one morsel and sends them back together with the morsel.
//! The consumer's thread starts another task for that morsel only while its buffer has room.
//!
//! An error is buffered like a batch. If the consumer stops before it gets that far, the error never happened.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc;

use catalyst_types::{Batch, Error, Result};
use rayon::ThreadPool;

use super::pool::catching_panics;
use super::{Morsel, Threads};
use crate::job::{Inherited, check_cancelled, start_pipeline};
use crate::profile;

/// Takes each batch of a result, and says whether it wants more.
pub type Consumer<'a> = &'a mut dyn FnMut(Batch) -> Result<ControlFlow<()>>;

/// The most steps that one task takes. It takes fewer at first, in case a few rows are all that is wanted.
const STEPS_PER_TASK: usize = 8;
/// How many batches a morsel may be ahead of the consumer.
const BUFFERED_BATCHES: usize = 32;

/// Gives `consume` each batch that has rows, on the calling thread.
pub fn stream(morsels: Vec<Morsel>, consume: Consumer) -> Result<()> {
    start_pipeline(morsels.len());
    if let Threads::Pool(pool) = Threads::for_morsels(&morsels) {
        return stream_ahead(morsels, pool, consume);
    }
    let mut steps = morsels.into_iter().flatten();
    while let Some(batch) = catching_panics(|| steps.next().transpose())? {
        if batch.rows > 0 && consume(batch)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// A morsel that has been started.
#[derive(Default)]
struct Lane {
    /// `None` while a task has it, and after its end.
    morsel: Option<Morsel>,
    ready: VecDeque<Result<Batch>>,
    ended: bool,
}

impl Lane {
    /// Takes a few steps, on a worker.
    fn advance(mut morsel: Morsel, steps: usize) -> Lane {
        let mut ready = VecDeque::new();
        for _ in 0..steps {
            match catching_panics(|| morsel.next().transpose()).transpose() {
                Some(Ok(batch)) => ready.extend((batch.rows > 0).then_some(Ok(batch))),
                error_or_end => {
                    ready.extend(error_or_end);
                    return Lane { morsel: None, ready, ended: true };
                }
            }
        }
        Lane { morsel: Some(morsel), ready, ended: false }
    }
}

fn stream_ahead(morsels: Vec<Morsel>, pool: &ThreadPool, consume: Consumer) -> Result<()> {
    let mut waiting = morsels.into_iter().map(|morsel| Lane { morsel: Some(morsel), ..Lane::default() });
    let (sender, receiver) = mpsc::channel();
    // `lanes[0]` is the one being consumed, and `done` lanes came before it.
    let mut lanes = VecDeque::new();
    let mut done = 0;
    let mut failed = usize::MAX;
    let mut steps = 1;
    let inherited = &Inherited::from_this_thread();
    pool.in_place_scope_fifo(|scope| {
        loop {
            lanes.extend(waiting.by_ref().take(2 * pool.current_num_threads() - lanes.len()));
            for (number, lane) in (done..failed).zip(&mut lanes) {
                if let Some(morsel) = lane.morsel.take_if(|_| lane.ready.len() < BUFFERED_BATCHES) {
                    let sender = sender.clone();
                    let task = move || _ = sender.send((number, Lane::advance(morsel, steps)));
                    scope.spawn_fifo(move |_| inherited.run(task));
                }
            }
            let Some(first) = lanes.front_mut() else { return Ok(()) };
            let mut awaited = None;
            if let Some(batch) = first.ready.pop_front() {
                check_cancelled()?;
                if consume(batch?)?.is_break() {
                    return Ok(());
                }
            } else if first.ended {
                lanes.pop_front();
                done += 1;
            } else {
                let received = profile::waiting(|| receiver.recv());
                awaited = Some(received.map_err(|error| Error::internal(error.to_string()))?);
                steps = STEPS_PER_TASK.min(steps + 1);
            }
            for (number, Lane { morsel, ready, ended }) in awaited.into_iter().chain(receiver.try_iter()) {
                if matches!(ready.back(), Some(Err(_))) {
                    failed = failed.min(number);
                }
                let lane: &mut Lane = &mut lanes[number - done];
                lane.ready.extend(ready);
                (lane.morsel, lane.ended) = (morsel, ended);
            }
        }
    })
}
