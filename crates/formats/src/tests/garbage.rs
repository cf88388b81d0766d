//! Random bytes never cause a panic, and how a file is split never changes what is read.

use proptest::collection::vec;
use proptest::sample::select;

use super::*;

const PIECES: &str =
    "\" \" \" , , \\ \\u ' { } [ ] : {\"a\": \"b\": 1 . - e é \u{feff} # \n \n \r \t \x01 \x02 \x03";

fn check(schema: Schema, make: impl Fn(Pairs) -> Table) {
    let pieces: Vec<_> = PIECES.split(' ').map(str::as_bytes).chain([&b" "[..], b"\xff"]).collect();
    let result = runner(400).run(&vec(select(pieces), 1..25), |pieces| {
        let split = make(&[]).holding(pieces.concat());
        let whole = make(&[("spark.sql.files.maxPartitionBytes", "1000")]).holding(pieces.concat());
        assert_eq!(split.read(&schema).ok(), whole.read(&schema).ok());
        assert_eq!(split.infer_and_show().ok(), whole.infer_and_show().ok());
        Ok(())
    });
    result.unwrap();
}

#[test]
fn sources_survive_garbage() {
    let permissive = ("mode", "PERMISSIVE");
    for (name, options) in [
        ("csv", &[("header", "true"), ("inferSchema", "true")][..]),
        ("csv", &[permissive, ("header", "true"), ("comment", "#"), ("ignoreLeadingWhiteSpace", "true")]),
        ("csv", &[permissive, ("sep", "é,"), ("multiLine", "false"), ("lineSep", ":")]),
        ("json", &[permissive]),
        ("json", &[("multiLine", "true")]),
    ] {
        check(columns([DataType::String, decimal(3, 1)]), |settings| {
            Table::of(data_source(name, options.iter().copied(), &conf(settings)).unwrap())
        });
    }
}

/// A file with a `lineSep` is never read by the block.
#[test]
fn blocks_read_as_single_records_do() {
    let values = [
        "1",
        "-20",
        "3.50",
        "1e3",
        "99999999999",
        "null",
        "true",
        "\"\"",
        "\"7\"",
        "\"2024-02-29\"",
        "\"a\\\"b\"",
        "\"more than twelve bytes, é\"",
        "[1]",
    ];
    let types = vec![
        DataType::Int,
        DataType::Double,
        decimal(4, 2),
        DataType::Date,
        DataType::String,
        DataType::Boolean,
    ];
    let tables = (vec(vec(select(values.to_vec()), 1..3), 1..6), vec(select(types), 2));
    let result = runner(300).run(&tables, |(rows, types)| {
        let members = |row: &Vec<&str>| {
            Vec::from_iter(row.iter().zip('a'..).map(|(it, key)| format!("\"{key}\": {it}")))
        };
        let json: String = rows.iter().map(|row| format!("{{{}}}\n", members(row).join(","))).collect();
        let csv: String = rows.iter().map(|row| row.join(",") + "\n").collect();
        for (name, contents) in [("json", json), ("csv", csv)] {
            let read = |key| {
                let options = [("mode", "PERMISSIVE"), ("inferSchema", "true"), (key, "\n")];
                // The blank line lets the fields before it be read eight bytes at a time.
                let table = Table::of(data_source(name, options, &SqlConf::default()).unwrap())
                    .holding(format!("{contents}{:50}\n", ""));
                (table.show(&columns(types.clone())).ok(), table.infer_and_show().ok())
            };
            assert_eq!(read("unknown"), read("lineSep"), "{contents}");
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn serdes_survive_garbage() {
    let map = DataType::map(DataType::Int, DataType::array(DataType::Binary, true), true);
    let properties = [("escape.delim", "\\"), ("skip.header.line.count", "1")];
    for serde in ["lazy.LazySimpleSerDe", "OpenCSVSerde"] {
        check(columns([map.clone(), DataType::String]), |settings| {
            Table::hive(serde, &properties, settings).unwrap()
        });
    }
}
