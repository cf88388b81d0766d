//! Turns the small reads of a file format into few, large requests.
//!
//! A request to a server takes about as long as receiving a megabyte, so few ask for less. A reader that keeps going
//! forward gets more each time, in proportion to what it has read, which bounds what is fetched in vain.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;

use super::Source;

const LEAST_BYTES: u64 = 1 << 20;
const MOST_BYTES: u64 = 16 << 20;
/// The most that is kept of one open file, for a reader that takes turns among its columns: a usual row group.
const KEPT_BYTES: u64 = 128 << 20;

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
        let spent = windows.iter().position(|window| window.range.end == position);
        let run_start = spent.map(|at| windows[at].run_start);
        // The first window of a run may hold small columns too, which are still being read.
        spent.filter(|at| Some(windows[*at].range.start) != run_start).map(|at| windows.remove(at));
        let next_kept =
            windows.iter().map(|window| window.range.start).filter(|start| *start > position).min();
        let share = KEPT_BYTES / (windows.len() as u64 + 1);
        drop(windows);

        // A footer is read backwards from the end, so a jump to near the end takes what lies before it too.
        let start =
            if spent.is_some() { position } else { position.min(self.size.saturating_sub(LEAST_BYTES)) };
        let run_start = run_start.unwrap_or(start);
        let length = wanted.max(share.min((start - run_start) / 2)).clamp(LEAST_BYTES, MOST_BYTES);
        let range = start..next_kept.unwrap_or(self.size).min(start + length);
        let bytes = (self.fetch)(range.clone())?;
        if bytes.len() as u64 != range.end - range.start {
            return Err(io::Error::new(
                ErrorKind::UnexpectedEof,
                "the server sent another length than was asked for",
            ));
        }

        let window = Window { range, bytes, run_start };
        let mut windows = self.windows();
        windows.push_back(window.clone());
        while windows.iter().map(|window| window.bytes.len() as u64).sum::<u64>() > KEPT_BYTES {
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
        let data = Bytes::from([7, 8, 9].repeat(size as usize / 3 + 1));
        let log = Mutex::new(Vec::new());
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
    fn a_wide_row_group_is_fetched_once() {
        for (columns, pages) in [(60, 10), (600, 2)] {
            const PAGE: u64 = 80 << 10;
            let page = |turn: u64| (turn % columns * pages + turn / columns) * PAGE;
            let size = columns * pages * PAGE;
            let fetched = requests(size, (0..columns * pages).map(|turn| page(turn)..page(turn) + PAGE));
            assert!(
                fetched.iter().map(|range| range.end - range.start).sum::<u64>() <= (size >> 10) * 11 / 10
            );
            assert!(fetched.len() as u64 <= 2 * (size >> 20));
        }
    }

    #[test]
    fn a_footer_takes_one_request_and_so_does_a_column() {
        let end = 20 << 20;
        let reads = [end - 8..end, end - 9000..end - 8, 1024..5 << 20, 9 << 20..(9 << 20) + 5, 2048..4096];
        assert_eq!(requests(end, reads), [19456..20480, 1..5120, 9216..10240]);
        assert_eq!(requests(5000, [4992..5000, 4..4000]).len(), 1);
    }
}
