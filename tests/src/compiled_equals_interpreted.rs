//! Random expressions give the same answer from the vector kernels as from the row interpreter.

use catalyst_session::types::{DataType, Row};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::random_tables::*;
use crate::sandbox::Sandbox;

/// SQL for a value, over two columns `c0` and `c1` of one type and a column `c2` of another. Some of it has no
/// meaning for those types, and is skipped.
fn expression() -> impl Strategy<Value = String> {
    let leaf = select(vec!["c0", "c1", "c0", "c1", "c2", "NULL", "0", "2.5"]).prop_map(String::from);
    leaf.prop_recursive(3, 12, 4, |inner| {
        let pair = || (inner.clone(), inner.clone());
        let comparison =
            || (pair(), select(vec!["=", "<=>", "<", ">="])).prop_map(|((a, b), op)| format!("{a} {op} {b}"));
        let condition = prop_oneof![
            comparison(),
            (comparison(), select(vec!["AND", "OR", "AND NOT"]), comparison())
                .prop_map(|(a, op, b)| format!("{a} {op} {b}")),
            inner.clone().prop_map(|a| format!("{a} IS NULL")),
            pair().prop_map(|(a, b)| format!("{a} IN ({b}, c1)")),
            inner.clone().prop_map(|a| format!("{a} NOT IN (0, 1, NULL)")),
        ];
        let target = select(simple_types()).prop_map(|data_type| data_type.sql());
        prop_oneof![
            (pair(), select(vec!["+", "-", "*", "/", "%", "DIV"]))
                .prop_map(|((a, b), op)| format!("({a} {op} {b})")),
            (select(vec!["CAST", "TRY_CAST"]), inner.clone(), target)
                .prop_map(|(cast, a, to)| format!("{cast}({a} AS {to})")),
            condition.clone().prop_map(|condition| format!("({condition})")),
            (condition.clone(), pair()).prop_map(|(condition, (a, b))| format!("if({condition}, {a}, {b})")),
            (condition, inner.clone())
                .prop_map(|(condition, a)| format!("CASE WHEN {condition} THEN {a} END")),
            pair().prop_map(|(a, b)| format!("coalesce({a}, {b})")),
            pair().prop_map(|(a, b)| format!("array({a}, {b})[1]")),
            pair().prop_map(|(a, b)| format!("if({a} IS NULL, NULL, named_struct('x', {b})).x")),
        ]
    })
}

fn rows() -> impl Strategy<Value = (Vec<DataType>, Vec<Row>)> {
    let types =
        (data_type(simple_types(), true), select(simple_types())).prop_map(|(a, b)| vec![a.clone(), a, b]);
    types.prop_flat_map(|types| (Just(types.clone()), vec(row(&types), 1..12)))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn both_give_the_same_values_or_both_fail((types, rows) in rows(), expressions in vec(expression(), 12), ansi: bool) {
        let sandbox = Sandbox::new();
        // Otherwise the optimizer would compute the whole query itself, with the interpreter.
        sandbox.run(&format!("SET spark.sql.optimizer.excludedRules=ConvertToLocalRelation; SET spark.sql.ansi.enabled={ansi}"));
        let input = table(&sandbox.session, &types, &rows);
        for sql in expressions.iter().filter(|sql| input.select(&[sql]).is_ok()) {
            let [compiled, interpreted] = ["true", "false"].map(|compile| {
                sandbox.session.set("spark.sql.codegen.wholeStage", compile).unwrap();
                input.select(&[sql]).unwrap().collect()
            });
            let conditions = [&compiled, &interpreted].map(|result| result.as_ref().err().map(|error| error.condition()));
            prop_assert!(!conditions.contains(&Some("INTERNAL_ERROR")), "{}: {:?} and {:?}", sql, compiled, interpreted);
            // If several rows fail, the two need not reach the same one first.
            if !conditions.contains(&Some("NOT_IMPLEMENTED")) {
                prop_assert_eq!(compiled.ok(), interpreted.ok(), "{}", sql);
            }
        }
    }
}
