//! Writes an object: a small one in one request, and a large one in parts that are sent while the next is filled.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use object_store::buffered::BufWriter;
use object_store::path::Path as Key;
use tokio::io::AsyncWriteExt;

use super::client::Client;
use crate::system::Sink;
use crate::system::runtime::wait;

/// With the size of a part, this bounds the memory that one open file takes.
const PARTS_AT_ONCE: usize = 2;

pub(super) struct Upload {
    client: Arc<Client>,
    /// `None` once it is finished. The mutex is only there to make it `Sync`.
    writer: Mutex<Option<BufWriter>>,
}

impl Upload {
    pub fn new(client: Arc<Client>, key: Key) -> Upload {
        let writer = BufWriter::with_capacity(client.store.clone(), key, client.part_bytes);
        Upload { client, writer: Mutex::new(Some(writer.with_max_concurrency(PARTS_AT_ONCE))) }
    }

    fn writer(&mut self) -> &mut Option<BufWriter> {
        self.writer.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Upload {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer().as_mut().map_or(Ok(0), |writer| wait(writer.write(bytes)));
        written.map_err(|error| self.client.reword(error.kind(), &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for Upload {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        let ended = self.writer().take().map_or(Ok(()), |mut writer| wait(writer.shutdown()));
        ended.map_err(|error| self.client.reword(error.kind(), &error))
    }
}

impl Drop for Upload {
    /// The parts of an unfinished upload are invisible, but are paid for.
    fn drop(&mut self) {
        if let Some(mut writer) = self.writer().take() {
            let _ = wait(writer.abort());
        }
    }
}
