//! The parsers that are our own, as functions of any bytes. None may panic or hang.

use std::fs;

use catalyst_expressions::{Expr, lit};
use catalyst_formats::{TableDescription, hive_format};
use catalyst_parser::{parse_schema, parse_statement, split_statements};
use catalyst_storage::DataFile;
use catalyst_types::time::{DatetimePattern, parse_date, parse_timestamp};
use catalyst_types::{DataType, Dialect, Result, SqlConf, TimeZone};

pub struct Target {
    pub name: &'static str,
    /// Inputs that it accepts, to make others from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub read: fn(&[u8]) -> Result<()>,
}

pub const TARGETS: [Target; 5] = [
    Target { name: "sql", seeds: statements, read: sql },
    Target {
        name: "hive-text",
        seeds: || vec![include_bytes!("../../formats/spark/hive_text_edges/part-0").into()],
        read: |bytes| hive_file(bytes, "Text"),
    },
    Target {
        name: "sequence-file",
        seeds: || {
            vec![
                include_bytes!("../../formats/spark/hive_sequence_edges/part-0").into(),
                include_bytes!("../../formats/spark/hive_sequence_gzip_repeats/part-0").into(),
            ]
        },
        read: |bytes| hive_file(bytes, "SequenceFile"),
    },
    Target {
        name: "date-pattern",
        seeds: || {
            let zoned = "dd MMM yy[ 'at' h:mm a] XXX|29 Feb 24 at 1:05 PM -08:00";
            let named = "G yyyy DDD VV|AD 1582 277 Europe/Oslo";
            ["yyyy-MM-dd HH:mm:ss.SSS|2024-02-29 23:59:58.125", zoned, named].map(Vec::from).into()
        },
        read: date_pattern,
    },
    Target {
        name: "number-pattern",
        seeds: || ["S$999,099.99|-$12,345.67", "999G999D9PR|<1,234.5>", "00MI|07-"].map(Vec::from).into(),
        read: number_pattern,
    },
];

fn statements() -> Vec<Vec<u8>> {
    let scripts = [
        include_str!("../../answers/aggregates.sql"),
        include_str!("../../answers/expressions.sql"),
        include_str!("../../answers/joins.sql"),
        include_str!("../../answers/partitions.sql"),
        include_str!("../../answers/set_operations.sql"),
        include_str!("../../answers/tables.sql"),
        include_str!("../../answers/writes.sql"),
    ];
    let statements = scripts.into_iter().flat_map(split_statements).map(|statement| statement.text.into());
    statements.filter(|statement: &Vec<u8>| sql(statement).is_ok()).collect()
}

fn sql(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    drop(split_statements(&text));
    parse_statement(&text, &SqlConf::default()).map(|plan| drop(plan.to_string()))
}

/// The length of the file picks its settings. An error must name the file.
fn hive_file(bytes: &[u8], container: &str) -> Result<()> {
    const NESTED: &str = ", list array<int>, lookup map<string, decimal(2, 1)>, numbered map<int, string>, \
        record struct<n: int, t: timestamp>, deep array<struct<k: string, m: map<string, array<date>>>>";
    const FLAT: &str = "id int, flag boolean, tiny tinyint, small smallint, medium int, large bigint, single float, \
        twofold double, price decimal(9, 2), amount decimal(18, 4), wide decimal(38, 10), words string, \
        bytes binary, day date, moment timestamp";
    let is_chosen = |bit: usize| bytes.len() >> bit & 1 == 1;
    let mut conf = SqlConf::default();
    conf.set("spark.sql.files.maxPartitionBytes", if is_chosen(0) { "500" } else { "1m" })?;
    let columns = [FLAT, if is_chosen(1) { NESTED } else { "" }].concat();
    let DataType::Struct(schema) = parse_schema(&columns, &conf)? else { unreachable!("they are columns") };
    let table = TableDescription {
        serde: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe".into(),
        input_format: format!("org.apache.hadoop.mapred.{container}InputFormat"),
        output_format: format!("org.apache.hadoop.mapred.{container}OutputFormat"),
        properties: Vec::from_iter(is_chosen(2).then(|| ("escape.delim".into(), "\\".into()))),
    };
    let format = hive_format(&table, &conf)?;
    let file = tempfile::NamedTempFile::with_prefix("fuzzed").unwrap();
    fs::write(&file, bytes).unwrap();
    let read = || {
        let file = DataFile { location: file.path().to_path_buf().into(), size: bytes.len() as u64 };
        for split in format.splits(&file)? {
            for batch in format.read(&split, &schema, &Vec::from_iter(0..schema.len()))? {
                drop(batch?.to_rows());
            }
        }
        Result::<()>::Ok(())
    };
    read().inspect_err(|error| assert!(error.to_string().contains("fuzzed"), "{error}"))
}

/// A pattern, a bar and a text. Whatever that reads as is written again.
fn date_pattern(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let (pattern, text) = text.split_once('|').unwrap_or((&text, ""));
    let zone = TimeZone::parse("America/Los_Angeles").unwrap();
    let writer = DatetimePattern::new(pattern)?;
    let by_cast = (parse_date(text), parse_timestamp(text));
    for instant in [i64::MIN, -1, i64::MAX] {
        writer.write_instant(&mut Vec::new(), instant, zone)?;
    }
    let parsed = [DatetimePattern::for_parsing(pattern)?.try_parse(text)?, by_cast.1];
    let mut instants = parsed.into_iter().flatten().filter_map(|parsed| parsed.instant(zone));
    instants.try_for_each(|instant| writer.write_instant(&mut Vec::new(), instant, zone))
}

/// The same, for numbers.
fn number_pattern(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let (pattern, text) = text.split_once('|').unwrap_or((&text, ""));
    let call = |name, value: Expr| {
        let call =
            catalyst_functions::lookup(name).unwrap().call(vec![value, lit(pattern)], Dialect::default());
        let data_type = call.kind().check_types().unwrap_or(Ok(DataType::Null))?;
        Result::<Expr>::Ok(Expr::literal(call.eval(&[])?, data_type, TimeZone::UTC))
    };
    let _ = call("format_number", lit(text.parse().unwrap_or(-12345.678)));
    let _ = call("to_char", lit(text.parse().unwrap_or(-12345)));
    call("to_char", call("to_number", lit(text))?).map(drop)
}
