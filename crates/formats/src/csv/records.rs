//! Finds the records of a CSV file, which are lines except where a quoted field holds a line break.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use catalyst_records::Mode;
use catalyst_records::csv::Fields;
use catalyst_types::{Error, Result};

use super::Csv;
use super::head::Head;
use crate::Split;
use crate::lines::{Lines, SLOW_RECORDS};
use crate::split::SplitKind;

/// What the splits of one file find out once, and share.
#[derive(Debug, Default)]
pub(crate) struct Landmarks {
    head: OnceLock<Result<Option<Head>>>,
    /// For some offsets, where the first record at or after each starts.
    ///
    /// Whether a line break is inside quotes cannot be seen from nearby. So this takes one quick pass from the start
    /// of the file, which goes only as far as the splits have asked.
    starts: Mutex<BTreeMap<u64, u64>>,
}

impl Csv {
    /// The lines of a split, from the start of its first row. `declared` has the table's column names, if they are
    /// known yet.
    pub(super) fn open(&self, split: &Split, declared: Option<&[&str]>) -> Result<Lines> {
        let SplitKind::Records(landmarks) = &split.kind else {
            return Err(Error::internal("a split of another format was read as CSV"));
        };
        let head =
            landmarks.head.get_or_init(|| self.head(&split.file, declared)).as_ref().map_err(Error::clone)?;
        let mut lines = self.layout.read_from(split, self.first_record(split, landmarks)?)?;
        if self.has_header && head.as_ref().is_some_and(|head| lines.position() < head.end) {
            self.next_record(&mut lines, &mut Fields::default())?;
        }
        Ok(lines)
    }

    /// An offset from which the first line is the first record of a split.
    fn first_record(&self, split: &Split, landmarks: &Landmarks) -> Result<u64> {
        let (offset, syntax) = (split.range.start, &self.codec.syntax);
        if offset == 0 || !self.multi_line {
            return Ok(offset);
        }
        let mut starts = landmarks.starts.lock().unwrap_or_else(PoisonError::into_inner);
        let known = starts.range(..=offset).next_back().map_or(0, |(_, start)| *start);
        let mut lines = self.layout.read_range(&split.file, known..offset)?;
        'blocks: loop {
            while lines.skip_block(|block| syntax.are_whole_records(block))? {}
            for _ in 0..SLOW_RECORDS {
                if !lines.advance()? {
                    break 'blocks;
                } else if !syntax.is_ignored(lines.bytes()) {
                    self.complete_record(&mut lines)?;
                }
            }
        }
        starts.insert(offset, lines.position());
        Ok(lines.position())
    }

    /// Extends the current line until no quote is open. Gives whether that took more lines.
    #[inline]
    fn complete_record(&self, lines: &mut Lines) -> Result<bool> {
        let mut seen = 0;
        while self.multi_line && self.codec.syntax.ends_in_quotes(&lines.bytes()[seen..], seen > 0) {
            let length = lines.bytes().len();
            if !lines.extend()? {
                break;
            }
            seen = length;
        }
        Ok(seen > 0)
    }

    /// Moves to the next record, cuts it into `fields`, and gives its text.
    #[inline]
    pub(super) fn next_record<'a>(
        &self,
        lines: &'a mut Lines,
        fields: &mut Fields,
    ) -> Result<Option<&'a str>> {
        loop {
            if !lines.advance()? {
                return Ok(None);
            }
            if !self.codec.syntax.is_ignored(lines.bytes()) {
                break;
            }
        }
        let spans_lines = self.complete_record(lines)?;
        let record = lines.text()?;
        self.codec.syntax.split(record, fields);
        // No mode makes up for this: the rows that a stray quote swallowed would be gone.
        let is_careful = self.multi_line && self.policy.mode == Mode::Careful && !self.inner_quotes_chosen;
        if fields.has_stray_quote && (spans_lines || is_careful) {
            return Err(lines.error(
                "a field starts with a quote but does not end with one. Set the option escape to '\"' if \
                 backslashes are ordinary characters, quote to '' if quotes are, or multiLine to 'false' \
                 to read each line alone.",
            ));
        }
        Ok(Some(record))
    }
}
