use catalyst_types::DataType::{Binary, Boolean, Date, Double, Int};
use catalyst_types::IntervalRange;

use super::*;

const STRING: DataType = DataType::String;

fn lazy(properties: Pairs) -> Table {
    Table::hive("lazy.LazySimpleSerDe", properties, &[]).unwrap()
}

#[test]
fn each_level_has_its_separator() {
    let schema = columns([
        DataType::array(DataType::map(STRING, DataType::Struct(columns([Int, Binary])), true), true),
        Int,
    ]);
    let entry = ("k".into(), Value::Struct([1.into(), Value::Binary([0, 255, 16].into())].into()));
    let row = vec![Value::Array([Value::Map([entry].into()), Value::Null].into()), Value::Null];
    assert_eq!(lazy(&[]).line(&schema, row).unwrap(), "k\x041\x05AP8Q\x02\\N\x01\\N\n");
    let deep = (0..8).fold(Int, |inner, _| DataType::array(inner, true));
    assert_fails(lazy(&[]).format.check_schema(&columns([deep])), "NESTED_TOO_DEEPLY");
    assert_fails(
        lazy(&[]).format.check_schema(&columns([IntervalRange::DAY_TO_SECOND.data_type()])),
        "ANSI_INTERVALS",
    );
}

#[test]
fn delimiters_and_escapes() {
    let line =
        |properties, text: &str| lazy(properties).line(&columns([STRING, Int]), vec![text.into(), 2.into()]);
    assert_eq!(line(&[("field.delim", "9")], "a\x02").unwrap(), "a\x02\t2\n");
    assert_eq!(line(&[("serialization.format", ",")], "a").unwrap(), "a,2\n");
    assert_eq!(line(&[("escape.delim", "")], "\x01\x08\x0b\\N").unwrap(), "\\\x01\\\x08\x0b\\\\N\x012\n");
    assert_eq!(
        line(&[("escape.delim", "#"), ("serialization.escape.crlf", "true")], "\r\n").unwrap(),
        "#r#n\x012\n"
    );
    assert_fails(Table::hive("lazy.LazySimpleSerDe", &[("field.delim", "||")], &[]), "single-byte");
}

#[test]
fn values_that_would_not_read_back_are_refused() {
    let schema = columns([STRING, Int]);
    for (properties, text, problem) in [
        (
            &[("field.delim", ",")][..],
            "x,y",
            "`a` could not be read back, because it holds the delimiter ','",
        ),
        (&[("escape.delim", "\\")], "x\ry", "line break"),
        (&[], "\\N", "NULL marker"),
        (
            &[("serialization.null.format", "-1")],
            "x",
            "`b` could not be read back, because its text is the NULL",
        ),
        (
            &[("field.delim", "-"), ("escape.delim", "\\")],
            "x",
            "`b` could not be read back, because the delimiter",
        ),
    ] {
        let row = vec![text.into(), (-1).into()];
        assert_fails(lazy(properties).line(&schema, row.clone()), problem);
        let lossy =
            Table::hive("lazy.LazySimpleSerDe", properties, &[("catalyst.hive.lossyText", "true")]).unwrap();
        assert!(lossy.line(&schema, row).unwrap().starts_with(text));
    }
    let same = lazy(&[("field.delim", ","), ("collection.delim", ",")]);
    let pair = Value::Array([1.into(), 2.into()].into());
    assert_fails(same.line(&columns([DataType::array(Int, true)]), vec![pair]), "differ from each other");
}

#[test]
fn reading_is_lenient() {
    let table = lazy(&[("field.delim", ","), ("skip.header.line.count", "2")]).holding(
        "title\nheader\n1.9,TRUE,1.255,2020-1-2,YWJj,1d,extra\n 1,t, 1,2020-01-02 10:00:00,a!c,inf\n+3\n",
    );
    assert_eq!(
        table.show(&columns([Int, Boolean, decimal(5, 2), Date, Binary, Double])).unwrap(),
        ["1|true|1.26|2020-01-02|abc|1.0", "NULL|NULL|NULL|NULL|a!c|NULL", "3|NULL|NULL|NULL|NULL|NULL"]
    );
    assert_eq!(table.format.nulled_fields(), 10);
    let table = lazy(&[("field.delim", "|"), ("colelction.delim", ","), ("mapkey.delim", ":")])
        .holding("||\na,|k,k:2,j:1:2,\\N:3|1,x,y\n");
    let nested = [
        DataType::array(STRING, true),
        DataType::map(STRING, STRING, true),
        DataType::Struct(columns([Int, STRING])),
    ];
    assert_eq!(
        table.show(&columns(nested)).unwrap(),
        ["[]|{}|{null, null}", "[a, ]|{k -> null, j -> 1:2}|{1, x}"]
    );
}

#[test]
fn open_csv() {
    let table = Table::hive("OpenCSVSerde", &[], &[]).unwrap();
    let schema = columns([STRING, STRING]);
    let row = vec!["C:\\a,b".into(), "say \"hi\"".into()];
    assert_eq!(table.line(&schema, row.clone()).unwrap(), "\"C:\\a,b\",\"say \"\"hi\"\"\"\n");
    assert_eq!(table.read(&schema).unwrap(), [row]);
    assert_fails(table.line(&schema, vec!["a".into(), "ends in \\".into()]), "escapeChar");
    assert_fails(table.format.check_schema(&columns([Int])), "only strings");
}
