//! The edge cases, with the answers that Spark gives.

use arrow_array::cast::AsArray;
use catalyst_expressions::kernel::Selection;
use catalyst_expressions::{Binding, Body, Expr, lit};
use catalyst_types::columnar::{array_of, value_at};
use catalyst_types::text::{Style, value_text};
use catalyst_types::{DataType, Dialect, Field, TimeZone, Value};

use super::schema::schema_argument;
use crate::{ARRAY, FROM_JSON, MAP, NAMED_STRUCT, lookup};

fn call(name: &str, args: Vec<Expr>) -> Expr {
    lookup(name).unwrap().call(args, Dialect::default())
}

/// The result as a cast to a string shows it, or else the error's condition.
fn run(name: &str, mut args: Vec<Expr>, options: &[&str]) -> String {
    if !options.is_empty() {
        args.push(MAP.call(options.iter().map(|text| lit(*text)).collect(), Dialect::default()));
    }
    let call = call(name, args);
    match call.eval(&[]) {
        Ok(value) => value_text(&value, call.data_type(), Style::Cast, TimeZone::UTC),
        Err(error) => error.condition().into(),
    }
}

fn record(fields: &[(&str, DataType)]) -> DataType {
    DataType::Struct(fields.iter().map(|(name, of)| Field::new(*name, of.clone(), true)).collect())
}

/// Two numbers, and the text if it is malformed.
fn pair() -> DataType {
    record(&[("x", DataType::Int), ("_corrupt_record", DataType::String), ("y", DataType::Int)])
}

fn named(fields: Vec<(&str, Expr)>) -> Expr {
    let args = fields.into_iter().flat_map(|(name, value)| [lit(name), value]).collect();
    NAMED_STRUCT.call(args, Dialect::default())
}

fn array(items: Vec<Expr>) -> Expr {
    ARRAY.call(items, Dialect::default())
}

#[test]
fn paths_follow_hives_rules() {
    let object = r#"{"a": {"b": [1, 2.50, {"c": "x"}], "n": null}, "k k": "q\"\u00e9", "*": 5}"#;
    let nested = r#"[[1, 2], [3, [4, 5]], [], null]"#;
    let ragged = r#"[{"a": [{"b": 1}, {"b": 2}]}, {"a": [{"b": 3}]}, {"a": []}, {"c": 1}]"#;
    for (json, path, expected) in [
        (object, "$.a.b", r#"[1,2.5,{"c":"x"}]"#),
        (object, "$['a'].b[2].c", "x"),
        (object, "$.a.b[*].c", r#""x""#),
        (object, "$.k k", "q\"é"),
        (nested, "$[3]", "null"),
        (nested, "$[*][*]", "[1,2,3,4,5,null]"),
        (nested, "$[*][0]", "[1,3]"),
        (nested, "$[*][*][*]", "[[1,2],[3,4,5]]"),
        (nested, "$[2][*]", "NULL"),
        ("[[1]]", "$[0][*]", "[1]"),
        (ragged, "$[*].a[*].b", "[[1,2],[3],[]]"),
        (ragged, "$[1].a[*].b", "3"),
        (r#"{"a": null, "a": 2, "a": 3}"#, "$.a", "2"),
        (r#"{"a": 1, "b":"#, "$.a", "NULL"),
        ("['😀', 1e999, -0] junk", "$", r#"["\uD83D\uDE00","Infinity",0]"#),
    ] {
        assert_eq!(run("get_json_object", vec![lit(json), lit(path)], &[]), expected, "{path} of {json}");
    }
    for path in
        ["", "a", "$.", "$.*", "$['*']", "$..b", "$.a.n", "$.a.b.c", "$.a.b[-1]", "$.a.b[3]", "$[\"a\"]"]
    {
        assert_eq!(run("get_json_object", vec![lit(object), lit(path)], &[]), "NULL", "{path}");
    }
}

#[test]
fn deep_documents_do_not_overflow_the_stack() {
    let nested = |depth| lit(("[".repeat(depth) + "7" + &"]".repeat(depth)).as_str());
    let path = |step: &str, count| lit(format!("${}", step.repeat(count)).as_str());
    assert_eq!(run("get_json_object", vec![nested(1000), path("[0]", 1000)], &[]), "7");
    assert_eq!(run("get_json_object", vec![nested(1000), path("[*]", 2)], &[]), "[7]");
    assert_eq!(run("json_array_length", vec![nested(100_000)], &[]), "NULL");
    assert!(run("schema_of_json", vec![nested(1000)], &[]).starts_with("MALFORMED_RECORD_IN_PARSING"));
}

#[test]
fn a_misfit_costs_the_nearest_field() {
    let ints = DataType::array(DataType::Int, true);
    let holder = record(&[("s", DataType::array(ints.clone(), true)), ("c", DataType::Int)]);
    let structs = DataType::array(record(&[("x", DataType::Int), ("y", DataType::Int)]), true);
    let strings = DataType::map(DataType::String, DataType::String, true);
    for (json, schema, expected) in [
        (r#"{"y": 2, "x": 1} junk"#, pair(), "{1, null, 2}"),
        (r#"{"x": "1", "y": 2}"#, pair(), r#"{null, {"x": "1", "y": 2}, 2}"#),
        (r#"[{"x": 1}]"#, pair(), r#"{null, [{"x": 1}], null}"#),
        (" ", pair(), "NULL"),
        ("[1, 2.0]", ints, "NULL"),
        (r#"{"s": [[1], [2, "x"], [3]], "c": 2}"#, holder, "{null, 2}"),
        (r#"[{"x": true, "y": 1}, null]"#, structs.clone(), "[{null, 1}, null]"),
        (r#"{"y": 1}"#, structs.clone(), "[{null, 1}]"),
        (r#"[{"y": 1}, 2]"#, structs, "NULL"),
        (r#"{"a": 1, "b": [1.50, 'x'], "a": 1e2}"#, strings, r#"{a -> 100.0, b -> [1.5,"x"]}"#),
    ] {
        assert_eq!(run("from_json", vec![lit(json), schema_argument(&schema)], &[]), expected, "{json}");
    }
}

#[test]
fn a_csv_record_must_have_every_field() {
    for (text, expected) in [
        ("1,\"2\"", "{1, null, 2}"),
        ("1,", "{1, null, null}"),
        ("", "{null, null, null}"),
        ("1", "{1, 1, null}"),
        ("1,2,3", "{1, 1,2,3, 2}"),
        ("1, 2", "{1, 1, 2, null}"),
    ] {
        assert_eq!(run("from_csv", vec![lit(text), schema_argument(&pair())], &[]), expected, "{text}");
    }
}

#[test]
fn modes_and_unbuilt_options_are_errors() {
    for name in ["from_json", "from_csv"] {
        let run = |options| run(name, vec![lit("?"), schema_argument(&pair())], options);
        assert_eq!(run(&["MODE", "failfast"]), "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION");
        assert_eq!(run(&["mode", "DROPMALFORMED"]), "PARSE_MODE_UNSUPPORTED");
        assert_eq!(run(&["locale", "ja-JP"]), "NOT_IMPLEMENTED");
    }
}

#[test]
fn a_weekday_can_be_written_but_not_read() {
    let options = ["dateFormat", "yyyy-MM-dd E"];
    let day = record(&[("day", DataType::Date)]);
    assert_eq!(run("to_csv", vec![named(vec![("day", lit(Value::Date(0)))])], &options), "1970-01-01 Thu");
    assert_eq!(
        run("from_csv", vec![lit("1970-01-01 Thu"), schema_argument(&day)], &options),
        "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION"
    );
}

/// The interpreter runs `from_json`, so nothing else gives its kernel a whole column.
#[test]
fn a_discarded_array_leaves_no_items_behind() {
    let output = DataType::array(DataType::Int, true);
    let args = [lit(""), schema_argument(&output)];
    let Body::Scalar(bind) = FROM_JSON.body else { panic!("from_json is a scalar function") };
    let kernel = bind(&Binding { args: &args, output: &output, dialect: Dialect::default() }).unwrap();
    let texts =
        array_of(&[&"[1]".into(), &"[2, true]".into(), &Value::Null, &"[3]".into()], &DataType::String);
    let lists = kernel.call_batch(&[texts], &Selection::all(4)).unwrap();
    assert_eq!(lists.as_list::<i32>().value_offsets(), [0, 1, 1, 1, 2]);
    assert_eq!([1, 3].map(|row| value_at(&lists, row)), [Value::Null, Value::Array([3.into()].into())]);
}

#[test]
fn writers_take_their_options() {
    let inner = named(vec![("n", Expr::null(DataType::Int))]);
    let value = || vec![named(vec![("z", array(vec![lit("é"), lit("a,b")])), ("a", inner.clone())])];
    assert_eq!(run("to_json", value(), &[]), r#"{"z":["é","a,b"],"a":{}}"#);
    assert_eq!(
        run("to_json", value(), &["pretty", "true", "sortKeys", "true", "ignoreNullFields", "false"]),
        "{\n  \"a\" : {\n    \"n\" : null\n  },\n  \"z\" : [ \"é\", \"a,b\" ]\n}"
    );
    assert!(run("to_json", value(), &["writeNonAsciiCharacterAsCodePoint", "true"]).contains(r"\u00E9"));
    assert_eq!(run("to_csv", value(), &[]), r#""[é, a,b]",{}"#);
    assert_eq!(run("to_csv", value(), &["sep", "|", "nullValue", "-"]), "[é, a,b]|{-}");
    assert_eq!(run("to_csv", vec![inner], &[]), "NULL");
}

#[test]
fn inference_takes_its_options() {
    let json = r#"{"d": 1.50, "e": {}, "n": null, "t": "2024-03-01", "w": [1, 12345678901234567890]}"#;
    let schema = |options| run("schema_of_json", vec![lit(json)], options);
    assert_eq!(schema(&[]), "STRUCT<d: DOUBLE, n: STRING, t: STRING, w: ARRAY<DECIMAL(20,0)>>");
    assert_eq!(
        schema(&["prefersDecimal", "true", "inferTimestamp", "true", "dropFieldIfAllNull", "true"]),
        "STRUCT<d: DECIMAL(3,2), t: TIMESTAMP, w: ARRAY<DECIMAL(20,0)>>"
    );
}
