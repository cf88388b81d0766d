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
