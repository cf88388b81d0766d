//! Subqueries inside expressions: scalar ones, `EXISTS` and `IN`.

use super::expressions::Scope;
use super::{Generator, Outer};
use crate::fuzz::columns::Type;

impl Generator {
    pub(super) fn subquery(&mut self, family: Type, scope: Scope) -> String {
        let outer = if !scope.correlates || self.chance(25) { &[] } else { scope.aliases };
        let not = self.pick(&["", "NOT "]);
        match self.random.u32(..100) {
            _ if family != Type::Boolean => self.scalar_subquery(family, outer),
            0..35 => {
                let columns = self.some_columns(2);
                format!("({not}EXISTS ({}))", self.query(&columns, outer))
            }
            35..75 => {
                let most = self.pick(&[1, 1, 2]);
                let columns = self.some_columns(most);
                let values = columns.iter().map(|column| match scope.is_grouped {
                    true => self.variable(column.family, scope),
                    false => self.value(column, Scope::of(scope.aliases).shallow()),
                });
                let values = Vec::from_iter(values).join(", ");
                // With NULLs to look for, each row may be compared with all of the subquery's.
                let needs_few = self.large && (!not.is_empty() || columns.len() > 1);
                let query = if needs_few { self.limit(&columns, outer) } else { self.query(&columns, outer) };
                format!("(({values}) {not}IN ({query}))")
            }
            _ => {
                let family = self.any_column().family;
                let value = self.variable(family, scope);
                let operator = self.pick(&["=", "<>", "<=", ">=", "<=>"]);
                format!("({value} {operator} {})", self.scalar_subquery(family, outer))
            }
        }
    }

    fn scalar_subquery(&mut self, family: Type, outer: Outer) -> String {
        self.operators_left = self.operators_left.saturating_sub(1);
        let aliases = [self.alias()];
        let (alias, scope) = (&aliases[0], Scope::of(&aliases));
        let sql = match self.random.u32(..10) {
            0 | 1 => {
                let value = self.expression(family, scope);
                let filter = self.filter(30, &aliases, outer);
                format!(
                    "SELECT {value} AS only FROM @{alias}@{filter} ORDER BY 1{} LIMIT 1",
                    self.direction()
                )
            }
            2 if !outer.is_empty() => {
                let (value, key) = (self.variable(family, scope.grouped()), self.any_key());
                let outside = self.qualified(key, outer);
                let inside = self.qualified(key, &aliases);
                let sql =
                    format!("SELECT {value} FROM @{alias}@ WHERE {inside} = {outside} GROUP BY {inside}");
                return format!("({})", self.with_inputs(sql, &aliases, &[]));
            }
            _ => {
                let value = match self.chance(75) {
                    true => self.variable(family, scope.grouped()),
                    false => format!(
                        "coalesce({}, {})",
                        self.variable(family, scope.grouped()),
                        self.literal(family)
                    ),
                };
                let filter = self.filter(30, &aliases, outer);
                let having =
                    self.maybe(10, |this| format!(" HAVING {}", this.call(Type::Boolean, scope.grouped())));
                format!("SELECT {value} FROM @{alias}@{filter}{having}")
            }
        };
        format!("({})", self.with_inputs(sql, &aliases, outer))
    }
}
