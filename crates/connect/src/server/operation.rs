//! The responses of one running plan, between the thread that makes them and the call that sends them.
//!
//! The thread waits while the client is behind, so a large result takes little memory. Responses are numbered, and are
//! held for a while after they are sent, so that a client that loses its connection can *reattach* where it left off.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytes::Bytes;
use catalyst_session::Job;
use catalyst_session::types::{Error, Result, bail};
use futures_util::stream::{self, BoxStream, StreamExt};
use tokio::sync::Notify;
use tonic::Status;

use crate::errors::status;
use crate::lock;

/// How many bytes may wait to be sent.
const MOST_UNSENT: usize = 4 << 20;
/// How many that are sent are held until the client says that it has them. More than these can hardly be on their way.
const MOST_UNCONFIRMED: usize = 32 << 20;

pub type Responses = BoxStream<'static, Result<Bytes, Status>>;

#[derive(Default)]
pub struct Operation {
    pub job: Job,
    pub tags: Vec<String>,
    pub is_reattachable: bool,
    state: Mutex<State>,
    has_room: Condvar,
    has_news: Notify,
}

#[derive(Default)]
struct State {
    unconfirmed: VecDeque<Bytes>,
    unsent: VecDeque<Bytes>,
    /// The number of the first of `unconfirmed`.
    first: usize,
    outcome: Option<Result<(), Status>>,
    /// How many calls have attached. Only the latest is sent anything.
    readers: usize,
    detached_at: Option<Instant>,
    is_released: bool,
    is_abandoned: bool,
}

fn size(responses: &VecDeque<Bytes>) -> usize {
    responses.iter().map(Bytes::len).sum()
}

impl Operation {
    pub fn new(tags: Vec<String>, is_reattachable: bool) -> Operation {
        Operation { tags, is_reattachable, ..Operation::default() }
    }

    /// Adds the next response, once there is room for it.
    pub fn push(&self, response: Bytes) -> Result<()> {
        let is_full = |state: &mut State| size(&state.unsent) >= MOST_UNSENT && self.job.check().is_ok();
        let mut state =
            self.has_room.wait_while(lock(&self.state), is_full).unwrap_or_else(PoisonError::into_inner);
        // A command that has taken effect is not reported as cancelled, so only a wait is cut short.
        if state.is_released || size(&state.unsent) >= MOST_UNSENT {
            return self.job.check();
        }
        state.unsent.push_back(response);
        self.has_news.notify_waiters();
        Ok(())
    }

    pub fn finish(&self, outcome: Result<(), Status>) {
        lock(&self.state).outcome.get_or_insert(outcome);
        self.has_news.notify_waiters();
    }

    /// Cancels it, and says whether it was still running.
    pub fn interrupt(&self) -> bool {
        let state = lock(&self.state);
        self.job.cancel();
        self.has_room.notify_all();
        state.outcome.is_none()
    }

    /// Forgets the responses up to and including this one.
    pub fn confirm(&self, number: usize) {
        let mut state = lock(&self.state);
        while state.first <= number && state.unconfirmed.pop_front().is_some() {
            state.first += 1;
        }
    }

    /// Stops it, and forgets all of its responses.
    pub fn release(&self) {
        self.interrupt();
        let mut state = lock(&self.state);
        // Whoever is still reading must not take what is lost here for the end of the rows.
        if !state.unsent.is_empty() || state.outcome.is_none() {
            state.outcome =
                Some(Err(status(&Error::new("OPERATION_CANCELED", "The result was released."), true)));
        }
        (state.unconfirmed, state.unsent, state.is_released) = (VecDeque::new(), VecDeque::new(), true);
        self.has_news.notify_waiters();
    }

    pub fn abandon_after(&self, timeout: Duration) {
        let mut state = lock(&self.state);
        if !state.is_released && state.detached_at.is_some_and(|since| since.elapsed() > timeout) {
            state.is_abandoned = true;
            drop(state);
            self.release();
        }
    }

    pub fn is_released(&self) -> bool {
        lock(&self.state).is_released
    }

    /// An abandoned one is remembered: a client that is told of no such operation would run its plan again.
    pub fn can_be_forgotten(&self) -> bool {
        let state = lock(&self.state);
        state.is_released && !state.is_abandoned
    }

    /// The responses from number `next` on.
    pub fn attach(self: &Arc<Self>, next: usize) -> Result<Responses> {
        let mut state = lock(&self.state);
        if state.is_released {
            bail!("INVALID_HANDLE.OPERATION_ABANDONED", "Nobody was reading the result, so it is gone.");
        }
        let Some(received) =
            next.checked_sub(state.first).filter(|received| *received <= state.unconfirmed.len())
        else {
            bail!("INVALID_CURSOR.POSITION_NOT_AVAILABLE", "Response {next} is no longer held.")
        };
        let mut again = state.unconfirmed.split_off(received);
        again.append(&mut state.unsent);
        (state.unsent, state.readers, state.detached_at) = (again, state.readers + 1, None);
        self.has_news.notify_waiters();
        let reader = Reader { operation: self.clone(), number: state.readers };
        Ok(stream::unfold(reader, async |reader| Some((reader.next().await.transpose()?, reader))).boxed())
    }
}

/// One call's place in the responses.
struct Reader {
    operation: Arc<Operation>,
    number: usize,
}

impl Reader {
    async fn next(&self) -> Result<Option<Bytes>, Status> {
        loop {
            let news = self.operation.has_news.notified();
            if let Some(ready) = self.take() {
                return ready;
            }
            news.await;
        }
    }

    fn take(&self) -> Option<Result<Option<Bytes>, Status>> {
        let mut state = lock(&self.operation.state);
        if state.readers != self.number {
            return Some(Err(status(
                &Error::new("INVALID_CURSOR.DISCONNECTED", "Another call reads the result now."),
                true,
            )));
        }
        let Some(response) = state.unsent.pop_front() else {
            return state.outcome.clone().map(|outcome| outcome.map(|()| None));
        };
        self.operation.has_room.notify_all();
        if self.operation.is_reattachable {
            while size(&state.unconfirmed) > MOST_UNCONFIRMED {
                state.unconfirmed.pop_front();
                state.first += 1;
            }
            state.unconfirmed.push_back(response.clone());
        }
        Some(Ok(Some(response)))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        if !self.operation.is_reattachable {
            return self.operation.release();
        }
        let mut state = lock(&self.operation.state);
        if state.readers == self.number {
            state.detached_at = Some(Instant::now());
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    /// The first byte of the response that is ready, if one is.
    fn ready(responses: &mut Responses) -> Option<Result<u8, String>> {
        let response = responses.next().now_or_never()??;
        Some(response.map(|bytes| bytes[0]).map_err(|status| status.message().into()))
    }

    #[test]
    fn a_client_that_reattaches_goes_on_where_it_left_off() {
        let operation = Arc::new(Operation::new(Vec::new(), true));
        (0..3).for_each(|number| operation.push(vec![number].into()).unwrap());
        let mut lost = operation.attach(0).unwrap();
        assert_eq!([ready(&mut lost), ready(&mut lost)], [Some(Ok(0)), Some(Ok(1))]);

        operation.confirm(0);
        assert!(operation.attach(0).is_err());
        let mut again = operation.attach(1).unwrap();
        assert!(ready(&mut lost).unwrap().unwrap_err().contains("DISCONNECTED"));
        assert_eq!(
            [ready(&mut again), ready(&mut again), ready(&mut again)],
            [Some(Ok(1)), Some(Ok(2)), None]
        );

        operation.abandon_after(Duration::ZERO);
        assert!(!operation.is_released());
        drop(again);
        operation.abandon_after(Duration::ZERO);
        assert!(
            operation.job.check().is_err() && operation.attach(3).is_err() && !operation.can_be_forgotten()
        );
    }

    #[test]
    fn a_query_waits_for_its_client_until_it_is_interrupted() {
        let operation = Arc::new(Operation::new(Vec::new(), false));
        let mut responses = operation.attach(0).unwrap();
        let pushed = std::thread::scope(|scope| {
            let query = scope.spawn(|| {
                (0..=255)
                    .take_while(|number| operation.push(vec![*number; MOST_UNSENT].into()).is_ok())
                    .count()
            });
            while ready(&mut responses).is_none() {
                std::thread::yield_now();
            }
            assert!(operation.interrupt());
            query.join().unwrap()
        });
        assert!(pushed <= 2, "{pushed}");
    }
}
