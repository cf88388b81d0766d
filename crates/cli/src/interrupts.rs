//! Turns Ctrl-C into a cancelled statement, so that a write can clear up after itself.
//!
//! The handlers only set flags, so no thread is started. While no statement runs, Ctrl-C ends the process as usual.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use catalyst_session::Job;
use signal_hook::consts::SIGINT;
use signal_hook::{SigId, flag, low_level};

/// What Ctrl-C does in this process.
pub struct Interrupts {
    is_pressed: Arc<AtomicBool>,
    /// Whether the next Ctrl-C ends the process. A first one sets it, for a statement that does not stop.
    is_fatal: Arc<AtomicBool>,
    ending: SigId,
}

impl Interrupts {
    pub fn catch() -> io::Result<Interrupts> {
        let is_pressed = Arc::new(AtomicBool::new(false));
        let is_fatal = Arc::new(AtomicBool::new(true));
        // Handlers run in the order that they are registered.
        let ending = flag::register_conditional_default(SIGINT, is_fatal.clone())?;
        flag::register(SIGINT, is_fatal.clone())?;
        flag::register(SIGINT, is_pressed.clone())?;
        Ok(Interrupts { is_pressed, is_fatal, ending })
    }

    /// From now on, no number of presses ends the process.
    pub fn keep_process(&self) {
        low_level::unregister(self.ending);
    }

    /// Does `work`, during which Ctrl-C cancels every [job](Self::job).
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_pressed.store(false, SeqCst);
        self.is_fatal.store(false, SeqCst);
        let outcome = work();
        self.is_fatal.store(true, SeqCst);
        outcome
    }

    /// A new job for Ctrl-C to cancel.
    pub fn job(&self) -> Job {
        Job::cancelled_by(self.is_pressed.clone())
    }

    pub fn is_pressed(&self) -> bool {
        self.is_pressed.load(SeqCst)
    }

    /// Ends the process as Ctrl-C would have. Only then does a shell's loop around this command stop too.
    pub fn end_process(&self) {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
}
