//! Window functions.
//!
//! Most give the same value to rows that tie. Those that go by position all share one window, which sorts by every
//! column that the operator reads: then rows tie only if they are equal, and it does not matter which is which.

use super::expressions::Scope;
use super::{Columns, Generator, Outer, grammar, list, mentioned, names};
use crate::fuzz::columns::Type;

/// Stands for the window that has no ties, until all the columns are known.
const TOTAL: &str = "$total";

impl Generator {
    pub(super) fn window(&mut self, columns: Columns, outer: Outer) -> String {
        let outer = if self.large { &[] } else { outer };
        let (aliases, tag) = ([self.alias()], self.number());
        let (alias, scope) = (&aliases[0], Scope::of(&aliases).shallow());
        let (partition, chosen) = (self.partition_by(scope), self.pick(columns).name);
        let items = list(columns, tag, |column| {
            let is_computed = !self.must_pass(column) && (column.name == chosen || self.chance(30));
            let value = if is_computed {
                self.window_call(column.family, &partition, scope)
            } else {
                self.value(column, scope)
            };
            format!("{value} AS {}", column.name)
        });
        let top = self.chance(25).then(|| self.pick(&["= 1", "<= 2", "< 4", "= 2", "> 1"]));
        let qualifies = self.chance(25);
        let ties = format!("{partition}{}", self.order_by(scope));
        let (function, window) = self.pick(&[("row_number", TOTAL), ("rank", &ties), ("dense_rank", &ties)]);
        let place = format!("{function}() OVER ({window})");
        let source = format!("FROM @{alias}@{}", self.filter(20, &aliases, outer));
        let sql = match top {
            Some(top) if qualifies => format!("SELECT {items} {source} QUALIFY {place} {top}"),
            Some(top) => {
                let ranked = format!("SELECT {items}, {place} AS place {source}");
                format!("SELECT {} FROM ({ranked}) WHERE place {top}", names(columns, tag))
            }
            None => format!("SELECT {items} {source}"),
        };
        let mut keys = mentioned(&sql, &aliases);
        self.random.shuffle(&mut keys);
        let keys = Vec::from_iter(keys.iter().map(|key| format!("{alias}.{}{}", key.name, self.direction())));
        let sql = sql.replace(TOTAL, &format!("{partition}ORDER BY {}", keys.join(", ")));
        self.with_inputs(sql, &aliases, outer)
    }

    fn window_call(&mut self, family: Type, usual_partition: &str, scope: Scope) -> String {
        let partition = if self.chance(70) { usual_partition.into() } else { self.partition_by(scope) };
        let aggregates = grammar::aggregates(family);
        let rankings = grammar::rankings(family);
        let (templates, window) = match self.random.u32(..100) {
            0..15 if !rankings.is_empty() => (rankings, partition + &self.order_by(scope)),
            15..25 if matches!(family, Type::Int | Type::Long) => (grammar::NUMBERINGS, TOTAL.into()),
            0..45 => (grammar::POSITIONAL, TOTAL.into()),
            45..62 => (aggregates, format!("{TOTAL} ROWS {}", self.frame(["1", "2", "5"]))),
            62..74 => (aggregates, partition),
            74..85 => (aggregates, partition + &self.order_by(scope)),
            _ => (aggregates, partition + &self.range(scope)),
        };
        let framed = format!(" OVER ({window} ROWS {})", self.frame(["1", "2", "5"]));
        self.one_of(templates, family, scope).replace('#', &format!(" OVER ({window})")).replace('~', &framed)
    }

    fn partition_by(&mut self, scope: Scope) -> String {
        if self.chance(25) {
            String::new()
        } else {
            format!("PARTITION BY {} ", self.window_keys(scope, |_| ""))
        }
    }

    fn order_by(&mut self, scope: Scope) -> String {
        format!("ORDER BY {}", self.window_keys(scope, Self::direction))
    }

    fn window_keys(&mut self, scope: Scope, suffix: fn(&mut Self) -> &'static str) -> String {
        let keys = self.some_columns(2).into_iter().map(|column| self.value(column, scope) + suffix(self));
        Vec::from_iter(keys).join(", ")
    }

    /// An order, and a frame that is measured in its values.
    fn range(&mut self, scope: Scope) -> String {
        let (family, offsets) = self.pick(&[
            (Type::Int, ["0", "1", "2"]),
            (Type::Long, ["1", "2", "3"]),
            (Type::Decimal, ["0.5", "1.0", "3.0"]),
            (Type::Double, ["0.5", "1.0", "3.0"]),
            (Type::Date, ["0", "1", "30"]),
            (Type::Timestamp, ["INTERVAL 1 HOUR", "INTERVAL 13 HOURS", "INTERVAL 48 HOURS"]),
        ]);
        format!("ORDER BY {}{} RANGE {}", self.variable(family, scope), self.direction(), self.frame(offsets))
    }

    /// The `offsets` are in rising order.
    fn frame(&mut self, offsets: [&str; 3]) -> String {
        let before = offsets.iter().rev().map(|offset| format!("{offset} PRECEDING"));
        let after = offsets.iter().map(|offset| format!("{offset} FOLLOWING"));
        let bounds = Vec::from_iter(before.chain(["CURRENT ROW".into()]).chain(after));
        let first = self.random.usize(..bounds.len() - 1);
        let last = self.random.usize(first..bounds.len());
        let start = if self.chance(30) { "UNBOUNDED PRECEDING" } else { &bounds[first] };
        let end = if self.chance(20) { "UNBOUNDED FOLLOWING" } else { &bounds[last] };
        format!("BETWEEN {start} AND {end}")
    }
}
