//! Naming columns, and restating an expression in terms of other columns.

use catalyst_expressions::ExprId;
use catalyst_functions::{GET_ARRAY_ITEM, GET_MAP_VALUE};
use catalyst_logical::Generate;
use hashbrown::HashMap;

use crate::prelude::*;

/// `value AS name`, and a reference to that new column.
pub(crate) fn named(name: &str, value: Expr) -> (Expr, Expr) {
    let column = Attribute::new(name, value.data_type().clone(), value.is_nullable());
    (value.alias_with_id(name, column.id), column.into())
}

/// `value`, as an item of a select list that gives `column`.
pub(crate) fn standing_in(value: &Expr, column: &Attribute) -> Expr {
    value.alias_with_id(column.name.clone(), column.id)
}

/// A table with the columns of `plan` and no rows.
pub(crate) fn empty_like(plan: &Plan) -> Plan {
    Plan::local(plan.output(), Vec::new())
}

/// `plan`, giving its columns the ids that those of `original` have, since the operators above refer to those.
pub(crate) fn with_ids_of(plan: &Plan, original: &Plan) -> Plan {
    if plan.has_output_of(original) {
        return plan.clone();
    }
    let item = |(new, old): (&Attribute, &Attribute)| {
        if new.id == old.id { new.into() } else { standing_in(&new.into(), old) }
    };
    plan.project(plan.output().iter().zip(original.output()).map(item).collect())
}

/// Whether a select list gives each column of `input` in order, changing at most its name and id.
pub(crate) fn passes_on(list: &[Expr], input: &Plan) -> bool {
    let read = list.iter().map(|item| item.without_alias().as_attribute().map(|column| column.id));
    read.eq(input.output().iter().map(|column| Some(column.id)))
}

/// The items of a select list that give one of `columns`.
pub(crate) fn only_those_in(list: &[Expr], columns: &AttributeSet) -> Vec<Expr> {
    list.iter()
        .filter(|item| item.to_attribute().is_some_and(|column| columns.contains(&column)))
        .cloned()
        .collect()
}

/// Whether computing `expr` twice costs next to nothing: it is a column, a constant, or a part of one.
pub(crate) fn is_cheap(expr: &Expr) -> bool {
    let takes_a_part = matches!(expr.kind(), ExprKind::GetStructField { .. })
        || expr.as_call(&GET_ARRAY_ITEM).or(expr.as_call(&GET_MAP_VALUE)).is_some();
    matches!(expr.kind(), ExprKind::Attribute(_) | ExprKind::OuterReference(_))
        || expr.is_foldable()
        || (takes_a_part && expr.children().into_iter().all(is_cheap))
}

/// Replaces the columns that one operator mentions, including those that a generator or an expansion gives.
pub(crate) fn map_columns(plan: &Plan, replace: impl Fn(&Attribute) -> Option<Attribute>) -> Plan {
    let changed = |old: &Attribute| replace(old).filter(|new| new != old);
    let plan = plan.map_expressions(|expr| expr.replace_attributes(|old| changed(old).map(Expr::from)));
    let given = match plan.kind() {
        PlanKind::Generate(Generate { generated: given, .. }) | PlanKind::Expand { output: given, .. } => {
            given
        }
        _ => return plan,
    };
    if given.iter().all(|old| changed(old).is_none()) {
        return plan;
    }
    let mut kind = plan.kind().clone();
    if let PlanKind::Generate(Generate { generated: given, .. }) | PlanKind::Expand { output: given, .. } =
        &mut kind
    {
        *given = given.iter().map(|old| changed(old).unwrap_or_else(|| old.clone())).collect();
    }
    plan.replaced_by(kind)
}

/// What some columns stand for. Applying it moves an expression below the operator that defines them.
#[derive(Default)]
pub(crate) struct Substitution(HashMap<ExprId, Expr>);

impl Substitution {
    /// Each alias in a select list stands for its value.
    pub fn of_aliases<'a>(list: impl IntoIterator<Item = &'a Expr>) -> Substitution {
        let definition = |item: &Expr| match item.kind() {
            ExprKind::Alias { child, id, .. } => Some((*id, child.clone())),
            _ => None,
        };
        Substitution(list.into_iter().filter_map(definition).collect())
    }

    /// Each column of `from` stands for the column of `to` in the same position.
    pub fn by_position(from: &Plan, to: &Plan) -> Substitution {
        // Backwards, so that the first of two columns with the same id wins, as it does when the plan runs.
        let pairs = from.output().iter().zip(to.output()).rev();
        Substitution(pairs.map(|(from, to)| (from.id, to.into())).collect())
    }

    pub fn get(&self, column: &Attribute) -> Option<&Expr> {
        self.0.get(&column.id)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, other: Substitution) {
        self.0.extend(other.0);
    }

    pub fn apply(&self, expr: &Expr) -> Expr {
        expr.replace_attributes(|column| self.get(column).cloned())
    }

    /// Whether applying it would make `expr` huge. Below each of a chain of `a - a AS a`, a condition doubles.
    pub fn bloats(&self, expr: &Expr) -> bool {
        const LARGE: u64 = 20_000;
        let values = expr.attributes().filter_map(|column| self.get(column));
        let growth: u64 = values.map(|value| u64::from(value.extent().size - 1)).sum();
        growth > 0 && u64::from(expr.extent().size) + growth > LARGE
    }

    /// Applies it to a select list, whose columns keep their names and ids.
    pub fn apply_to_list(&self, list: &[Expr]) -> Vec<Expr> {
        let item = |item: &Expr| match item.as_attribute() {
            Some(column) => self.get(column).map_or_else(|| item.clone(), |value| standing_in(value, column)),
            None => self.apply(item),
        };
        list.iter().map(item).collect()
    }
}
