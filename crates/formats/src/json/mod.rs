//! The JSON source: an object on each line or, with `multiLine`, in each file. An array of objects is many
//! rows.

mod infer;
mod read;

use catalyst_records::json::{Document, JsonCodec, Kind, Medium, Node};
use catalyst_records::{Column, Mode, Options, Policy};
use catalyst_storage::{DataFile, Staging};
use catalyst_types::{DataType, Error, Result, Schema, SqlConf};

use crate::column_types::check_columns;
use crate::limits::check_values;
use crate::lines::{Layout, Lines};
use crate::{Batches, FileFormat, FileWriter, Split};

#[derive(Clone, Debug)]
pub(crate) struct Json {
    layout: Layout,
    codec: JsonCodec,
    policy: Policy,
    multi_line: bool,
}

/// What a line, or a whole file, turned out to hold.
enum Record<'a> {
    /// Objects, each of which is a row.
    Rows(Vec<Node<'a>>),
    /// Something else, which the mode tolerates.
    Malformed,
}

impl Json {
    pub fn new(options: &Options, conf: &SqlConf) -> Result<Json> {
        let policy = Policy::new(options, Mode::Careful)?;
        Ok(Json {
            layout: Layout::of_source(options, conf)?,
            codec: JsonCodec::new(options, conf.dialect(), Medium::File)?.in_mode(policy.mode),
            policy,
            multi_line: options.flag("multiLine")?.unwrap_or(false),
        })
    }

    /// Parses the current record of `lines` into `document`.
    fn parse<'a>(&self, lines: &'a Lines, document: &'a mut Document) -> Result<Record<'a>> {
        let text = lines.text()?;
        if text.trim_ascii().is_empty() {
            return Ok(Record::Rows(Vec::new()));
        }
        check_values(lines.file(), text.as_bytes(), b",:[").map_err(|problem| lines.error(problem))?;
        let (offset, problem) = match document.parse(text, self.codec.grammar) {
            Err(offset) if self.multi_line => (offset, "this is not valid JSON"),
            Err(offset) => {
                (offset, "this is not valid JSON. If a value spans lines, set the option multiLine to 'true'")
            }
            Ok((_, end)) if end < text.len() && self.policy.mode == Mode::Careful => (
                end,
                "more text follows the JSON value. Put one value on each line, or one array in a \
                 multiLine file",
            ),
            Ok((root, _)) => {
                let rows: Vec<_> =
                    if root.kind() == Kind::Array { root.children().collect() } else { vec![root] };
                if rows.iter().all(|row| row.kind() == Kind::Object) {
                    return Ok(Record::Rows(rows));
                }
                (0, "a row must be a JSON object")
            }
        };
        lines.tolerate(self.policy.mode, offset.min(text.len() - 1), problem).map(|()| Record::Malformed)
    }
}

fn check_map_keys(schema: &Schema) -> Result<()> {
    if DataType::Struct(schema.clone()).any(&|part| matches!(part, DataType::Map(map) if map.key.is_nested()))
    {
        return Err(Error::not_implemented("maps with nested keys in JSON"));
    }
    Ok(())
}

impl FileFormat for Json {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        check_columns("JSON", schema, |_| true)?;
        check_map_keys(schema)
    }

    fn infer_schema(&self, files: &[DataFile]) -> Result<Schema> {
        self.infer(files)
    }

    fn splits(&self, file: &DataFile) -> Result<Vec<Split>> {
        Ok(self.layout.splits(file, !self.multi_line))
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        check_map_keys(schema)?;
        Json { policy: self.policy.for_table(schema)?, ..self.clone() }
            .into_batches(split, schema, projection)
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        let (json, schema) = (self.clone(), schema.clone());
        self.layout.writer(staging, part, ".json", &[], move |batch, out| {
            let columns = Column::of_batch(batch, &schema);
            for row in 0..batch.rows {
                json.codec.write_row(out, &schema, &columns, row);
                out.extend_from_slice(json.layout.line_end());
            }
            Ok(())
        })
    }
}
