//! No setting or option that is accepted is ignored.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

/// The code under `directory`, less that which declares the settings.
fn code_in(directory: &Path) -> String {
    let text = |path: &Path| match path.extension() {
        None if path.is_dir() && !path.ends_with("tests") => code_in(path),
        Some(extension) if extension == "rs" && !path.ends_with("settings/known.rs") => {
            fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().into()
        }
        _ => String::new(),
    };
    fs::read_dir(directory).unwrap().map(|entry| text(&entry.unwrap().path())).collect()
}

#[test]
fn each_setting_that_should_take_effect_is_read_somewhere() {
    let code = code_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates"));
    let declared = |file: &'static str, list: &str| {
        let lines = file.split(list).nth(1).unwrap().lines().skip(1).take_while(|line| *line != "}");
        Vec::from_iter(
            lines
                .filter_map(|line| line.trim().split([':', ' ']).next())
                .filter(|name: &&str| name.starts_with(char::is_uppercase)),
        )
    };
    let settings = declared(include_str!("../../crates/types/src/settings/known.rs"), "\nsettings! {");
    let switches = declared(include_str!("../../crates/types/src/settings/dialect.rs"), "\nswitches! {");
    assert!(settings.len() > 50 && switches.len() > 10);
    settings.iter().for_each(|name| {
        assert!(
            ["&", "&catalyst_types::settings::"].iter().any(|lead| code.contains(&format!("{lead}{name}"))),
            "{name}"
        )
    });
    switches.iter().for_each(|name| assert!(code.contains(&format!("Switch::{name}")), "{name}"));
}

#[test]
fn the_options_of_using_hive_choose_the_format_and_the_delimiters() {
    let sandbox = Sandbox::new();
    let options = "OPTIONS (fileFormat 'textfile', fieldDelim '|', collectionDelim ';')";
    sandbox.run(&format!("CREATE TABLE t USING hive {options} AS SELECT 1 AS a, array(2, 3) AS b"));
    sandbox.run(&format!("INSERT OVERWRITE DIRECTORY 'out' USING hive {options} TABLE t"));
    assert_eq!([sandbox.text_in("spark-warehouse/t"), sandbox.text_in("out")], ["1|2;3\n"; 2]);
    sandbox.run("CREATE TABLE u USING hive OPTIONS (FILEFORMAT 'orc') AS TABLE t");
    assert_eq!(sandbox.run("SELECT * FROM orc.`spark-warehouse/u`"), ["1\t[2,3]"]);
    let delimited_orc = "CREATE TABLE v (a INT) USING hive OPTIONS (fileFormat 'orc', fieldDelim '|')";
    assert_eq!(sandbox.error(delimited_orc).condition(), "INCOMPATIBLE_ROW_FORMAT");
}

#[test]
fn an_operator_that_is_called_by_name_follows_the_setting_for_decimals() {
    let sandbox = Sandbox::new();
    sandbox.run("SET spark.sql.decimalOperations.allowPrecisionLoss = false");
    let query = "SELECT typeof(`*`(a, a)), typeof(`/`(a, a)) FROM (SELECT CAST(1 AS DECIMAL(30, 10)) AS a)";
    assert_eq!(sandbox.run(query), ["decimal(38,20)\tdecimal(38,22)"]);
}

#[test]
fn the_zone_is_spelled_as_it_was_set() {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TEMPORARY VIEW v AS SELECT current_timezone()");
    for (set, spelled) in
        [("'+00:00'", "+00:00"), ("'GMT+8'", "GMT+8"), ("'PST'", "PST"), ("INTERVAL 0 HOURS", "Z")]
    {
        sandbox.run(&format!("SET TIME ZONE {set}"));
        let query = "SELECT current_timezone() UNION ALL VALUES (current_timezone()) UNION ALL TABLE v";
        assert_eq!(sandbox.run(query), [spelled; 3]);
    }
}
