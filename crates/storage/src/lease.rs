//! A lock for file systems that have none.
//!
//! Whoever wants a directory writes a file of its own under `.catalyst-lock`, and then lists them. It has the lock if
//! it is alone, and otherwise withdraws and tries again. Of two that try at once, the later lister sees the other.
//!
//! The holder keeps rewriting its file. One that has not been rewritten for [`EXPIRY`] is a dead process's, and is
//! deleted. Ages are measured against the file just written, so only the server's clock matters.

use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use crate::error::cannot;
use crate::operations::unique_id;
use crate::system::Deletion;
use crate::{Location, Result};

const LEASES: &str = ".catalyst-lock";
const RENEWAL: Duration = Duration::from_secs(4);
/// A holder that has not renewed for this long stops, well before anybody may take over.
const VALIDITY: Duration = Duration::from_secs(20);
pub(crate) const EXPIRY: Duration = Duration::from_secs(30);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct Lease {
    file: Location,
    /// When the last renewal that came in time began. Unlike an `Instant`, this counts while a laptop sleeps.
    renewed: Arc<Mutex<SystemTime>>,
    /// Dropping the sender stops the thread.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lease {
    pub fn take(directory: &Location) -> Result<Lease> {
        let mut pause = Duration::from_millis(20);
        loop {
            if let Some(lease) = Lease::take_if_free(directory)? {
                return Ok(lease);
            }
            // Pauses of random length keep two rivals from meeting again and again.
            thread::sleep(pause * (RandomState::new().hash_one(()) % 100) as u32 / 100);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    pub fn take_if_free(directory: &Location) -> Result<Option<Lease>> {
        let leases = directory.join(LEASES);
        let renewed = Arc::new(Mutex::new(SystemTime::now()));
        let mut lease = Lease { file: leases.join(unique_id()), renewed, renewer: None };
        lease.file.write(&[])?;
        let (own, others): (Vec<_>, Vec<_>) =
            leases.list()?.into_iter().partition(|entry| entry.location == lease.file);
        let Some(own) = own.first() else { return Ok(None) };
        for other in others {
            if own.status.modified < other.status.modified + EXPIRY {
                return Ok(None);
            }
            other.location.delete(Deletion::File)?;
        }
        lease.keep_renewing();
        Ok(Some(lease))
    }

    /// Waits, writing nothing, for the holder of `directory` to delete `marker`. False if no holder lives to do so.
    pub fn outwait(directory: &Location, marker: &Location) -> Result<bool> {
        let (mut renewal, mut seen_at) = (None, Instant::now());
        loop {
            let latest = directory.join(LEASES).list()?.iter().map(|lease| lease.status.modified).max();
            if !marker.try_exists()? {
                return Ok(true);
            } else if latest.is_none() || (latest == renewal && seen_at.elapsed() > EXPIRY) {
                return Ok(false);
            } else if latest != renewal {
                (renewal, seen_at) = (latest, Instant::now());
            }
            thread::sleep(LONGEST_PAUSE / 4);
        }
    }

    fn keep_renewing(&mut self) {
        let file = self.file.clone();
        let renewed = self.renewed.clone();
        let (stop, stopped) = mpsc::channel();
        let renew = move || {
            while stopped.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
                let began = SystemTime::now();
                if file.write(&[]).is_ok() && is_recent(&renewed) {
                    *renewed.lock().unwrap_or_else(PoisonError::into_inner) = began;
                }
            }
        };
        self.renewer = Some((stop, thread::spawn(renew)));
    }

    pub fn check(&self) -> Result<()> {
        if is_recent(&self.renewed) {
            return Ok(());
        }
        cannot("keep the lock", &self.file, format!("it went {} seconds without renewal", VALIDITY.as_secs()))
    }
}

fn is_recent(time: &Mutex<SystemTime>) -> bool {
    time.lock().unwrap_or_else(PoisonError::into_inner).elapsed().unwrap_or_default() < VALIDITY
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.renewer.take() {
            drop(stop);
            let _ = thread.join();
        }
        // A file that cannot be deleted expires.
        if self.file.delete(Deletion::File).is_ok() {
            self.file.parent().as_ref().map(Location::remove_if_empty);
        }
    }
}
