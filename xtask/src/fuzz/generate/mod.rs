//! Random queries that are well typed and have one right answer.
//!
//! A query is written from the top down. An operator is told which columns to give, writes its expressions, and then
//! asks its inputs for the columns that those mention. Nothing depends on the order of rows: whatever takes the first
//! of some rows sorts them by every column that could tell them apart.

mod expressions;
mod grammar;
mod joins;
mod operators;
mod subqueries;
mod windows;

use fastrand::Rng;

use super::columns::{COLUMNS, Column, KEYS};
use super::marked::{INPUT, QUERY, optional, part};
use super::tables;

/// Ends a query whose rows must come in the same order.
pub const IN_ORDER: &str = " /* in order */";

type Columns<'a> = &'a [&'static Column];

/// The aliases of the enclosing query that a subquery may refer to.
type Outer<'a> = &'a [String];

pub struct Generator {
    random: Rng,
    /// Whether an overflow is an error. If so, few expressions risk one.
    ansi: bool,
    /// Whether the tables are too large for every row of one to meet every row of another.
    large: bool,
    /// How many more operators the query may have, and how many of them on top of each other.
    operators_left: u32,
    levels_left: u32,
    last_number: u32,
}

impl Generator {
    /// A [marked](super::marked) query.
    pub fn generate(mut random: Rng, ansi: bool, large: bool) -> String {
        let operators_left = random.u32(2..9);
        let mut this = Generator { random, ansi, large, operators_left, levels_left: 4, last_number: 0 };
        let columns = this.some_columns(4);
        let query = this.query(&columns, &[]);
        if this.chance(85) {
            return query;
        }
        let tag = this.number();
        let order = this.order_by_all(&columns, tag);
        part(QUERY, format!("SELECT {} FROM ({query}){order}{IN_ORDER}", names(&columns, tag)))
    }

    /// A query with just these columns.
    fn query(&mut self, columns: Columns, outer: Outer) -> String {
        let is_leaf = self.is_spent();
        self.operators_left = self.operators_left.saturating_sub(1);
        let levels = self.levels_left;
        self.levels_left = levels.saturating_sub(1);
        let sql = match self.random.u32(..100) {
            _ if is_leaf => self.select(columns, outer),
            0..22 => self.set_operation(columns, outer),
            22..44 => self.join(columns, outer),
            44..60 => self.aggregate(columns, outer),
            60..73 => self.window(columns, outer),
            73..77 => self.lateral_join(columns, outer),
            77..82 => self.limit(columns, outer),
            82..84 => self.explode(columns),
            84..85 if outer.is_empty() => self.recursion(columns),
            _ => self.select(columns, outer),
        };
        self.levels_left = levels;
        part(QUERY, sql)
    }

    fn is_spent(&self) -> bool {
        self.operators_left == 0 || self.levels_left == 0
    }

    /// Puts an input in place of each `@alias@` in `sql`. Now and then they all read one CTE.
    fn with_inputs(&mut self, sql: String, aliases: &[String], outer: Outer) -> String {
        // A correlation far down can pair each outer row with a whole table.
        let outer = if self.large { &[] } else { outer };
        if aliases.len() > 1 && self.chance(12) {
            let name = format!("c{}", self.number());
            let definition = self.query(&mentioned(&sql, aliases), &[]);
            let body = aliases.iter().fold(sql, |sql, alias| put(&sql, alias, &name));
            return format!("WITH {name} AS ({definition}) {body}");
        }
        aliases.iter().fold(sql, |sql, alias| {
            let input = if self.is_spent() || self.chance(15 * aliases.len() as u32) {
                self.pick(&["t", "t", "u", "u", "v"]).into()
            } else {
                part(INPUT, format!("({})", self.query(&mentioned(&sql, std::slice::from_ref(alias)), outer)))
            };
            put(&sql, alias, &input)
        })
    }

    /// Like [`with_inputs`](Self::with_inputs) for one alias, with few rows even if the tables are large.
    fn with_small_input(&mut self, sql: String, alias: &String, outer: Outer) -> String {
        let aliases = std::slice::from_ref(alias);
        if !self.large {
            self.with_inputs(sql, aliases, outer)
        } else if self.chance(50) {
            put(&sql, alias, tables::NAMES[2])
        } else {
            put(&sql, alias, &format!("({})", self.limit(&mentioned(&sql, aliases), &[])))
        }
    }

    /// `ORDER BY` each of the columns, in some order and direction.
    fn order_by_all(&mut self, columns: Columns, tag: u32) -> String {
        let mut columns = columns.to_vec();
        self.random.shuffle(&mut columns);
        format!(" ORDER BY {}", list(&columns, tag, |column| format!("{}{}", column.name, self.direction())))
    }

    fn direction(&mut self) -> &'static str {
        self.pick(&["", "", " DESC", " NULLS LAST", " DESC NULLS FIRST"])
    }

    /// From one to `most` different columns.
    fn some_columns(&mut self, most: usize) -> Vec<&'static Column> {
        let mut columns = Vec::from_iter((0..self.random.usize(1..=most)).map(|_| self.any_column()));
        columns.sort_by_key(|column| column.name);
        columns.dedup_by_key(|column| column.name);
        columns
    }

    /// The first few are the likeliest, so that different parts of a query often speak of the same one.
    fn any_column(&mut self) -> &'static Column {
        let among = if self.chance(45) { 5 } else { COLUMNS.len() };
        &COLUMNS[self.random.usize(..among)]
    }

    fn any_key(&mut self) -> &'static Column {
        &KEYS[self.pick(&[0, 0, 1, 2])]
    }

    fn alias(&mut self) -> String {
        format!("r{}", self.number())
    }

    fn number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// A clause that is there only so often, and that shrinking may take out.
    fn maybe(&mut self, percent: u32, clause: impl FnOnce(&mut Self) -> String) -> String {
        if self.chance(percent) { optional(self.number(), clause(self)) } else { String::new() }
    }
}

/// An item for each column. Shrinking takes a column out of all the lists with one `tag` at once.
fn list(columns: Columns, tag: u32, mut item: impl FnMut(&'static Column) -> String) -> String {
    Vec::from_iter(columns.iter().map(|column| optional(format!("{tag}{}", column.name), item(column))))
        .join(", ")
}

fn names(columns: Columns, tag: u32) -> String {
    list(columns, tag, |column| column.name.into())
}

/// The columns that `sql` reads from any of `aliases`, and at least one.
fn mentioned(sql: &str, aliases: &[String]) -> Vec<&'static Column> {
    let is_read = |Column { name, .. }: &&Column| {
        sql.contains(&format!("USING ({name})"))
            || aliases.iter().any(|alias| sql.contains(&format!("{alias}.{name}")))
    };
    let columns = Vec::from_iter(COLUMNS.iter().filter(is_read));
    if columns.is_empty() { vec![&COLUMNS[0]] } else { columns }
}

fn put(sql: &str, alias: &str, input: &str) -> String {
    sql.replace(&format!("@{alias}@"), &format!("{input} {alias}"))
}
