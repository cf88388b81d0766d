//! Skips the pieces of files in which no row can pass a scan's filters.
//!
//! A Parquet file records the least and the greatest value of each column in each row group. Rows are often written in
//! order of a date or an id, and then a filter on that column rules out most row groups unread.

use catalyst_expressions::ComparisonOp::*;
use catalyst_expressions::{ComparisonOp, Expr, ExprKind};
use catalyst_formats::Split;
use catalyst_tree::with_stack;
use catalyst_types::Value;

/// Whether `condition` might be true of some row of `split`. When in doubt, it might.
pub fn may_pass(condition: &Expr, split: &Split) -> bool {
    let bounds = |column: &Expr| split.bounds(&column.as_attribute()?.field());
    let among = |column: &Expr, list: &[Expr]| {
        bounds(column).is_none_or(|bounds| list.iter().any(|item| may_hold(&bounds, Equal, item)))
    };
    with_stack(|| match condition.kind() {
        ExprKind::And(a, b) => may_pass(a, split) && may_pass(b, split),
        ExprKind::Or(a, b) => may_pass(a, split) || may_pass(b, split),
        ExprKind::Comparison { op, left, right } => {
            let (column, op, other) =
                if left.as_literal().is_some() { (right, op.flipped(), left) } else { (left, *op, right) };
            bounds(column).is_none_or(|bounds| may_hold(&bounds, op, other))
        }
        ExprKind::In { value, list } => among(value, list),
        ExprKind::InSet { value, set } => among(value, set),
        _ => true,
    })
}

/// Whether `value op other` might be true of a value within the bounds.
fn may_hold([least, greatest]: &[Value; 2], op: ComparisonOp, other: &Expr) -> bool {
    let Some(constant) = other.as_literal().filter(|constant| !constant.is_null()) else { return true };
    let from_least = least.compare(constant);
    let from_greatest = greatest.compare(constant);
    match op {
        Equal | NullSafeEqual => from_least.is_le() && from_greatest.is_ge(),
        Less => from_least.is_lt(),
        LessOrEqual => from_least.is_le(),
        Greater => from_greatest.is_gt(),
        GreaterOrEqual => from_greatest.is_ge(),
    }
}
