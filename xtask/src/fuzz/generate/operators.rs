//! Selections, set operations, aggregates, limits, generators and recursion.

use super::expressions::Scope;
use super::{Columns, Generator, Outer, list, names};
use crate::fuzz::columns::{Column, Type};

impl Generator {
    pub(super) fn select(&mut self, columns: Columns, outer: Outer) -> String {
        let (aliases, tag) = ([self.alias()], self.number());
        let distinct = self.maybe(15, |_| " DISTINCT".into());
        let items = self.items(columns, tag, Scope::of(&aliases).with_subqueries(25));
        let filter = self.filter(65, &aliases, outer);
        let layout = self.maybe(if outer.is_empty() { 4 } else { 0 }, |this| {
            format!(" {} BY {}", this.pick(&["DISTRIBUTE", "SORT", "ORDER"]), columns[0].name)
        });
        self.with_inputs(
            format!("SELECT{distinct} {items} FROM @{}@{filter}{layout}", aliases[0]),
            &aliases,
            outer,
        )
    }

    pub(super) fn set_operation(&mut self, columns: Columns, outer: Outer) -> String {
        // Spark often fails to plan a correlation below a set operation.
        let outer = if self.large || self.chance(60) { &[] } else { outer };
        let aliases = Vec::from_iter((0..self.pick(&[2, 2, 2, 3])).map(|_| self.alias()));
        let (tag, mut sql) = (self.number(), String::new());
        for operand in aliases.chunks(1) {
            let operator = self.pick(&["UNION", "UNION", "EXCEPT", "INTERSECT"]);
            // What is taken away is filtered more, so that something is left.
            let filters = if !sql.is_empty() && operator == "EXCEPT" { 80 } else { 15 };
            if !sql.is_empty() {
                sql += &format!(" {operator} {}", self.pick(&["", "ALL ", "ALL "]));
            }
            let items = self.items(columns, tag, Scope::of(operand));
            sql += &format!("SELECT {items} FROM @{}@{}", operand[0], self.filter(filters, operand, outer));
        }
        self.with_inputs(sql, &aliases, outer)
    }

    pub(super) fn aggregate(&mut self, columns: Columns, outer: Outer) -> String {
        let (aliases, tag) = ([self.alias()], self.number());
        let (scope, mut keys) = (Scope::of(&aliases), Vec::new());
        let has_sets = self.chance(18);
        let items = list(columns, tag, |column| {
            let value = if self.chance(40) {
                keys.push(self.value(column, scope));
                keys[keys.len() - 1].clone()
            } else if self.must_pass(column) {
                format!("max({}.{})", aliases[0], column.name)
            } else {
                match self.random.u32(..100) {
                    0..30 if has_sets && column.family == Type::Long => "grouping_id()".into(),
                    0..75 => self.variable(column.family, scope.grouped()),
                    75..82 => {
                        let [value, order] =
                            [column, self.any_column()].map(|of| self.variable(of.family, scope.grouped()));
                        format!("min({value}) OVER (ORDER BY {order}{})", self.direction())
                    }
                    _ => self.call(column.family, scope.grouped()),
                }
            };
            format!("{value} AS {}", column.name)
        });
        // A key that is a bare integer would be a position in the select list.
        keys.retain(|key| key.contains(&aliases[0]));
        if has_sets && keys.is_empty() || self.chance(if keys.is_empty() { 60 } else { 25 }) {
            let column = self.any_column();
            keys.push(self.qualified(column, &aliases));
        }
        let all = keys.join(", ");
        let group_by = match self.random.u32(..3) {
            _ if keys.is_empty() => String::new(),
            _ if !has_sets => format!(" GROUP BY {all}"),
            0 if keys.len() < 4 => format!(" GROUP BY CUBE({all})"),
            1 => format!(" GROUP BY GROUPING SETS (({all}), ({0}), ({0}))", keys[0]),
            _ => format!(" GROUP BY ROLLUP({all})"),
        };
        // Spark allows no correlation below grouping sets.
        let outer = if has_sets { &[] } else { outer };
        let filter = self.filter(25, &aliases, outer);
        let having =
            self.maybe(15, |this| format!(" HAVING {}", this.condition(scope.grouped().with_subqueries(20))));
        self.with_inputs(
            format!("SELECT {items} FROM @{}@{filter}{group_by}{having}", aliases[0]),
            &aliases,
            outer,
        )
    }

    pub(super) fn limit(&mut self, columns: Columns, outer: Outer) -> String {
        let (aliases, tag) = ([self.alias()], self.number());
        let items = self.items(columns, tag, Scope::of(&aliases));
        let filter = self.filter(20, &aliases, outer);
        let order = self.order_by_all(columns, tag);
        let limit = self.pick(&["1", "3", "5", "8", "20", "4 OFFSET 1", "6 OFFSET 2"]);
        self.with_inputs(
            format!("SELECT {items} FROM @{}@{filter}{order} LIMIT {limit}", aliases[0]),
            &aliases,
            outer,
        )
    }

    pub(super) fn explode(&mut self, columns: Columns) -> String {
        let (aliases, tag) = ([self.alias()], self.number());
        let scope = Scope::of(&aliases);
        let items = list(columns, tag, |column| match column.name {
            'i' => "element AS i".into(),
            'j' => "position AS j".into(),
            name => format!("{} AS {name}", self.value(column, scope)),
        });
        let keeps_empty = self.pick(&["", " OUTER"]);
        let array = self.expression(Type::Array, scope);
        let view = format!("LATERAL VIEW{keeps_empty} posexplode({array}) AS position, element");
        let filter = self.filter(30, &aliases, &[]);
        self.with_inputs(format!("SELECT {items} FROM @{}@ {view}{filter}", aliases[0]), &aliases, &[])
    }

    pub(super) fn recursion(&mut self, columns: Columns) -> String {
        let (aliases, tag) = ([self.alias()], self.number());
        let first = self.items(columns, tag, Scope::of(&aliases));
        let names = names(columns, tag);
        let anchor =
            self.with_inputs(format!("SELECT {first}, 0 AS round FROM @{}@", aliases[0]), &aliases, &[]);
        format!(
            "WITH RECURSIVE c{tag} AS ({anchor} UNION ALL SELECT {names}, round + 1 FROM c{tag} WHERE round < 2) \
             SELECT {names} FROM c{tag} WHERE round <> 1"
        )
    }

    /// A select list.
    pub(super) fn items(&mut self, columns: Columns, tag: u32, scope: Scope) -> String {
        list(columns, tag, |column| format!("{} AS {}", self.value(column, scope), column.name))
    }

    /// What an operator gives as `column`: most often, its input's column of that name.
    pub(super) fn value(&mut self, column: &Column, scope: Scope) -> String {
        match self.random.u32(..100) {
            _ if self.must_pass(column) => self.qualified(column, scope.aliases),
            0..18 => self.call(column.family, scope),
            18..24 => self.expression(column.family, scope),
            _ => self.qualified(column, scope.aliases),
        }
    }

    /// Whether computing the column anew could make it unfit to join large tables on.
    pub(super) fn must_pass(&self, column: &Column) -> bool {
        self.large && column.is_key()
    }

    /// A `WHERE` clause or nothing. In a subquery, it often refers to the outer query.
    pub(super) fn filter(&mut self, percent: u32, aliases: &[String], outer: Outer) -> String {
        let condition = |this: &mut Self| this.condition(Scope::of(aliases).with_subqueries(50));
        if !outer.is_empty() && self.chance(55) {
            let correlation = self.matching(outer, aliases);
            let rest = self.maybe(percent / 2, |this| format!(" AND {}", condition(this)));
            return self.maybe(100, |_| format!(" WHERE {correlation}{rest}"));
        }
        self.maybe(percent, |this| format!(" WHERE {}", condition(this)))
    }
}
