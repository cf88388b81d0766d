//! Where one operator keeps its input: in memory while the budget lasts, and then on disk.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, OnceLock};

use catalyst_types::Result;

use super::Memory;
use super::spill_file::SpillFile;
use crate::packed::Page;
use crate::profile;

/// One operator's part of the budget, and its spill file. Its threads share it.
pub struct Store {
    memory: Memory,
    held: AtomicUsize,
    file: OnceLock<Result<Arc<SpillFile>>>,
}

/// Some of the budget, which is given back when this is dropped.
pub struct Held {
    store: Arc<Store>,
    bytes: usize,
}

/// A page that has been put away.
pub struct StoredPage {
    pub rows: usize,
    pub bytes: usize,
    place: Place,
}

enum Place {
    Memory { page: Arc<Page>, _held: Held },
    Disk(Arc<SpillFile>, Range<u64>),
}

impl Store {
    pub(super) fn new(memory: Memory) -> Store {
        Store { memory, held: AtomicUsize::new(0), file: OnceLock::new() }
    }

    /// How much one thread may fill with the piece that it is working on. That is not counted, but all threads'
    /// together come to an eighth of the limit.
    pub fn working_bytes(&self) -> usize {
        static THREADS: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        (self.memory.limit() / 8 / *THREADS).max(1)
    }

    /// Claims `bytes` of the budget, if there is room.
    pub fn hold(self: &Arc<Self>, bytes: usize) -> Option<Held> {
        self.memory.take(bytes, self.held.load(Relaxed)).then(|| {
            let held = self.held.fetch_add(bytes, Relaxed) + bytes;
            profile::holds(|| held);
            Held { store: self.clone(), bytes }
        })
    }

    pub fn keep(self: &Arc<Self>, page: Page) -> Result<StoredPage> {
        let (rows, bytes) = (page.keys.len(), page.bytes());
        let place = match self.hold(bytes) {
            Some(_held) => Place::Memory { page: Arc::new(page), _held },
            None => {
                let create = || SpillFile::create(&self.memory.spill_directory).map(Arc::new);
                let (file, bytes) = (self.file.get_or_init(create).clone()?, page.to_bytes());
                profile::spilled(bytes.len());
                let place = file.append(&bytes)?;
                Place::Disk(file, place)
            }
        };
        Ok(StoredPage { rows, bytes, place })
    }
}

impl Held {
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.store.held.fetch_sub(self.bytes, Relaxed);
        self.store.memory.give_back(self.bytes);
    }
}

impl StoredPage {
    pub fn is_in_memory(&self) -> bool {
        matches!(self.place, Place::Memory { .. })
    }

    pub fn load(&self) -> Result<Arc<Page>> {
        match &self.place {
            Place::Memory { page, .. } => Ok(page.clone()),
            Place::Disk(file, place) => Ok(Arc::new(Page::from_bytes(&file.read(place)?))),
        }
    }
}
