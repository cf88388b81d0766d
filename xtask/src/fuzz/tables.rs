//! Random tables. They share many rows, so that joins and set operations find matches.

use fastrand::Rng;

use super::columns::{COLUMNS, Column};

/// The names of the tables. The last is always small.
pub const NAMES: [&str; 3] = ["t", "u", "v"];

/// A query for the rows of each table.
#[derive(Clone, PartialEq)]
pub struct Tables(pub [String; 3]);

impl Tables {
    /// Each has about a dozen rows, unless `large` gives the size of the first.
    pub fn generate(seed: u64, large: Option<u32>) -> Tables {
        let random = &mut Rng::with_seed(seed);
        let mixes = Vec::from_iter(COLUMNS.iter().map(|column| Mix::new(column, random)));
        let shared = Vec::from_iter((0..12).map(|_| mixes.iter().map(|mix| mix.value(random)).collect()));
        let [t, u, v] = [12..20, 8..14, 4..8].map(|rows| listed(random.usize(rows), &shared, &mixes, random));
        Tables(match large {
            Some(rows) => [computed(rows, 7, &mixes), computed(rows / 3, 4, &mixes), v],
            None => [t, u, v],
        })
    }

    /// The statements that make them in this engine. The optimizer sees the rows of the last, which is a view. The
    /// others are Parquet files with different ranges of `k`, so that a filter can skip some.
    pub fn statements(&self) -> Vec<String> {
        let mut statements = Vec::new();
        for (name, query) in NAMES.iter().zip(&self.0).take(2) {
            statements.extend([
                format!("CREATE TABLE {name}_rows USING parquet AS {query}"),
                format!("CREATE TABLE {name} USING parquet AS SELECT * FROM {name}_rows WHERE k < 2"),
                format!("INSERT INTO {name} SELECT * FROM {name}_rows WHERE k >= 2 OR k IS NULL"),
            ]);
        }
        statements.push(format!("CREATE TEMPORARY VIEW {} AS {}", NAMES[2], self.0[2]));
        statements
    }
}

/// How often a column holds each kind of value, in hundredths.
struct Mix {
    column: &'static Column,
    nulls: u32,
    extremes: u32,
    /// In thousandths, and only in a large table.
    spread: u32,
    salt: u16,
}

impl Mix {
    fn new(column: &'static Column, random: &mut Rng) -> Mix {
        let mut one_of = |shares: [u32; 4]| shares[random.usize(..4)];
        let spread = if column.is_key() { 998 } else { one_of([0, 0, 300, 900]) };
        Mix {
            column,
            nulls: one_of([0, 10, 15, 25]),
            extremes: one_of([0, 0, 15, 35]),
            spread,
            salt: random.u16(..),
        }
    }

    fn value(&self, random: &mut Rng) -> &'static str {
        let pool = match random.u32(..100) {
            draw if draw < self.nulls => &["NULL"],
            draw if draw < self.nulls + self.extremes => self.column.extreme,
            _ => self.column.usual,
        };
        pool[random.usize(..pool.len())]
    }

    /// SQL that draws a value by hashing `id`.
    fn formula(&self) -> String {
        let Mix { column, nulls, extremes, spread, salt } = self;
        let draw = |which: u32, below: usize| format!("pmod(hash(id, {salt}, {which}), {below})");
        let any_of = |pool: &[&str]| format!("array({})[{}]", pool.join(", "), draw(0, pool.len()));
        let kind = draw(1, 100);
        let extreme = any_of(column.extreme);
        let usual = any_of(column.usual);
        format!(
            "CASE WHEN {} < {spread} THEN CAST({} AS {}) WHEN {kind} < {nulls} THEN NULL \
             WHEN {kind} < {nulls} + {extremes} THEN {extreme} ELSE {usual} END",
            draw(2, 1000),
            column.spread,
            column.sql_type,
        )
    }
}

/// Copies of the `shared` rows, with a value changed here and there.
fn listed(rows: usize, shared: &[Vec<&str>], mixes: &[Mix], random: &mut Rng) -> String {
    let row = |_| {
        let values = shared[random.usize(..shared.len())].iter().zip(mixes);
        let values = values.map(|(value, mix)| if random.u32(..10) == 0 { mix.value(random) } else { value });
        format!("({})", Vec::from_iter(values).join(", "))
    };
    let rows = Vec::from_iter((0..rows).map(row)).join(",\n  ");
    let names = Vec::from_iter(COLUMNS.iter().map(|column| column.name.to_string())).join(", ");
    select(mixes, |mix| mix.column.name.to_string(), &format!("VALUES\n  {rows} AS data({names})"))
}

/// One row in each `repeat` is the same as the one before.
fn computed(rows: u32, repeat: u32, mixes: &[Mix]) -> String {
    let ids = format!("SELECT id - int(id % {repeat} = 0) - {} AS id FROM range({rows})", rows / 4);
    select(mixes, Mix::formula, &format!("({ids})"))
}

fn select(mixes: &[Mix], value: impl Fn(&Mix) -> String, source: &str) -> String {
    let item = |mix: &Mix| format!("CAST({} AS {}) AS {}", value(mix), mix.column.sql_type, mix.column.name);
    format!("SELECT {} FROM {source}", Vec::from_iter(mixes.iter().map(item)).join(", "))
}
