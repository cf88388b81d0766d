//! The text source: each line is a row with one string.

use catalyst_records::{Column, Options};
use catalyst_storage::{DataFile, Staging};
use catalyst_types::{Batch, DataType, Field, Result, Schema, SqlConf, bail};

use crate::column_types::{check_columns, check_types};
use crate::lines::{Layout, Rows};
use crate::{Batches, FileFormat, FileWriter, Split};

#[derive(Debug)]
pub(crate) struct Text {
    layout: Layout,
    /// Whether each file is one row.
    whole_text: bool,
}

impl Text {
    pub fn new(options: &Options, conf: &SqlConf) -> Result<Text> {
        Ok(Text {
            layout: Layout::of_source(options, conf)?,
            whole_text: options.flag("wholetext")? == Some(true),
        })
    }
}

fn check_one_string(schema: &Schema) -> Result<()> {
    if schema.len() > 1 {
        bail!("TEXT_NEEDS_ONE_COLUMN", "Text files hold one column, not {}. Try USING csv.", schema.len());
    }
    check_types("Text", schema, |data_type| *data_type == DataType::String)
}

impl FileFormat for Text {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        check_columns("Text", schema, |data_type| *data_type == DataType::String)?;
        check_one_string(schema)
    }

    fn infer_schema(&self, _: &[DataFile]) -> Result<Schema> {
        Ok([Field::new("value", DataType::String, true)].into())
    }

    fn splits(&self, file: &DataFile) -> Result<Vec<Split>> {
        Ok(self.layout.splits(file, !self.whole_text))
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        check_one_string(schema)?;
        let (mut lines, whole_text) = (self.layout.read(split)?, self.whole_text);
        Ok(Rows::batches(schema, projection, move |rows| {
            if !lines.advance_by(whole_text)? {
                return Ok(false);
            }
            let line = lines.text()?;
            rows.columns.iter_mut().for_each(|(_, column)| column.push_string(line));
            rows.keep(line.as_bytes());
            Ok(true)
        }))
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        let line_end = self.layout.line_end().to_vec();
        self.layout.writer(staging, part, ".txt", &[], move |batch: &Batch, out| {
            let column = Column::new(&batch.columns[0], &DataType::String);
            for row in 0..batch.rows {
                out.extend_from_slice(column.string(row).unwrap_or_default().as_bytes());
                out.extend_from_slice(&line_end);
            }
            Ok(())
        })
    }
}
