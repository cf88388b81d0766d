//! Planning TPC-DS and running TPC-H. Their queries may not be kept here, so they are read from a file.

use std::fs;
use std::path::Path;

use super::Bench;
use super::queries::{Query, print_heading, print_row, race};
use crate::Result;
use crate::record::statements;

/// The tables and the queries of a file. Its `SET` statements are left out: both engines run on their defaults.
pub struct Script {
    tables: Vec<String>,
    queries: Vec<String>,
}

impl Script {
    pub fn read(path: &Path) -> Result<Script> {
        let unreadable = |error: &dyn std::fmt::Display| format!("Cannot read {}: {error}", path.display());
        let text = fs::read_to_string(path).map_err(|error| unreadable(&error))?;
        let statements: Vec<String> = if path.extension().is_some_and(|extension| extension == "json") {
            let json: serde_json::Value = serde_json::from_str(&text).map_err(|error| unreadable(&error))?;
            let cases = json["cases"].as_array().into_iter().flatten();
            cases.filter_map(|case| Some(case["sql"].as_str()?.into())).collect()
        } else {
            statements(&text)
        };
        let opens_with = |sql: &str, word| {
            sql.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(word))
        };
        let (tables, queries): (Vec<_>, Vec<_>) = statements
            .into_iter()
            .filter(|sql| !opens_with(sql, "SET"))
            .partition(|sql| opens_with(sql, "CREATE"));
        if queries.is_empty() {
            return Err(unreadable(&"it has no queries").into());
        }
        Ok(Script { tables, queries })
    }
}

/// Times `EXPLAIN` of every query, on empty tables. One process of ours does them all.
pub fn time_planning(bench: &mut Bench, script: &Script) -> Result<usize> {
    const NAME: &str = "tpcds-planning";
    if !bench.wants(NAME) {
        return Ok(0);
    }
    let directory = bench.scratch()?;
    bench.catalyst.run(&script.tables.join("\n;"), directory.path(), &bench.data)?;
    let explains: Vec<_> = script.queries.iter().map(|query| format!("EXPLAIN {query}")).collect();
    let mut refused = 0;
    let seconds = bench.medians(|bench, _| {
        let ours = bench.catalyst.run(&explains.join("\n;"), directory.path(), &bench.data)?;
        if ours.printed.matches("== Physical Plan ==").count() != explains.len() {
            return Err("catalyst did not print a plan for each query.".into());
        }
        let theirs;
        (theirs, refused) = bench.peers.explain(&script.tables, &explains)?;
        Ok([ours.seconds, theirs, ours.peak_megabytes])
    })?;
    print_heading();
    print_row(NAME, seconds);
    println!("\nWe planned {} queries. DuckDB refused {refused} of them.", explains.len());
    Ok(1)
}

/// Times each query, and checks its rows against DuckDB's.
pub fn time_queries(bench: &mut Bench, script: &Script) -> Result<usize> {
    let query = |(number, sql): (usize, &String)| Query::same(format!("tpch-{number:02}"), sql);
    race(bench, "tpch", (1..).zip(&script.queries).map(query).collect())
}
