//! The first record of a CSV file, which may name its columns.

use std::collections::HashMap;

use catalyst_records::Mode;
use catalyst_records::csv::Fields;
use catalyst_storage::DataFile;
use catalyst_types::Result;

use super::Csv;

/// The first record of a file.
#[derive(Clone, Debug)]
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
        let mut lines = self.layout.read_range(file, 0..u64::MAX)?;
        let mut fields = Fields::default();
        if is_careful {
            self.check_for_doubts(file, &mut lines, declared.map(<[_]>::len))?;
        }
        let Some(record) = self.next_record(&mut lines, &mut fields)? else { return Ok(None) };
        if fields.count() > Fields::MOST {
            return Err(lines.error(format!("it has more than the limit of {} fields.", Fields::MOST)));
        }
        let cell = |index| self.codec.value(&fields, record, index).filter(|_| self.has_header);
        let cells: Vec<_> = (0..fields.count()).map(cell).collect();
        let names = column_names(&cells);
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
        Ok(Some(Head { names, end: lines.position() }))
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
