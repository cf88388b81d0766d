//! Racing DuckDB on queries that print their rows.

use std::path::Path;

use super::Bench;
use crate::Result;

/// One query, as each engine spells it.
pub struct Query {
    pub name: String,
    pub ours: String,
    pub duckdb: String,
}

impl Query {
    pub fn same(name: String, sql: &str) -> Query {
        Query { name, ours: sql.into(), duckdb: sql.into() }
    }
}

/// Prints a row for each wanted query, and a summary. It gives the number of queries. In `data_set`, each Parquet
/// file is a table, and both engines read it anew for each run.
pub fn race(bench: &mut Bench, data_set: &str, mut queries: Vec<Query>) -> Result<usize> {
    queries.retain(|query| bench.wants(&query.name));
    if queries.is_empty() {
        return Ok(0);
    }
    let (data, directory) = (bench.data_set(data_set)?, bench.scratch()?);
    for table in tables_in(&data)? {
        let view = format!("CREATE VIEW {table} AS SELECT * FROM parquet.`${{data}}/{table}.parquet`");
        bench.catalyst.run(&view, directory.path(), &data)?;
    }
    bench.peers.open_tables(&data)?;

    print_heading();
    let mut times = Vec::new();
    for Query { name, ours, duckdb } in &queries {
        let seconds = bench.medians(|bench, _| {
            let ours = bench.catalyst.run(ours, directory.path(), &data)?;
            let theirs =
                bench.peers.query(&duckdb.replace("${data}", &data.to_string_lossy()), directory.path())?;
            match first_difference(&ours.printed, &theirs.printed) {
                Some(difference) => Err(format!("In {name}, {difference}.").into()),
                None => Ok([ours.seconds, theirs.seconds, ours.peak_megabytes]),
            }
        })?;
        print_row(name, seconds);
        times.push(seconds);
    }
    let geometric_mean =
        |side: usize| (times.iter().map(|pair| pair[side].ln()).sum::<f64>() / times.len() as f64).exp();
    let total = |side: usize| times.iter().map(|pair| pair[side]).sum();
    let peak = times.iter().map(|figures| figures[2]).fold(0.0, f64::max);
    print_row("geometric mean", [geometric_mean(0), geometric_mean(1), peak]);
    print_row("total", [total(0), total(1), peak]);
    Ok(queries.len())
}

pub fn print_heading() {
    println!("\n| name | catalyst | DuckDB | DuckDB / catalyst | our peak memory |\n|---|--:|--:|--:|--:|");
}

pub fn print_row(name: &str, [ours, duckdb, megabytes]: [f64; 3]) {
    println!("| {name} | {ours:.3} | {duckdb:.3} | {:.2}x | {megabytes:.0} MB |", duckdb / ours);
}

fn tables_in(data: &Path) -> Result<Vec<String>> {
    let name = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let paths = data.read_dir()?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    Ok(paths
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "parquet"))
        .map(|path| name(path))
        .collect())
}

/// How two printed results differ, if they do.
fn first_difference(ours: &str, theirs: &str) -> Option<String> {
    if ours == theirs {
        return None;
    }
    let (our_count, their_count) = (ours.lines().count(), theirs.lines().count());
    if our_count != their_count {
        return Some(format!("we give {our_count} rows and DuckDB {their_count}"));
    }
    let same_row = |a: &str, b: &str| {
        a.split('\t').count() == b.split('\t').count() && a.split('\t').zip(b.split('\t')).all(same_cell)
    };
    let (ours, theirs) = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| !same_row(ours, theirs))?;
    Some(format!("we give {ours:?} and DuckDB {theirs:?}"))
}

/// DuckDB divides decimals as doubles, where Spark rounds to six places or more. So fractions may differ that much.
fn same_cell((ours, theirs): (&str, &str)) -> bool {
    let near = |(a, b): (f64, f64)| (a - b).abs() <= 1e-6 + 1e-12 * b.abs();
    ours == theirs || ours.parse().ok().zip(theirs.parse().ok()).is_some_and(near)
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn only_rounding_is_forgiven() {
        assert_eq!(first_difference("a\t0.333333\n", "a\t0.3333333333\n"), None);
        assert!(first_difference("a\t0.33\n", "a\t0.3333333333\n").is_some());
        assert!(first_difference("a\t1\n", "a\n").is_some());
        assert!(first_difference("a\nb\n", "a\n").is_some());
    }
}
