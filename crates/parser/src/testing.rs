//! Short ways for tests to parse, and to look at what came out.

use catalyst_logical::{Command, Plan};
use catalyst_types::SqlConf;

use crate::{parse_expression, parse_statement};

fn conf() -> SqlConf {
    let mut conf = SqlConf::default();
    conf.set("spark.sql.session.timeZone", "UTC").unwrap();
    conf
}

pub fn plan(sql: &str) -> Plan {
    parse_statement(sql, &conf()).unwrap()
}

/// The operators of a plan from the top down, with ` / ` between them.
pub fn operators(sql: &str) -> String {
    let text = plan(sql).to_string();
    let lines = text.lines().map(|line| line.trim_start_matches([' ', ':', '+', '-', '\'']));
    lines.collect::<Vec<_>>().join(" / ").replace("UnresolvedRelation ", "").replace(", [], false", "")
}

pub fn command(sql: &str) -> Command {
    plan(sql).as_command().unwrap().clone()
}

pub fn expression(sql: &str) -> String {
    parse_expression(sql, &conf()).unwrap().to_string()
}

/// A constant and its type.
pub fn typed(sql: &str) -> String {
    let constant = parse_expression(sql, &conf()).unwrap();
    format!("{constant}: {}", constant.data_type())
}

/// The main condition that a statement is refused with.
pub fn refusal(sql: &str) -> &'static str {
    parse_statement(sql, &conf()).unwrap_err().condition().split('.').next().unwrap()
}
