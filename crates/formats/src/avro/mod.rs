//! The Avro source, and Hive's AvroSerDe.
//!
//! A file names its type in JSON (`shape.rs`), and then has blocks (`container.rs`) of rows, each a plain series of
//! values with nothing between them (`decode.rs` and `encode.rs`).

mod container;
mod decode;
mod describe;
mod encode;
mod shape;

use catalyst_records::{Builder, Options};
use catalyst_storage::{DataFile, Staging};
use catalyst_types::settings::{AVRO_COMPRESSION, AVRO_REBASE_MODE, HIVE_COMPRESS_OUTPUT, RebaseMode};
use catalyst_types::{DataType, Result, Schema, SqlConf};

use self::container::{Blocks, Codec, Header};
use self::decode::Decoder;
use self::shape::Row;
use crate::calendar::Calendar;
use crate::column_types::check_columns;
use crate::damage::decoding;
use crate::file_schemas::schema_of_files;
use crate::format::batches;
use crate::input::Input;
use crate::limits::most_bytes_at_once;
use crate::selection::Selection;
use crate::split::{cut, split_bytes};
use crate::{Batches, FileFormat, FileWriter, Split};

/// Options and properties that are not built, each with the value that asks for nothing.
const UNBUILT: [(&str, Option<&str>); 8] = [
    ("avro.schema.literal", None),
    ("avro.schema.retriever", None),
    ("avro.schema.url", None),
    ("avroSchema", None),
    ("avroSchemaUrl", None),
    ("enableStableIdentifiersForUnionType", Some("false")),
    ("ignoreExtension", Some("true")),
    ("positionalFieldMatching", Some("false")),
];

#[derive(Debug)]
pub(crate) struct Avro {
    codec: Codec,
    /// The name of the rows' type, and its namespace.
    record_name: [String; 2],
    /// Hive's timestamps are in milliseconds, and it counts days in the Julian calendar.
    is_hive: bool,
    assumed_mode: RebaseMode,
    split_bytes: u64,
}

impl Avro {
    pub fn new(options: &Options, conf: &SqlConf) -> Result<Avro> {
        options.refuse(&UNBUILT)?;
        let text = |key, default: &str| options.get(key).unwrap_or(default).to_owned();
        Ok(Avro {
            codec: Codec::named(&text("compression", &conf.get(&AVRO_COMPRESSION)))?,
            record_name: [text("recordName", "topLevelRecord"), text("recordNamespace", "")],
            is_hive: false,
            assumed_mode: Calendar::assumed(options, "datetimeRebaseMode", conf, &AVRO_REBASE_MODE)?,
            split_bytes: split_bytes(conf),
        })
    }

    pub fn for_hive(properties: &Options, conf: &SqlConf) -> Result<Avro> {
        let usual = if conf.get(&HIVE_COMPRESS_OUTPUT) { "deflate" } else { "null" };
        let codec = Codec::named(properties.get("avro.output.codec").unwrap_or(usual))?;
        Ok(Avro { codec, is_hive: true, assumed_mode: RebaseMode::Legacy, ..Avro::new(properties, conf)? })
    }
}

fn open(file: &DataFile) -> Result<(Input, Header, Row)> {
    let mut input = Input::open(file)?;
    let header = decoding("Avro", file, || Header::read(&mut input))?;
    let row = Row::parse(header.property("avro.schema").unwrap_or(""))
        .map_err(|error| error.context(&file.location))?;
    Ok((input, header, row))
}

impl FileFormat for Avro {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        check_columns("Avro", schema, |data_type| {
            !data_type.any(&|part| matches!(part, DataType::Map(map) if map.key != DataType::String))
        })?;
        describe::check_names(&DataType::Struct(schema.clone()))
    }

    fn infer_schema(&self, files: &[DataFile]) -> Result<Schema> {
        schema_of_files("Avro", files, false, |file| Ok(open(file)?.2.fields))
    }

    fn splits(&self, file: &DataFile) -> Result<Vec<Split>> {
        Ok(cut(file, self.split_bytes))
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        let (file, (input, header, row)) = (split.file.clone(), open(&split.file)?);
        let names: Vec<_> = row.fields.iter().map(|field| &*field.name).collect();
        let selection = Selection::new(&file, &names, schema, projection)?;
        let calendar = match header.property("writer.proleptic") {
            Some("true") => Calendar::GREGORIAN,
            _ => Calendar::of_file(|key| header.property(key), self.assumed_mode),
        };
        let mut decoder = Decoder::new(Blocks::open(input, &header, split)?, most_bytes_at_once(&file));
        Ok(batches(move || {
            let builder = |root: &usize| (*root, Builder::new(&row.fields[*root].data_type, 0));
            let mut columns: Vec<_> = selection.roots.iter().map(builder).collect();
            let rows = decoding("Avro", &file, || decoder.read_rows(&row, &mut columns))?;
            let arrays: Vec<_> = columns.into_iter().map(|(_, column)| column.finish()).collect();
            (rows > 0).then(|| selection.batch(&arrays, rows, calendar)).transpose()
        }))
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        self.create(staging, part, schema)
    }
}
