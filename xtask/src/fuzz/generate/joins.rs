//! Joins of every type, and the conditions that match the rows of two inputs.

use super::expressions::Scope;
use super::{Columns, Generator, Outer, list, mentioned};
use crate::fuzz::columns::Type;

impl Generator {
    pub(super) fn join(&mut self, columns: Columns, outer: Outer) -> String {
        let (aliases, tag) = ([self.alias(), self.alias()], self.number());
        let ([l, r], (left, right)) = (&aliases, aliases.split_at(1));
        let kind = self.pick(&["", "", "", "LEFT ", "LEFT ", "RIGHT ", "FULL ", "FULL ", "SEMI ", "ANTI "]);
        let visible = if matches!(kind, "SEMI " | "ANTI ") { left } else { &aliases };
        let has_keys = self.chance(85);
        let hint = self.maybe(25, |this| {
            let side = if has_keys { this.pick(&[l, r]) } else { r };
            format!(" /*+ {}({side}) */", this.pick(&["BROADCAST", "MERGE", "SHUFFLE_HASH"]))
        });
        let shared = self.any_key().name;
        let is_using = has_keys && self.chance(10);
        let items = list(columns, tag, |column| {
            // The few keys of a small side would each come out many times.
            let sides = if self.must_pass(column) && !has_keys { left } else { visible };
            if is_using && column.name == shared {
                return shared.into();
            }
            format!("{} AS {}", self.value(column, Scope::of(sides).with_subqueries(10)), column.name)
        });
        let condition = if is_using {
            format!("USING ({shared})")
        } else if has_keys {
            let keys = self.matching(left, right);
            let scope = Scope::of(self.pick(&[left, right])).with_subqueries(20);
            let rest = self
                .maybe(20, |this| format!(" AND {}", this.condition(Scope { correlates: false, ..scope })));
            format!("ON {keys}{rest}")
        } else {
            format!("ON {}", self.condition(Scope::of(&aliases)))
        };
        let filter = self.filter(25, visible, outer);
        let sql = format!("SELECT{hint} {items} FROM @{l}@ {kind}JOIN @{r}@ {condition}{filter}");
        // Spark allows a correlation only on a side whose rows are never padded with NULLs.
        let outer = if kind.is_empty() { outer } else { &[] };
        if has_keys {
            return self.with_inputs(sql, &aliases, outer);
        }
        let sql = self.with_small_input(sql, r, outer);
        self.with_inputs(sql, left, outer)
    }

    pub(super) fn lateral_join(&mut self, columns: Columns, outer: Outer) -> String {
        let (aliases, tag) = ([self.alias(), self.alias()], self.number());
        let ([l, r], (left, right)) = (&aliases, aliases.split_at(1));
        let items = list(columns, tag, |column| {
            let sides = if self.must_pass(column) { left } else { &aliases };
            format!("{} AS {}", self.value(column, Scope::of(sides)), column.name)
        });
        let kind = self.pick(&["", "LEFT "]);
        let condition = self.maybe(25, |this| format!(" ON {}", this.condition(Scope::of(&aliases))));
        let filter = self.filter(20, &aliases, outer);
        let wanted = mentioned(&[items.as_str(), &condition, &filter].concat(), right);
        let subquery = if self.large { self.limit(&wanted, left) } else { self.query(&wanted, left) };
        let sql = format!("SELECT {items} FROM @{l}@ {kind}JOIN LATERAL ({subquery}) {r}{condition}{filter}");
        self.with_inputs(sql, left, &[])
    }

    /// A condition between two inputs. Between large ones, it always has an equality of keys.
    pub(super) fn matching(&mut self, left: &[String], right: &[String]) -> String {
        let first = if self.large {
            let key = self.any_key();
            format!("{} = {}", self.qualified(key, left), self.qualified(key, right))
        } else {
            self.comparison(left, right)
        };
        let connective = if self.large { "AND" } else { self.pick(&["AND", "AND", "OR"]) };
        let second = self.maybe(25, |this| format!(" {connective} {}", this.comparison(left, right)));
        format!("({first}{second})")
    }

    fn comparison(&mut self, left: &[String], right: &[String]) -> String {
        let column = self.any_column();
        let numbers = [Type::Int, Type::Long, Type::Decimal, Type::Double];
        let is_mixed = numbers.contains(&column.family) && self.chance(15);
        let other = if is_mixed { self.pick(&numbers) } else { column.family };
        let operator = self.pick(&["=", "=", "=", "=", "=", "=", "<=>", "<=>", "<", ">=", "<>"]);
        let first = self.value(column, Scope::of(left).shallow());
        let second = if is_mixed {
            self.variable(other, Scope::of(right))
        } else {
            self.value(column, Scope::of(right).shallow())
        };
        format!("{first} {operator} {second}")
    }
}
