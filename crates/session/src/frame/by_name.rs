//! Matching columns, and the fields of structs at any depth, by name rather than by position.

use catalyst_analyzer::same_name;
use catalyst_expressions::{Cast, CastMode, Expr, ExprKind, Lambda, Name, lit};
use catalyst_types::{DataType, Field, Result, bail};

use super::call;
use crate::DataFrame;

impl DataFrame {
    /// `UNION ALL`, with columns matched by name. With `allows_missing`, one that only one side has is NULL on the other.
    pub fn union_by_name(&self, other: &DataFrame, allows_missing: bool) -> Result<DataFrame> {
        let all = merged(&self.schema(), &other.schema(), allows_missing)?;
        let arrange = |side: &DataFrame| {
            if side.schema()[..] == all { Ok(side.clone()) } else { side.project(side.arranged(&all)?) }
        };
        arrange(self)?.union(&arrange(other)?)
    }

    /// Picks, orders and casts the columns as `schema` says. One that is missing is NULL, if it may be.
    pub fn to(&self, schema: &[Field]) -> Result<DataFrame> {
        let arranged = self.project(self.arranged(schema)?)?;
        let mut list = Vec::new();
        for (column, Field { name, data_type, nullable, .. }) in arranged.output().iter().zip(schema) {
            if column.nullable && !nullable {
                bail!("NULLABLE_COLUMN_OR_FIELD", "`{name}` can be NULL, which the schema does not allow.");
            }
            let (from, to) = (&column.data_type, data_type.clone());
            let parses_text = *from == DataType::String && to != DataType::String;
            if parses_text || !Cast::is_allowed(from, &to, CastMode::Store) {
                bail!(
                    "INVALID_COLUMN_OR_FIELD_DATA_TYPE",
                    "`{name}` is {}, and not {}.",
                    from.sql(),
                    to.sql()
                );
            }
            let cast = Cast::implicit(column.into(), to, self.dialect());
            list.push(Expr::from(ExprKind::Cast(Cast { mode: CastMode::Ansi, ..cast })).alias(name.clone()));
        }
        arranged.project(list)
    }

    fn arranged(&self, wanted: &[Field]) -> Result<Vec<Expr>> {
        let values = pick(&self.schema(), wanted, |position| (&self.output()[position]).into())?;
        let named = |(value, field): (Expr, &Field)| match value.as_attribute() {
            Some(column) => column.with_name(field.name.clone()).into(),
            None => value.alias(field.name.clone()),
        };
        Ok(values.into_iter().zip(wanted).map(named).collect())
    }
}

fn position(fields: &[Field], name: &str) -> Result<Option<usize>> {
    let mut found = (0..fields.len()).filter(|at| same_name(&fields[*at].name, name));
    match (found.next(), found.next()) {
        (first, None) => Ok(first),
        _ => bail!(
            "COLUMN_ALREADY_EXISTS",
            "There is more than one `{name}`, so they cannot be matched by name."
        ),
    }
}

/// The fields of `left`, and then those that only `right` has.
fn merged(left: &[Field], right: &[Field], allows_missing: bool) -> Result<Vec<Field>> {
    let mut all = left.to_vec();
    for field in right {
        match position(left, &field.name)? {
            Some(at) => {
                all[at].data_type = merged_type(&left[at].data_type, &field.data_type, allows_missing)?
            }
            None => all.push(field.clone()),
        }
    }
    for field in all.iter().filter(|_| !allows_missing) {
        match position(left, &field.name)?.and(position(right, &field.name)?) {
            None if right.len() == all.len() => {
                bail!("NUM_COLUMNS_MISMATCH", "Only the second input has `{}`.", field.name)
            }
            None => bail!("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", "Only one input has `{}`.", field.name),
            Some(_) => {}
        }
    }
    Ok(all)
}

fn merged_type(left: &DataType, right: &DataType, allows_missing: bool) -> Result<DataType> {
    use DataType::*;
    Ok(match (left, right) {
        (Struct(left), Struct(right)) => Struct(merged(left, right, allows_missing)?.into()),
        (Array(left), Array(right)) => {
            DataType::array(merged_type(&left.element, &right.element, allows_missing)?, left.contains_null)
        }
        (Map(left), Map(right)) => {
            let value = merged_type(&left.value, &right.value, allows_missing)?;
            DataType::map(left.key.clone(), value, left.value_contains_null)
        }
        _ => left.clone(),
    })
}

/// The value for each of `wanted`, given how to get that of each of `fields`.
fn pick(fields: &[Field], wanted: &[Field], get: impl Fn(usize) -> Expr) -> Result<Vec<Expr>> {
    let value = |wanted: &Field| match position(fields, &wanted.name)? {
        Some(at) => reordered(get(at), &fields[at].data_type, &wanted.data_type),
        None => Ok(Expr::null(wanted.data_type.clone())),
    };
    wanted.iter().map(value).collect()
}

/// `value`, whose structs now have the fields of those in `to`. Nothing is cast.
fn reordered(value: Expr, from: &DataType, to: &DataType) -> Result<Expr> {
    let for_each = |function, names: &[Name], from, to| -> Result<Expr> {
        let body =
            reordered(ExprKind::UnresolvedAttribute(names[names.len() - 1..].into()).into(), from, to)?;
        Ok(call(function, [value.clone(), Lambda::unresolved(names, &body).into()]))
    };
    match (from, to) {
        _ if from.same_type(to) || !from.any(&|part| matches!(part, DataType::Struct(_))) => Ok(value),
        (DataType::Struct(from), DataType::Struct(to)) => {
            let get = |at: usize| {
                ExprKind::UnresolvedExtractValue { child: value.clone(), key: lit(&*from[at].name) }.into()
            };
            let pairs =
                to.iter().zip(pick(from, to, get)?).flat_map(|(field, value)| [lit(&*field.name), value]);
            Ok(value.test_null().then_else(&Expr::null(DataType::Null), &call("named_struct", pairs)))
        }
        (DataType::Array(from), DataType::Array(to)) => {
            for_each("transform", &["x".into()], &from.element, &to.element)
        }
        (DataType::Map(from), DataType::Map(to)) => {
            for_each("transform_values", &["k".into(), "x".into()], &from.value, &to.value)
        }
        _ => Ok(value),
    }
}
