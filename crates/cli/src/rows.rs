//! Prints a statement's rows: as `spark-sql` does when they are piped, and as a table on a terminal.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use catalyst_records::{Column, Delimited};
use catalyst_session::DataFrame;
use catalyst_session::logical::Command;
use catalyst_session::logical::command::{Describe, Show};
use catalyst_session::types::settings::CLI_PRINT_HEADER;
use catalyst_session::types::text::{Style, write_output};
use catalyst_session::types::{Batch, DataType, Dialect, Field, Result, Schema, SqlConf, Value};

use crate::output;

/// A table's columns are as wide as their widest cell, so all of its rows are held in memory.
const TABLE_ROWS: usize = 1000;

/// What a statement answers with, here or on a cluster.
pub trait Answer {
    fn schema(&self) -> Schema;
    /// The command that gave it, unless it is a query's.
    fn command(&self) -> Option<&Command>;
    fn for_each_batch(&self, consume: &mut dyn FnMut(Batch) -> Result<ControlFlow<()>>) -> Result<()>;
    /// The first `rows`, drawn as a table.
    fn table(&self, rows: usize) -> Result<String>;
}

impl Answer for DataFrame {
    fn schema(&self) -> Schema {
        self.schema()
    }

    fn command(&self) -> Option<&Command> {
        self.query_execution().analyzed().as_command()
    }

    fn for_each_batch(&self, consume: &mut dyn FnMut(Batch) -> Result<ControlFlow<()>>) -> Result<()> {
        self.for_each_batch(consume)
    }

    fn table(&self, rows: usize) -> Result<String> {
        self.show_string(rows, 0)
    }
}

/// Runs the query and prints its rows. `make_room` is called before anything is written.
pub fn print(result: &dyn Answer, conf: &SqlConf, mut make_room: impl FnMut()) -> Result<()> {
    let (schema, command) = (result.schema(), result.command());
    if schema.is_empty() && command.is_some() {
        return Ok(());
    }
    let mut write = |bytes: &[u8]| {
        make_room();
        output::write(bytes)
    };
    if io::stdout().is_terminal() && !matches!(command, Some(Command::Explain { .. })) {
        return write(result.table(TABLE_ROWS)?.as_bytes()).map(drop);
    }
    let format = RowFormat::of(result, conf);
    let mut lines = Vec::new();
    if conf.get(&CLI_PRINT_HEADER) {
        lines = format.header().into_bytes();
        lines.push(b'\n');
    }
    result.for_each_batch(&mut |batch| {
        format.write_lines(&mut lines, &batch);
        let flow = write(&lines);
        lines.clear();
        flow
    })?;
    write(&lines).map(drop)
}

/// How `spark-sql` makes a line of a row. For a few commands it follows Hive rather than its own rule.
pub struct RowFormat {
    /// The columns that are shown, with their positions.
    columns: Vec<(usize, Field)>,
    is_padded: bool,
    dialect: Dialect,
}

impl RowFormat {
    pub fn of(result: &dyn Answer, conf: &SqlConf) -> RowFormat {
        let command = result.command();
        let mut columns: Vec<_> = result.schema().iter().cloned().enumerate().collect();
        if matches!(command, Some(Command::Show(Show::Tables { as_json: false, .. } | Show::Views { .. }))) {
            columns.retain(|(_, field)| field.name.ends_with("Name"));
        }
        RowFormat {
            columns,
            is_padded: matches!(
                command,
                Some(Command::Describe(Describe::Table { .. } | Describe::Query(_)))
            ),
            dialect: conf.dialect(),
        }
    }

    fn header(&self) -> String {
        self.columns.iter().map(|(_, field)| &*field.name).collect::<Vec<_>>().join("\t")
    }

    fn write_lines(&self, out: &mut Vec<u8>, batch: &Batch) {
        let is_plain = |of: &DataType| {
            of.is_numeric() || of.is_datetime() || matches!(of, DataType::String | DataType::Boolean)
        };
        if self.is_padded
            || self.columns.is_empty()
            || !self.columns.iter().all(|(_, field)| is_plain(&field.data_type))
        {
            return batch.to_rows().for_each(|row| {
                self.write(out, &row);
                out.push(b'\n');
            });
        }
        let columns = self
            .columns
            .iter()
            .map(|(position, field)| Column::new(&batch.columns[*position], &field.data_type));
        Delimited { separator: b'\t', null: b"NULL", zone: self.dialect.zone }.write(
            &Vec::from_iter(columns),
            batch.rows,
            out,
        );
    }

    /// Appends the line, without a line break.
    pub fn write(&self, out: &mut Vec<u8>, row: &[Value]) {
        for (index, (position, field)) in self.columns.iter().enumerate() {
            if index > 0 {
                out.push(b'\t');
            }
            if self.is_padded {
                out.extend(format!("{:20}", row[*position].as_str().unwrap_or_default()).bytes());
            } else {
                write_output(out, &row[*position], &field.data_type, Style::Hive, self.dialect);
            }
        }
    }
}
