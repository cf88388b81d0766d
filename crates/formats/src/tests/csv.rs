use catalyst_types::DataType::{Date, Int, Timestamp};
use catalyst_types::Decimal;

use super::*;

const HEADER: (&str, &str) = ("header", "true");

fn csv(options: Pairs, contents: impl AsRef<[u8]>) -> Table {
    Table::source("csv", options).holding(contents)
}

#[test]
fn values_are_quoted_only_if_they_must_be() {
    let mut row: Row = ["#a", " b ", "c\\d", "c\\,d", "q\"r", ""].map(Value::from).into();
    row.push(Value::Null);
    let line = |options| {
        Table::source("csv", options).line(&columns(vec![DataType::String; 7]), row.clone()).unwrap()
    };
    assert_eq!(line(&[]), concat!(r##""#a",b,c\d,"c\\,d","q\"r","","##, "\n"));
    assert_eq!(
        line(&[("escape", "\""), ("nullValue", "NA")]),
        concat!(r##""#a",b,c\d,"c\,d","q""r","",NA"##, "\n")
    );
    assert_eq!(line(&[("quoteAll", "true")]), concat!(r##""#a","b","c\\d","c\\,d","q\"r","","""##, "\n"));
    assert_eq!(Table::source("csv", &[HEADER]).write(&columns([Int, Int]), &[]).unwrap(), b"a,b\n");
}

#[test]
fn scalars_have_sparks_spelling() {
    let schema = columns([decimal(38, 18), Date, Timestamp]);
    let row = vec![
        Decimal { unscaled: 1_000_000_000, scale: 18 }.into(),
        Value::Date(31),
        Value::Timestamp(120_000),
    ];
    let chosen = [("dateFormat", "d MMM yyyy"), ("timestampFormat", "dd/MM/yyyy h:mm:ss.SS a Z")];
    for (options, line) in [
        (&[][..], "1.000000000E-9,1970-02-01,1969-12-31T16:00:00.120-08:00\n"),
        (&chosen, "1.000000000E-9,1 Feb 1970,31/12/1969 4:00:00.12 PM -0800\n"),
    ] {
        let table = Table::source("csv", options);
        assert_eq!(table.line(&schema, row.clone()).unwrap(), line);
        assert_eq!(table.read(&schema).unwrap()[0], row);
    }
}

#[test]
fn types_are_inferred() {
    let contents =
        "a,A,,b,c,d,e\n1,2147483648,1.5,true,2020-01-01,99999999999999999999,\n2,1,2,FALSE,2020-01-02,1,\n";
    assert_eq!(
        csv(&[HEADER, ("inferSchema", "true")], contents).infer_and_show().unwrap()[0],
        "struct<a0:int,A1:bigint,_c2:double,b:boolean,c:date,d:decimal(20,0),e:string>"
    );
}

/// Spark's defaults misread the doubled quotes and the line breaks.
#[test]
fn files_as_spreadsheets_save_them() {
    let table = csv(
        &[HEADER],
        "\u{feff}\r\n\r\n\r\nid,note\r\n1,\"two\r\n\r\n3,\"\"lines\"\"\"\r\n\r\n2,5\" nail,\r\n",
    );
    assert_eq!(table.infer_and_show().unwrap()[1..], ["1|two\r\n\r\n3,\"lines\"", "2|5\" nail"]);
    assert_eq!(csv(&[("encoding", "ISO-8859-1")], b"caf\xe9").infer_and_show().unwrap()[1..], ["café"]);
}

#[test]
fn likely_misreadings_name_the_line_and_the_option() {
    for (contents, expected) in [
        (&b"a;b\n1,5;2\n"[..], "sep to ';'"),
        (b"Report\na,b\n1,2\n", "line 2: there are several fields"),
        (b"Report,\n,\na,b\n1,2\n", "line 3: there are several fields"),
        (b"Sizes,,Mass\na,b,c\n1,2,3\n", "line 2: this seems to be a second header"),
        (b"a,b\n,kg\nx,1\ny,2\n", "line 2: this seems to be a second header"),
        (b"a,b\nx,1\ny,2\nTotal:,3\n\n", "line 4: the last row seems to hold totals"),
        (b"a,b\nx,1\n,\n", "line 3: the last row is only separators"),
        (b"a, b, c\n1, x,\"y\"\n", "ignoreLeadingWhiteSpace"),
        (b"a,b\n1,2\n3,4,5\n", "line 3: there are 3 fields for 2 columns"),
        (b"a,b\n1,caf\xe9\n", "line 2: the text is not UTF-8"),
        (b"a,b\n1,\"open\n2,x\n3,\"y\"\n", "line 2: a field starts with a quote"),
    ] {
        assert_fails(csv(&[HEADER], contents).infer_and_show(), expected);
    }
    let schema = columns([Int, Int]);
    assert_fails(csv(&[HEADER], "b,a\n1,2\n").read(&schema), "enforceSchema");
    assert_fails(csv(&[], "a,b\n1,2\n").read(&schema), "header to 'true'");
    assert_fails(csv(&[], "45293\n").read(&columns([Date])), "dateFormat");
    assert_eq!(csv(&[("mode", "FAILFAST")], "45293\n").show(&columns([Date])).unwrap(), ["+45293-01-01"]);
    assert_eq!(csv(&[HEADER, ("enforceSchema", "true")], "b,a\n1,2\n").show(&schema).unwrap(), ["1|2"]);
    assert_eq!(csv(&[("sep", ",")], "a;b\n").infer_and_show().unwrap()[1..], ["a;b"]);
}

#[test]
fn rows_that_only_look_odd_are_data() {
    for contents in ["a,b\nx,n/a\ny,1\nz,2\n", "a,b\nx,1\ntotal,2\ny,3\n", "a,b\nx,y\n,\ntotal,recall\n"] {
        assert_eq!(csv(&[HEADER], contents).infer_and_show().unwrap().len(), 4, "{contents}");
    }
}

#[test]
fn options_for_other_habits() {
    let show =
        |options, contents: &str, data_type| csv(options, contents).show(&columns([data_type])).unwrap();
    let text = || DataType::String;
    assert_eq!(show(&[("locale", "de-DE"), ("sep", ";")], "1.234,5", decimal(6, 2)), ["1234.50"]);
    assert_eq!(
        show(&[("unescapedQuoteHandling", "STOP_AT_CLOSING_QUOTE")], "\"a\"b,c\"", text()),
        ["a\"b,c"]
    );
    let falling_back = [("dateFormat", "d.M.yyyy"), ("enableDateTimeParsingFallback", "true")];
    assert_eq!(show(&falling_back, "2.1.2024\n2024-01-03", Date), ["2024-01-02", "2024-01-03"]);
    let latin = Table::source("csv", &[("encoding", "ISO-8859-1")]);
    assert_eq!(latin.write(&columns([text()]), &[vec!["é".into()]]).unwrap(), b"\xe9\n");
    assert_fails(latin.write(&columns([text()]), &[vec!["日".into()]]), "lacks");
}

#[test]
fn explicit_modes() {
    let show = |mode, schema| csv(&[("mode", mode)], "1,2\nx,3\n4\n5,6,7\n").show(schema);
    let schema = columns([Int, Int]);
    assert_eq!(show("permissive", &schema).unwrap(), ["1|2", "NULL|3", "4|NULL", "5|6"]);
    assert_eq!(show("DROPMALFORMED", &schema).unwrap(), ["1|2"]);
    assert_fails(show("FAILFAST", &schema), "line 2");
    let keeping = [&[Field::new("_corrupt_record", DataType::String, true)], &schema[..]].concat().into();
    assert_eq!(show("PERMISSIVE", &keeping).unwrap(), ["NULL|1|2", "x,3|NULL|3", "4|4|NULL", "5,6,7|5|6"]);
}
