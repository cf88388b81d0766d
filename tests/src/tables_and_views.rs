//! The catalog, through SQL.

use crate::sandbox::Sandbox;

#[test]
fn tables_and_stored_views_outlive_the_session_and_temporary_views_do_not() {
    let mut sandbox = Sandbox::new();
    sandbox.run(
        "CREATE DATABASE shop; USE shop;
         CREATE TABLE orders (id INT, item STRING COMMENT 'what was sold') ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
         INSERT INTO orders VALUES (1, 'tea'); INSERT INTO orders (id) VALUES (2);
         CREATE VIEW ids AS SELECT id FROM orders;
         CREATE TEMP VIEW recent AS SELECT 1",
    );
    assert_eq!(sandbox.run("SHOW TABLES LIKE 'i*|recent'"), ["shop\tids\tfalse", "\trecent\ttrue"]);
    sandbox.restart();
    assert_eq!(sandbox.sorted("TABLE shop.orders"), ["1\ttea", "2\tNULL"]);
    assert_eq!(sandbox.sorted("INSERT OVERWRITE shop.orders VALUES (3, 'jam'); TABLE shop.ids"), ["3"]);
    assert_eq!(sandbox.run("DESCRIBE shop.orders"), ["id\tint\tNULL", "item\tstring\twhat was sold"]);
    assert_eq!(sandbox.error("TABLE recent").condition(), "TABLE_OR_VIEW_NOT_FOUND");
}

#[test]
fn a_failed_statement_changes_no_table() {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TABLE t AS SELECT 1Y AS n");
    assert_eq!(
        sandbox.error("INSERT INTO t SELECT id FROM range(200)").condition(),
        "CAST_OVERFLOW_IN_TABLE_INSERT"
    );
    assert_eq!(
        sandbox.error("CREATE TABLE u AS SELECT 1 DIV id AS n FROM range(2)").condition(),
        "DIVIDE_BY_ZERO"
    );
    assert_eq!(sandbox.run("SHOW TABLES"), ["default\tt\tfalse"]);
    assert_eq!(sandbox.run("CREATE TABLE u AS TABLE t; TABLE u"), ["1"]);
}

#[test]
fn files_that_a_table_did_not_write_are_never_deleted_with_it() {
    let sandbox = Sandbox::new();
    sandbox.run("INSERT OVERWRITE DIRECTORY 'spark-warehouse/t' USING csv SELECT 'mine'");
    assert_eq!(sandbox.error("CREATE TABLE t (id INT)").condition(), "LOCATION_ALREADY_EXISTS");
    assert_eq!(sandbox.run("CREATE TABLE e USING csv LOCATION 'spark-warehouse/t'; TABLE e"), ["mine"]);
    sandbox.run("DROP TABLE e");
    assert_eq!(sandbox.text_in("spark-warehouse/t"), "mine\n");
}

#[test]
fn a_view_keeps_the_settings_that_it_was_made_under() {
    let script = "SET spark.sql.ansi.enabled=false; CREATE TEMP VIEW v AS SELECT 1 / 0 AS n; RESET; TABLE v";
    assert_eq!(Sandbox::new().run(script), ["NULL"]);
}

#[test]
fn a_view_cannot_be_defined_by_itself_or_outlive_what_it_reads() {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TEMP VIEW a AS SELECT 1 AS n; CREATE TEMP VIEW b AS TABLE a");
    assert_eq!(sandbox.error("CREATE OR REPLACE TEMP VIEW a AS TABLE b").condition(), "RECURSIVE_VIEW");
    assert_eq!(sandbox.error("CREATE VIEW c AS TABLE b").condition(), "INVALID_TEMP_OBJ_REFERENCE");
}

#[test]
fn a_view_over_files_sees_them_as_they_are_now() {
    let script = "
        INSERT OVERWRITE DIRECTORY 'in' USING csv OPTIONS (sep ';') SELECT 1, 'tea';
        CREATE TEMP VIEW v (id INT, item STRING) USING csv OPTIONS (path 'in', sep ';');
        INSERT OVERWRITE DIRECTORY 'in' USING csv OPTIONS (sep ';') SELECT id + 1, item FROM v;
        TABLE v";
    assert_eq!(Sandbox::new().run(script), ["2\ttea"]);
}

#[test]
fn only_a_managed_table_can_be_truncated() {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TABLE own (n INT); CREATE TABLE lent (n INT) USING csv LOCATION 'lent'");
    sandbox.run("FROM range(1) INSERT INTO own SELECT 7 INSERT INTO lent SELECT 8");
    sandbox.run("CREATE TEMP VIEW own AS SELECT 1");
    assert_eq!(sandbox.error("TRUNCATE TABLE own").condition(), "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE");
    assert_eq!(sandbox.error("TRUNCATE TABLE lent").condition(), "CANNOT_TRUNCATE_EXTERNAL_TABLE");
    assert_eq!(sandbox.run("TABLE default.own UNION ALL TABLE lent"), ["7", "8"]);
    assert_eq!(sandbox.run("DROP VIEW own; TRUNCATE TABLE own; INSERT INTO own SELECT 9; TABLE own"), ["9"]);
}
