use catalyst_types::DataType::{Double, Int};

use super::*;

#[test]
fn nulls_are_left_out_and_odd_values_are_quoted() {
    let schema = columns([DataType::String, Int, Double, DataType::map(Int, Int, true)]);
    let row =
        vec!["\x1f\n\"/é".into(), Value::Null, f64::NAN.into(), Value::Map([(1.into(), Value::Null)].into())];
    let line = Table::source("json", &[]).line(&schema, row).unwrap();
    assert_eq!(line, concat!(r#"{"a":"\u001F\n\"/é","c":"NaN","d":{"1":null}}"#, "\n"));
}

#[test]
fn types_are_inferred_from_every_line() {
    let contents = r#"{"b":1,"a":"\ud83d\ude00","c":[1,NaN],"d":{"z":1},"e":null,"i":{}}

        [{'b':1.5,"a":1.50,"d":{"y":true}}, {"a":{"x": [1]},"b":""}]"#;
    assert_eq!(
        Table::source("json", &[]).holding(contents).infer_and_show().unwrap(),
        [
            "struct<a:string,b:double,c:array<double>,d:struct<y:boolean,z:bigint>,e:string>",
            "😀|1.0|[1.0, NaN]|{null, 1}|NULL",
            "1.50|1.5|NULL|{true, null}|NULL",
            "{\"x\": [1]}|NULL|NULL|NULL|NULL"
        ]
    );
}

#[test]
fn malformed_lines_are_errors_unless_a_mode_is_chosen() {
    let json = |options| Table::source("json", options).holding("{\"a\":1}\n{bad\n{\"a\":1.5}\n");
    assert_fails(json(&[]).infer_and_show(), "line 2: this is not valid JSON");
    assert_eq!(
        json(&[("mode", "PERMISSIVE")]).infer_and_show().unwrap()[1..],
        ["NULL|1.0", "{bad|NULL", "NULL|1.5"]
    );
    assert_eq!(json(&[("mode", "DROPMALFORMED")]).show(&columns([Int])).unwrap(), ["1"]);
    assert_fails(Table::source("json", &[]).holding("[".repeat(1000)).infer_and_show(), "not valid JSON");
}

#[test]
fn a_value_may_span_lines() {
    let json = |options| {
        Table::source("json", options).holding("[\n {\"a\": 1},\n {\"a\": 2}\n]\n").infer_and_show()
    };
    assert_fails(json(&[]), "multiLine");
    assert_eq!(json(&[("multiLine", "true")]).unwrap()[1..], ["1", "2"]);
}
