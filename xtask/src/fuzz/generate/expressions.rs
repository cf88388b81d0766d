//! Expressions of a given type, made by filling in the [templates](super::grammar).

use super::{Generator, grammar};
use crate::fuzz::columns::{COLUMNS, Column, Type};
use crate::fuzz::marked::part;

/// What an expression may be made of.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub aliases: &'a [String],
    /// Whether its leaves are aggregates of the aliases' columns, rather than the columns.
    pub is_grouped: bool,
    /// How often a part of it is a subquery, in hundredths.
    pub subqueries: u32,
    /// Whether a subquery in it may refer to the aliases.
    pub correlates: bool,
    /// How many functions may be nested in it.
    pub depth: u32,
}

impl<'a> Scope<'a> {
    pub fn of(aliases: &'a [String]) -> Scope<'a> {
        Scope { aliases, is_grouped: false, subqueries: 0, correlates: true, depth: 2 }
    }

    pub fn with_subqueries(self, subqueries: u32) -> Scope<'a> {
        Scope { subqueries, ..self }
    }

    pub fn grouped(self) -> Scope<'a> {
        Scope { is_grouped: true, correlates: false, depth: 1, ..self }
    }

    pub fn shallow(self) -> Scope<'a> {
        Scope { depth: 1, ..self }
    }
}

/// What the holes of one template stand for.
struct Holes<'a> {
    wanted: Type,
    any: Type,
    scope: Scope<'a>,
}

impl Generator {
    /// A column, a constant or a call.
    pub(super) fn expression(&mut self, family: Type, scope: Scope) -> String {
        // A condition that is a mere column would leave most predicates untried.
        let leaves = if family == Type::Boolean { 10 } else { 65 };
        if scope.depth > 0 && !self.chance(leaves) {
            return self.call(family, scope);
        }
        let is_constant = self.chance(10);
        let leaf = if is_constant { self.literal(family) } else { self.variable(family, scope) };
        part(format!("{family:?}"), leaf)
    }

    /// A function, an operator or a subquery.
    pub(super) fn call(&mut self, family: Type, scope: Scope) -> String {
        let sql = if self.operators_left > 0 && self.chance(scope.subqueries) {
            self.subquery(family, scope)
        } else {
            let is_general = self.chance(if family == Type::Boolean { 8 } else { 35 });
            let templates = if is_general { grammar::OF_ANY_TYPE } else { grammar::scalars(family) };
            // Spark allows no subquery among the arguments of a function that takes a lambda.
            let subqueries = if family == Type::Array { 0 } else { scope.subqueries / 2 };
            let depth = scope.depth.saturating_sub(1);
            self.one_of(templates, family, Scope { depth, subqueries, ..scope })
        };
        part(format!("{family:?}"), sql)
    }

    /// A condition that seldom drops every row.
    pub(super) fn condition(&mut self, scope: Scope) -> String {
        let lenient =
            part("Boolean", self.one_of(grammar::LENIENT, Type::Boolean, Scope { depth: 0, ..scope }));
        match self.random.u32(..100) {
            0..20 => lenient,
            20..50 => part("Boolean", format!("({} OR {lenient})", self.call(Type::Boolean, scope))),
            50..62 => part("Boolean", format!("({} IS NOT TRUE)", self.call(Type::Boolean, scope))),
            _ => self.call(Type::Boolean, scope),
        }
    }

    /// A column, or an aggregate if the scope is grouped.
    pub(super) fn variable(&mut self, family: Type, scope: Scope) -> String {
        if !scope.is_grouped {
            let column = self.column_of(family);
            return self.qualified(column, scope.aliases);
        }
        let rows = Scope::of(scope.aliases).shallow();
        let templates = if self.chance(30) { grammar::group_aggregates } else { grammar::aggregates };
        let call = self.one_of(templates(family), family, rows.with_subqueries(12));
        call.replace(
            '#',
            &self.maybe(15, |this| format!(" FILTER (WHERE {})", this.call(Type::Boolean, rows))),
        )
    }

    pub(super) fn qualified(&mut self, column: &Column, aliases: &[String]) -> String {
        format!("{}.{}", aliases[self.random.usize(..aliases.len())], column.name)
    }

    pub(super) fn column_of(&mut self, family: Type) -> &'static Column {
        self.pick(&Vec::from_iter(COLUMNS.iter().filter(|column| column.family == family)))
    }

    pub(super) fn literal(&mut self, family: Type) -> String {
        let column = self.column_of(family);
        match self.random.u32(..100) {
            0..6 => format!("CAST(NULL AS {})", column.sql_type),
            6..20 => self.pick(column.extreme).into(),
            _ => self.pick(column.usual).into(),
        }
    }

    /// Picks a template, and fills it in.
    pub(super) fn one_of(&mut self, templates: &[&str], wanted: Type, scope: Scope) -> String {
        loop {
            let template = self.pick(templates);
            if !(template.starts_with('!') && self.ansi && self.chance(85)) {
                let holes = Holes { wanted, any: self.any_column().family, scope };
                return self.fill(template.trim_start_matches('!'), &holes);
            }
        }
    }

    fn fill(&mut self, template: &str, holes: &Holes) -> String {
        let Some((before, rest)) = template.split_once('{') else { return template.into() };
        let (choices, after) = choices(rest);
        let filling = match choices[..] {
            ["T"] => self.expression(holes.wanted, holes.scope),
            ["A"] => self.expression(holes.any, holes.scope),
            ["literal"] => self.literal(holes.any),
            ["column"] => self.variable(holes.any, holes.scope),
            [name] => {
                let mut families = COLUMNS.iter().map(|column| column.family);
                let family = families.find(|family| format!("{family:?}") == name);
                self.expression(family.expect("a hole names a type"), holes.scope)
            }
            _ => {
                let choice = self.pick(&choices);
                self.fill(choice, holes)
            }
        };
        [before, &filling, &self.fill(after, holes)].concat()
    }
}

/// Splits what follows a `{` into the choices up to its `}`, and the rest.
fn choices(text: &str) -> (Vec<&str>, &str) {
    let (mut choices, mut start, mut depth) = (Vec::new(), 0, 0);
    for (position, character) in text.char_indices() {
        match (character, depth) {
            ('|' | '}', 0) => {
                choices.push(&text[start..position]);
                start = position + 1;
                if character == '}' {
                    break;
                }
            }
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    (choices, &text[start..])
}
