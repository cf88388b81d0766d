//! The ORC source.
//!
//! A file is *stripes* of rows and then a *tail* that lists them. Its types are a tree, numbered from the root down,
//! and in each stripe every node of that tree has a few *streams* of its own: which values are present, their data,
//! their lengths.
//!
//! The `orc-rust` crate decodes streams. It trusts what a file says, so `tail.rs` and `claims.rs` check that first.
//! It cannot write decimals or nested types, so `write.rs` and `streams.rs` do the writing.

mod chunks;
mod claims;
mod integers;
mod restore;
mod runs;
mod streams;
mod stripe;
mod tail;
mod timestamps;
mod types;
mod write;

use std::sync::Arc;

use catalyst_records::Options;
use catalyst_storage::{DataFile, Staging};
use catalyst_types::settings::{ORC_COMPRESSION, ORC_MERGE_SCHEMA};
use catalyst_types::{DataType, Error, Result, Schema, SqlConf};

use self::chunks::Chunks;
pub(crate) use self::tail::Tail;
use crate::column_types::check_columns;
use crate::damage::decoding;
use crate::file_schemas::schema_of_files;
use crate::format::batches;
use crate::input::Input;
use crate::selection::Selection;
use crate::split::SplitKind;
use crate::{Batches, FileFormat, FileWriter, Split};

/// Options that are not built, each with the value that asks for nothing.
const UNBUILT: [(&str, Option<&str>); 3] =
    [("orc.encrypt", None), ("orc.force.positional.evolution", Some("false")), ("orc.mask", None)];

#[derive(Debug)]
pub(crate) struct Orc {
    chunks: Chunks,
    merges_schemas: bool,
}

impl Orc {
    pub fn new(options: &Options, conf: &SqlConf) -> Result<Orc> {
        options.refuse(&UNBUILT)?;
        let default = conf.get(&ORC_COMPRESSION);
        Ok(Orc {
            chunks: Chunks::named(
                options.get("compression").or(options.get("orc.compress")).unwrap_or(&default),
            )?,
            merges_schemas: options.flag("mergeSchema")?.unwrap_or(conf.get(&ORC_MERGE_SCHEMA)),
        })
    }
}

impl FileFormat for Orc {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        check_columns("ORC", schema, |data_type| !data_type.any(&|part| *part == DataType::Null))
    }

    fn infer_schema(&self, files: &[DataFile]) -> Result<Schema> {
        schema_of_files("ORC", files, self.merges_schemas, |file| {
            let tail = Tail::read(file)?;
            tail.types.fields(0..tail.types.names().len()).map_err(|error| error.context(&file.location))
        })
    }

    fn splits(&self, file: &DataFile) -> Result<Vec<Split>> {
        if file.size == 0 {
            return Ok(Vec::new());
        }
        let tail = Arc::new(Tail::read(file)?);
        let split = |index: usize| Split {
            file: file.clone(),
            range: 0..tail.stripes[index].data_length(),
            kind: SplitKind::Stripe(tail.clone(), index),
        };
        Ok((0..tail.stripes.len()).map(split).collect())
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        let SplitKind::Stripe(tail, index) = split.kind.clone() else {
            return Err(Error::internal("a split of another format was read as ORC"));
        };
        let (file, mut names) = (split.file.clone(), tail.types.names());
        // Old versions of Hive named the columns `_col0`, `_col1` and so on, and went by position.
        if names.iter().all(|name| name.starts_with("_col")) {
            names = schema.iter().take(names.len()).map(|field| &*field.name).collect();
        }
        let selection = Selection::new(&file, &names, schema, projection)?;
        let stored = tail
            .types
            .fields(selection.roots.iter().copied())
            .map_err(|error| error.context(&file.location))?;
        let input = Input::open(&file)?;
        let mut stripe = decoding("ORC", &file, || tail.open_stripe(&input, index, &selection.roots))?;
        let mut rows_left = tail.rows_in(index);
        Ok(batches(move || {
            let rows = rows_left.min(stripe.batch_rows as u64) as usize;
            if rows == 0 {
                return Ok(None);
            }
            rows_left -= rows as u64;
            let arrays = decoding("ORC", &file, || stripe.next_arrays(&tail, &stored, rows))?;
            selection.batch(&arrays, rows, tail.calendar()).map(Some)
        }))
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        write::create(staging, part, schema, self.chunks)
    }
}
