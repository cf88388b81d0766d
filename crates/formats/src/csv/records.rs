//! Finds the records of a CSV file, which are lines except where a quoted field holds a line break.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use catalyst_records::Mode;
use catalyst_records::csv::Fields;
use catalyst_types::Result;

use super::Csv;
use crate::Split;
use crate::format::SplitKind;
use crate::lines::Lines;

/// For offsets in one file, where the first record at or after each starts.
///
/// Whether a line break is inside quotes cannot be seen from nearby. So the splits of a file share one quick
/// pass from its start, which goes only as far as they have asked.
#[derive(Debug, Default)]
pub(crate) struct RecordStarts(Mutex<BTreeMap<u64, u64>>);

impl Csv {
    /// The lines of a split, from the start of its first record.
    pub(super) fn open(&self, split: &Split) -> Result<Lines> {
        let (SplitKind::Records(starts), true, offset @ 1..) =
            (&split.kind, self.multi_line, split.range.start)
        else {
            return self.layout.read(split);
        };
        let mut starts = starts.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = starts.range(..=offset).next_back().map_or(0, |(_, start)| *start);
        let mut lines = self.layout.read_from(split, known)?;
        while lines.position() < offset && lines.advance()? {
            if !self.codec.syntax.is_ignored(lines.bytes()) {
                self.complete_record(&mut lines)?;
            }
        }
        starts.insert(offset, lines.position());
        Ok(lines)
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
        if fields.has_stray_quote && (spans_lines || (self.multi_line && self.policy.mode == Mode::Careful)) {
            return Err(lines.error(
                "a field starts with a quote but does not end with one. Set the option escape to '\"' if \
                 backslashes are ordinary characters, quote to '' if quotes are, or multiLine to 'false' \
                 to read each line alone.",
            ));
        }
        Ok(Some(record))
    }
}
