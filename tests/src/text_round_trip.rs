//! What is written as Hive text is what a table over that directory reads back.

use catalyst_session::types::{DataType, Row};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::random_tables::*;
use crate::sandbox::Sandbox;

const ESCAPING: &str = r"ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
    WITH SERDEPROPERTIES ('field.delim' = ',', 'escape.delim' = '\\', 'serialization.escape.crlf' = 'true')";

const OTHER_FORMATS: [&str; 3] = [
    "STORED AS TEXTFILE",
    r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' NULL DEFINED AS '7'",
    "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY ':'",
];

/// Hive has no interval types, and so refuses them.
fn rows(nested: bool) -> impl Strategy<Value = (Vec<DataType>, Vec<Row>)> {
    let simple: Vec<DataType> = simple_types().into_iter().filter(|simple| !simple.is_interval()).collect();
    let column = if nested { data_type(simple, true) } else { select(simple).boxed() };
    vec(column, 1..4).prop_flat_map(|types| (Just(types.clone()), vec(row(&types), 0..5)))
}

/// Writes the rows and reads them back, or gives the condition that the write was refused with.
fn round_trip(types: &[DataType], rows: &[Row], format: &str) -> Result<Vec<Row>, &'static str> {
    let sandbox = Sandbox::new();
    table(&sandbox.session, types, rows).create_or_replace_temp_view("rows").unwrap();
    let write = format!("INSERT OVERWRITE DIRECTORY 'out' {format} SELECT * FROM rows");
    sandbox.session.sql(&write).map_err(|error| error.condition())?;
    let columns: Vec<String> =
        types.iter().enumerate().map(|(index, data_type)| format!("c{index} {}", data_type.sql())).collect();
    sandbox.run(&format!("CREATE TABLE back ({}) {format} LOCATION 'out'", columns.join(", ")));
    Ok(sandbox.session.sql("TABLE back").unwrap().collect().unwrap())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn with_escapes_every_simple_value_comes_back((types, rows) in rows(false)) {
        prop_assert_eq!(round_trip(&types, &rows, ESCAPING), Ok(rows));
    }

    #[test]
    fn any_value_comes_back_or_is_refused((types, rows) in rows(true), format in select([&OTHER_FORMATS[..], &[ESCAPING]].concat())) {
        match round_trip(&types, &rows, format) {
            Ok(read) => prop_assert_eq!(read, rows),
            Err(condition) => prop_assert_eq!(condition, "LOSSY_TEXT_VALUE"),
        }
    }
}
