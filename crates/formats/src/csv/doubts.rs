//! Signs that a CSV file, as a person or a spreadsheet saved it, would be misread under the options that were given.
//!
//! Each check looks at a few lines, and gives the position of the one that it doubts, with what to do about it.

use catalyst_records::csv::{Fields, Syntax};
use catalyst_records::excerpt;
use catalyst_storage::DataFile;
use catalyst_types::Result;

use super::Csv;
use crate::error::read_error;
use crate::lines::Lines;

const SAMPLE_LINES: usize = 20;
const AS_IT_STANDS: &str = "If not, set the option mode to 'PERMISSIVE'.";
/// What people type where they have no number.
const NO_NUMBER: [&str; 9] = ["-", "?", "#n/a", "n/a", "na", "nan", "none", "null", "\\n"];
const TOTALS: [&str; 9] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "итого"];

/// The text of each field of a line.
type Cells = Vec<String>;
type Doubt = Option<(usize, String)>;

impl Csv {
    /// `lines` is at the start of `file`, and stays there. `columns` is how many the table has, if that is known.
    pub(super) fn check_for_doubts(
        &self,
        file: &DataFile,
        lines: &mut Lines,
        columns: Option<usize>,
    ) -> Result<()> {
        let syntax = &self.codec.syntax;
        let mut sample: Vec<_> = (1..).zip(lines.peek_lines(SAMPLE_LINES)?).collect();
        sample.retain(|(_, line)| !syntax.is_ignored(line.as_bytes()));
        if let Some(open) = sample.iter().position(|(_, line)| syntax.ends_in_quotes(line.as_bytes(), false))
        {
            sample.truncate(open.max(1));
        }
        let rows = |syntax: &Syntax| sample.iter().map(|(_, line)| cells(syntax, line)).collect::<Vec<_>>();
        // Spark, Hive and this engine name their files so, and put nothing in them but a header and rows.
        let is_handmade = self.has_header && !file.location.name().starts_with("part-");
        let doubts_separator = !self.separator_chosen && columns.is_none_or(|count| count > 1);
        let doubt = doubts_separator.then(|| other_separator(syntax, rows)).flatten().or_else(|| {
            let rows = is_handmade.then(|| rows(syntax))?;
            title(&rows)
                .or_else(|| second_header(&rows))
                .or_else(|| padding(&rows).filter(|_| !self.trimming_chosen))
        });
        if let Some((row, problem)) = doubt {
            return Err(read_error(file, format!("line {}: {problem}", sample[row].0)));
        }
        if is_handmade && sample.len() > 2 { self.check_last_line(file) } else { Ok(()) }
    }

    fn check_last_line(&self, file: &DataFile) -> Result<()> {
        let (syntax, mut last) = (&self.codec.syntax, None);
        let Some(mut lines) = self.layout.read_end(file)? else { return Ok(()) };
        while lines.advance()? {
            if !syntax.is_ignored(lines.bytes()) {
                last = Some((lines.record_position(), lines.bytes().to_vec()));
            }
        }
        let Some((position, line)) = last else { return Ok(()) };
        let problem = footer(&cells(syntax, &String::from_utf8_lossy(&line)));
        problem.map_or(Ok(()), |problem| {
            Err(lines.error_at_position(position, format!("{problem} {AS_IT_STANDS}")))
        })
    }
}

fn cells(syntax: &Syntax, line: &str) -> Cells {
    let mut fields = Fields::default();
    syntax.split(line, &mut fields);
    (0..fields.count()).map(|index| fields.get(line, index).unwrap_or("").into()).collect()
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// Digits, with any of the punctuation of a number.
fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || " +-.,".contains(c))
}

fn is_word(cell: &str) -> bool {
    !is_blank(cell)
        && !cell.trim().starts_with(|c: char| c.is_ascii_digit())
        && !is_number(cell)
        && !NO_NUMBER.contains(&cell.trim().to_lowercase().as_str())
}

/// Some other common separator cuts the lines into equally many fields, and the comma does not.
fn other_separator(syntax: &Syntax, rows: impl Fn(&Syntax) -> Vec<Cells>) -> Doubt {
    let fits = |separator: &str| {
        let mut syntax = syntax.clone();
        syntax.separator = separator.into();
        let rows = rows(&syntax);
        rows.first().is_some_and(|first| first.len() > 1 && rows.iter().all(|row| row.len() == first.len()))
    };
    if fits(",") {
        return None;
    }
    let (_, other) =
        [(";", ";"), ("\t", "\\t"), ("|", "|"), ("\x01", "\\001")].into_iter().find(|(it, _)| fits(it))?;
    let remedy = format!("Set the option sep to '{other}', or to ',' if commas are meant.");
    Some((0, format!("the fields seem to be separated by '{other}'. {remedy}")))
}

/// A spreadsheet pads its title with separators, and may leave empty rows below it.
fn title(rows: &[Cells]) -> Doubt {
    let is_wide = |row: &Cells| !row[1..].iter().all(|cell| is_blank(cell));
    let wide = rows.iter().position(is_wide).filter(|wide| *wide > 0 && !is_blank(&rows[0][0]))?;
    let problem = format!(
        "there are several fields, but the header above is only {}. If that is a title, remove it, or give its first \
         character as the option comment. {AS_IT_STANDS}",
        excerpt(&rows[0][0])
    );
    Some((wide, problem))
}

/// A row has no number, but has words above columns that then hold only numbers. It is taken for names if it is
/// full where the header has gaps. Right under the header, it is taken for units if it has nothing else, or has
/// several such words.
fn second_header(rows: &[Cells]) -> Doubt {
    let has_gaps = rows.first()?[1..].iter().any(|cell| is_blank(cell));
    let is_header = |index: &usize| {
        let (row, below) = (&rows[*index], &rows[index + 1..]);
        let holds_numbers = |column: usize| {
            let mut cells =
                below.iter().filter_map(|row| row.get(column)).filter(|cell| !is_blank(cell)).peekable();
            cells.peek().is_some() && cells.all(|cell| is_number(cell))
        };
        let labels = (0..row.len()).filter(|column| is_word(&row[*column]) && holds_numbers(*column)).count();
        let filled = row.iter().filter(|cell| !is_blank(cell)).count();
        let is_units =
            *index == 1 && below.len() > 1 && (labels > 1 || (labels == filled && filled < row.len()));
        labels > 0
            && !row.iter().any(|cell| is_number(cell))
            && (is_units || (has_gaps && filled == row.len()))
    };
    let problem = format!(
        "this seems to be a second header, with names or units where numbers follow. If it is, leave just one line \
         above the data. {AS_IT_STANDS}"
    );
    Some(((1..rows.len()).find(is_header)?, problem))
}

/// The separators are followed by spaces, which would become part of the names and the strings.
fn padding(rows: &[Cells]) -> Doubt {
    let is_padded = |cell: &String| cell.starts_with(' ');
    let problem = "each separator is followed by a space. Set the option ignoreLeadingWhiteSpace to 'true', or to \
                   'false' if the spaces belong to the values.";
    (rows.first()?[1..].iter().all(is_padded) && rows.iter().all(|row| row[1..].iter().any(is_padded)))
        .then(|| (0, problem.into()))
}

/// The last row is one that a spreadsheet would have below the data.
fn footer(row: &Cells) -> Option<&'static str> {
    let is_total = |label: &str| TOTALS.contains(&label.trim_matches([' ', ':']).to_lowercase().as_str());
    match &row.iter().filter(|cell| !is_blank(cell)).collect::<Vec<_>>()[..] {
        [] if row.len() > 1 => {
            Some("the last row is only separators. If such rows are left over, remove them.")
        }
        [label, sums @ ..]
            if is_total(label) && !sums.is_empty() && sums.iter().all(|sum| is_number(sum)) =>
        {
            Some("the last row seems to hold totals. If it does, remove it.")
        }
        _ => None,
    }
}
