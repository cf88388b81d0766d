//! A chess clock for each thread: its time runs for one operator, and stops while another works or while it waits.
//!
//! So a sort's time leaves out that of the scan which it pulls its rows from, and the times can be added up.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::Node;

thread_local! {
    static RUNNING: RefCell<Option<(Account, Instant)>> = const { RefCell::new(None) };
}

/// One of an operator's two times.
#[derive(Clone)]
pub struct Account {
    pub(super) node: Arc<Node>,
    is_giving: bool,
}

impl Account {
    pub(super) fn taking(node: Arc<Node>) -> Account {
        Account { node, is_giving: false }
    }

    pub(super) fn giving(node: Arc<Node>) -> Account {
        Account { node, is_giving: true }
    }

    /// The one that this thread's clock runs for.
    pub fn current() -> Option<Account> {
        RUNNING.with_borrow(|running| running.as_ref().map(|(account, _)| account.clone()))
    }
}

/// Does `work` with the clock running for `account`.
pub fn charge<T>(account: Option<Account>, work: impl FnOnce() -> T) -> T {
    struct Resume(Option<Account>);
    impl Drop for Resume {
        fn drop(&mut self) {
            switch_to(self.0.take());
        }
    }
    let _outer = Resume(switch_to(account));
    work()
}

/// Stops the clock while this thread waits for others, which run their own.
pub fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    charge(None, wait)
}

/// Settles the account that was running, and returns it.
fn switch_to(next: Option<Account>) -> Option<Account> {
    let (account, since) = RUNNING.replace(next.map(|next| (next, Instant::now())))?;
    let nanos = if account.is_giving { &account.node.giving_nanos } else { &account.node.taking_nanos };
    nanos.fetch_add(since.elapsed().as_nanos() as u64, Relaxed);
    Some(account)
}
