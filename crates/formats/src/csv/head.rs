//! Looks at the first records of a CSV file: for the names of its columns, and for signs that it would be
//! misread.

use std::collections::HashMap;

use catalyst_records::csv::Fields;
use catalyst_records::{Mode, excerpt};
use catalyst_storage::DataFile;
use catalyst_types::Result;

use super::Csv;
use crate::error::read_error;

/// How many lines are looked at.
const SAMPLE_LINES: usize = 10;

/// The first record of a file.
pub(super) struct Head {
    /// What Spark would call the columns.
    pub names: Vec<String>,
    /// The offset in the file at which the record ends.
    pub end: u64,
}

impl Csv {
    /// `None` if the file has no record. `declared` has the table's column names, if they are known yet.
    pub(super) fn head(&self, file: &DataFile, declared: Option<&[&str]>) -> Result<Option<Head>> {
        let is_careful = self.policy.mode == Mode::Careful;
        if is_careful && !self.separator_chosen && declared.is_none_or(|names| names.len() > 1) {
            self.check_separator(file)?;
        }
        let (mut lines, mut fields) = (self.layout.read_all(file)?, Fields::default());
        let Some(record) = self.next_record(&mut lines, &mut fields)? else { return Ok(None) };
        let cell = |index| self.codec.value(&fields, record, index).filter(|_| self.has_header);
        let cells: Vec<_> = (0..fields.count()).map(cell).collect();
        let names = column_names(&cells);
        let lone_title =
            cells[0].filter(|_| is_careful && cells[1..].iter().all(Option::is_none)).map(excerpt);
        let checks_header = self.has_header && !self.enforce_schema.unwrap_or(!is_careful);
        if let Some(declared) = declared.filter(|declared| checks_header && !agrees(&cells, &names, declared))
        {
            return Err(lines.error(format!(
                "the header has the columns ({}), but the table has ({}). To take the fields by position, \
                 set the option enforceSchema to 'true'.",
                names.join(", "),
                declared.join(", ")
            )));
        }
        let head = Head { names, end: lines.position() };
        // A spreadsheet pads its title with separators, and may leave empty rows below it.
        for title in lone_title.iter().cycle().take(SAMPLE_LINES) {
            let Some(record) = self.next_record(&mut lines, &mut fields)? else { break };
            if (1..fields.count()).any(|index| fields.get(record, index).is_some()) {
                return Err(lines.error(format!(
                    "there are several fields, but the header above is only {title}. If that is a title, \
                     remove it, or give its first character as the option comment. If not, set the option \
                     mode to 'PERMISSIVE'."
                )));
            }
        }
        Ok(Some(head))
    }

    /// Fails if some other common separator cuts the first lines into equally many fields, and the comma does
    /// not.
    fn check_separator(&self, file: &DataFile) -> Result<()> {
        let (mut lines, mut sample) = (self.layout.read_all(file)?, Vec::new());
        while sample.len() < SAMPLE_LINES && lines.advance()? {
            let is_continued = |line: &String| self.codec.syntax.ends_in_quotes(line.as_bytes(), false);
            if sample.last().is_some_and(is_continued) {
                sample.truncate(1.max(sample.len() - 1));
                break;
            }
            if !self.codec.syntax.is_ignored(lines.bytes()) {
                sample.push(lines.text()?.to_owned());
            }
        }
        let fits = |separator: &str| {
            let (mut syntax, mut fields) = (self.codec.syntax.clone(), Fields::default());
            syntax.separator = separator.into();
            let mut widths = sample.iter().map(|line| {
                syntax.split(line, &mut fields);
                fields.count()
            });
            widths.next().is_some_and(|first| first > 1 && widths.all(|width| width == first))
        };
        match [";", "\t", "|", "\x01"].into_iter().find(|other| fits(other) && !fits(",")) {
            None => Ok(()),
            Some(other) => {
                let other = if other == "\x01" { "\\001".into() } else { other.escape_default().to_string() };
                let remedy = format!("Set the option sep to '{other}', or to ',' if commas are meant.");
                Err(read_error(
                    file,
                    format!("line 1: the fields seem to be separated by '{other}'. {remedy}"),
                ))
            }
        }
    }
}

/// A missing name is `_c` and its position. Names that occur twice get their positions appended.
fn column_names(cells: &[Option<&str>]) -> Vec<String> {
    let mut counts = HashMap::new();
    cells.iter().flatten().for_each(|name| *counts.entry(name.to_lowercase()).or_insert(0) += 1);
    let name = |(position, cell): (usize, &Option<&str>)| match *cell {
        None | Some("") => format!("_c{position}"),
        Some(name) if counts[&name.to_lowercase()] > 1 => format!("{name}{position}"),
        Some(name) => name.into(),
    };
    cells.iter().enumerate().map(name).collect()
}

/// Only letters and digits are compared, so `Order ID` agrees with `order_id`. An empty cell agrees with
/// anything.
fn agrees(cells: &[Option<&str>], names: &[String], declared: &[&str]) -> bool {
    let essence = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let same = |(index, cell): (usize, &Option<&str>)| {
        let is_declared =
            |name: &str| declared.get(index).is_some_and(|declared| essence(declared) == essence(name));
        cell.is_none_or(|cell| is_declared(cell) || is_declared(&names[index]))
    };
    cells.len() >= declared.len() && cells.iter().enumerate().all(same)
}
