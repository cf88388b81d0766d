//! Generators make the rows that their schemas promise.

use catalyst_expressions::{Body, Expr, ExprKind, lit};
use catalyst_types::{DataType, Dialect, Row, TimeZone, Value};

use super::samples::{Picker, samples};
use crate::{ARRAY, all, array_struct_field, lookup, struct_of};

fn generate(name: &str, args: Vec<Expr>) -> Vec<Row> {
    let Body::Generator { generator, .. } = lookup(name).unwrap().body else {
        panic!("{name} is no generator")
    };
    Expr::from(ExprKind::Generator { generator, args }).generate(&[]).unwrap().take(10).collect()
}

/// `array(struct(1, 'a'), NULL)`.
fn structs() -> Expr {
    let first = struct_of(vec![lit(1), lit("a")], Dialect::default());
    ARRAY.call(vec![first.clone(), Expr::null(first.data_type().clone())], Dialect::default())
}

#[test]
fn each_value_has_the_type_of_its_column() {
    let (mut picker, mut constants) = (Picker::seeded(), vec![structs()]);
    for (of, values) in samples() {
        constants.extend(values.into_iter().map(|value| Expr::literal(value, of.clone(), TimeZone::UTC)));
    }
    for function in all() {
        let Body::Generator { generator, .. } = function.body else { continue };
        let mut checked = 0;
        for _ in 0..5_000 {
            let args = (0..picker.below(4)).map(|_| picker.among(&constants).clone()).collect();
            let Ok(args) = function.signature.complete(function.name, args) else { continue };
            let Ok(schema) = generator.element_schema(&args) else { continue };
            for row in generate(function.name, args) {
                assert_eq!(row.len(), schema.len(), "{function:?}");
                for (value, field) in row.into_iter().zip(schema.iter()) {
                    let (is_null, of) = (value.is_null(), &field.data_type);
                    let is_plain =
                        !of.is_nested() && !of.is_interval() && !matches!(of, DataType::Decimal(_));
                    assert!(if is_null { field.nullable } else { !is_plain || lit(value).data_type() == of });
                    checked += 1;
                }
            }
        }
        assert!(checked > 0, "{function:?} made no rows");
    }
}

#[test]
fn missing_values_become_nulls() {
    let null = || Value::Null;
    assert_eq!(generate("inline", vec![structs()]), [[1.into(), "a".into()], [null(), null()]]);
    assert_eq!(generate("stack", [2, 7, 8, 9].map(lit).into()), [[7.into(), 8.into()], [9.into(), null()]]);
    let names = array_struct_field(structs(), 1, "col2", Dialect::default());
    assert_eq!(names.eval(&[]), Ok(Value::Array(["a".into(), null()].into())));
}

#[test]
fn json_tuple_is_as_lenient_as_spark() {
    let value = |json: &str| generate("json_tuple", vec![lit(json), lit("k")]).remove(0).remove(0);
    assert_eq!(value("{'k': 'a\t\"\\u00e9'} junk"), "a\t\"é".into());
    assert_eq!(value(r#"{"k": [1.50, {"x" : null}, 1e3], "k": null}"#), r#"[1.5,{"x":null},1000.0]"#.into());
    for malformed in [r#"{"k": 1, "b":"#, r#"{"k": 1,}"#, r#"{"k": 01}"#, "[1]", ""] {
        assert_eq!(value(malformed), Value::Null, "{malformed}");
    }
    assert_eq!(value(&format!("{{'k': {}", "[".repeat(100_000))), Value::Null);
}
