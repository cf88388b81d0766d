//! What an aggregate gives when it has no input, and how to supply that for a row that a left join has padded.

use catalyst_types::TimeZone;

use crate::aggregates::result_on_no_rows;
use crate::columns::named;
use crate::prelude::*;

/// The value over no rows of an item of an aggregate's select list. `None` if that is NULL.
pub(super) fn value_on_no_rows(item: &Expr) -> Result<Option<Expr>> {
    let constant = |value, like: &Expr| Expr::literal(value, like.data_type().clone(), TimeZone::UTC);
    let value =
        item.without_alias().try_transform_down(Pattern::AggregateCall, |part| match part.kind() {
            ExprKind::Aggregate(call) => result_on_no_rows(call).map(|value| Some(constant(value, part))),
            _ => Ok(None),
        })?;
    // An error, as in `1 / count(*)`, is left for the rows that have no match to raise, if there are any.
    let is_null = value.is_foldable() && value.eval(&[]).is_ok_and(|value| value.is_null());
    Ok((!is_null).then_some(value))
}

/// A constant column for the right side of a left join. It is NULL only in a padded row, which tells that from
/// a match whose value is NULL.
pub(super) struct MatchMarker {
    pub definition: Expr,
    column: Expr,
}

impl MatchMarker {
    pub fn new() -> MatchMarker {
        let (definition, column) = named("alwaysTrue", lit(true));
        MatchMarker { definition, column: column.replace_attributes(|column| Some(padded(column))) }
    }

    /// `value` in a row that has a match, and `default` in one that has none.
    pub fn choose(&self, value: &Attribute, default: &Expr) -> Expr {
        self.column.test_null().then_else(default, &padded(value))
    }
}

fn padded(column: &Attribute) -> Expr {
    column.with_nullable(true).into()
}
