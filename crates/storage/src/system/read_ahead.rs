//! Turns the small reads of a file format into few, large requests.
//!
//! A request to a server takes about as long as receiving a megabyte, so none asks for less. A reader that keeps going
//! forward gets more each time, in proportion to what it has read, which bounds what is fetched in vain.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;

use super::Source;

const LEAST_BYTES: u64 = 1 << 20;
const MOST_BYTES: u64 = 16 << 20;
/// What is kept of one open file, for readers that take turns among its columns.
const KEPT_BYTES: usize = 32 << 20;

/// A file of known size, and a way to `fetch` a range of it.
pub(super) struct ReadAhead<F> {
    size: u64,
    fetch: F,
    /// Oldest first.
    windows: Mutex<VecDeque<Window>>,
}

#[derive(Clone)]
struct Window {
    range: Range<u64>,
    bytes: Bytes,
    /// Where the unbroken run of windows that led to this one began.
    run_start: u64,
}

impl<F: Fn(Range<u64>) -> io::Result<Bytes>> ReadAhead<F> {
    pub fn new(size: u64, fetch: F) -> ReadAhead<F> {
        ReadAhead { size, fetch, windows: Mutex::default() }
    }

    fn window_at(&self, position: u64, wanted: u64) -> io::Result<Window> {
        let mut windows = self.windows();
        if let Some(window) = windows.iter().find(|window| window.range.contains(&position)) {
            return Ok(window.clone());
        }
        let spent =
            windows.iter().position(|window| window.range.end == position).and_then(|at| windows.remove(at));
        drop(windows);

        // A footer is read backwards from the end, so a jump to near the end takes what lies before it too.
        let start =
            if spent.is_some() { position } else { position.min(self.size.saturating_sub(LEAST_BYTES)) };
        let run_start = spent.map_or(start, |spent| spent.run_start);
        let length = wanted.max((start - run_start) / 2).clamp(LEAST_BYTES, MOST_BYTES);
        let range = start..self.size.min(start + length);
        let bytes = (self.fetch)(range.clone())?;
        if bytes.len() as u64 != range.end - range.start {
            return Err(io::Error::new(
                ErrorKind::UnexpectedEof,
                "the server sent another length than was asked for",
            ));
        }

        let (window, mut windows) = (Window { range, bytes, run_start }, self.windows());
        windows.push_back(window.clone());
        while windows.iter().map(|window| window.bytes.len()).sum::<usize>() > KEPT_BYTES {
            windows.pop_front();
        }
        Ok(window)
    }

    fn windows(&self) -> MutexGuard<'_, VecDeque<Window>> {
        self.windows.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<F: Fn(Range<u64>) -> io::Result<Bytes> + Send + Sync> Source for ReadAhead<F> {
    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        if position >= self.size || buffer.is_empty() {
            return Ok(0);
        }
        let window = self.window_at(position, buffer.len() as u64)?;
        io::Read::read(&mut &window.bytes[(position - window.range.start) as usize..], buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ranges that are fetched, in kilobytes, when `reads` of a file are made in turn.
    fn requests(size: u64, reads: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
        let (data, log) = (Bytes::from([7, 8, 9].repeat(size as usize / 3 + 1)), Mutex::new(Vec::new()));
        let file = ReadAhead::new(size, |range: Range<u64>| {
            log.lock().unwrap().push(range.start >> 10..range.end >> 10);
            Ok(data.slice(range.start as usize..range.end as usize))
        });
        for read in reads {
            let (mut bytes, mut filled) = (vec![0; (read.end - read.start) as usize], 0);
            while filled < bytes.len() {
                filled += file.read_at(&mut bytes[filled..], read.start + filled as u64).unwrap();
            }
            assert!(bytes == data[read.start as usize..read.end as usize]);
        }
        assert_eq!(file.read_at(&mut [0], size).unwrap(), 0);
        log.lock().unwrap().clone()
    }

    #[test]
    fn text_is_fetched_in_growing_ranges() {
        let reads = (0..64).map(|chunk| chunk << 17..(chunk + 1) << 17);
        assert_eq!(
            requests(20 << 20, reads),
            [0..1024, 1024..2048, 2048..3072, 3072..4608, 4608..6912, 6912..10368]
        );
    }

    #[test]
    fn a_footer_takes_one_request_and_so_does_a_column() {
        let end = 20 << 20;
        let reads = [end - 8..end, end - 9000..end - 8, 1024..5 << 20, 9 << 20..(9 << 20) + 5, 2048..4096];
        assert_eq!(requests(end, reads), [19456..20480, 1..5120, 9216..10240]);
        assert_eq!(requests(5000, [4992..5000, 4..4000]).len(), 1);
    }
}
