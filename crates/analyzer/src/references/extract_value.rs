//! What `a.b` and `a[b]` mean, which depends on the type of `a`.

use catalyst_expressions::{Expr, ExprKind, Input};
use catalyst_functions::{GET_ARRAY_ITEM, GET_MAP_VALUE, array_struct_field};
use catalyst_tree::join;
use catalyst_types::{DataType, Dialect, Field, Result, bail};

use super::same_name;
use crate::coercion::implicit_cast;

/// `child.key` or `child[key]`: a field of a struct, an element of an array or a value of a map.
pub(super) fn extract(child: &Expr, key: &Expr, dialect: Dialect) -> Result<Expr> {
    let field_name = key.as_literal().and_then(|key| key.as_str());
    match (child.data_type(), field_name) {
        (DataType::Struct(fields), Some(name)) => {
            let ordinal = field_position(fields, name)?;
            Ok(ExprKind::GetStructField { child: child.clone(), ordinal, name: name.into() }.into())
        }
        (DataType::Struct(_), None) => {
            bail!(
                "INVALID_EXTRACT_FIELD_TYPE",
                "A struct's field is named by a string literal, not by \"{}\".",
                key.column_name()
            )
        }
        (DataType::Array(array), Some(name)) if let DataType::Struct(fields) = &array.element => {
            Ok(array_struct_field(child.clone(), field_position(fields, name)?, name, dialect))
        }
        (DataType::Array(_), _) => Ok(GET_ARRAY_ITEM.call(vec![child.clone(), key.clone()], dialect)),
        (DataType::Map(map), _) => {
            let key = implicit_cast(key, &Input::Exact(map.key.clone()), dialect);
            Ok(GET_MAP_VALUE.call(vec![child.clone(), key], dialect))
        }
        (DataType::Null, _) => Ok(Expr::null(DataType::Null)),
        (other, _) => bail!(
            "INVALID_EXTRACT_BASE_FIELD_TYPE",
            "\"{}\" is {}, which has no parts. Only a struct, an array or a map has.",
            child.column_name(),
            other.sql()
        ),
    }
}

fn field_position(fields: &[Field], name: &str) -> Result<usize> {
    let mut found = (0..fields.len()).filter(|index| same_name(&fields[*index].name, name));
    match (found.next(), found.next()) {
        (Some(position), None) => Ok(position),
        (Some(_), Some(_)) => {
            bail!("AMBIGUOUS_REFERENCE_TO_FIELDS", "The struct has more than one field called `{name}`.")
        }
        _ => {
            let names = join(fields.iter().map(|field| format!("`{}`", field.name)), ", ");
            bail!("FIELD_NOT_FOUND", "There is no field `{name}` among {names}.")
        }
    }
}
