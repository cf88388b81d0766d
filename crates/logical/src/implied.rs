//! What a condition says about some of its columns, so that it can be checked where only those are known.

use catalyst_expressions::{AttributeSet, Expr, ExprKind};
use catalyst_tree::with_stack;

/// A condition on `columns` alone that holds whenever `condition` does.
pub fn implied_for(condition: &Expr, columns: &AttributeSet) -> Option<Expr> {
    with_stack(|| match condition.kind() {
        ExprKind::And(a, b) => {
            Expr::all_of(implied_for(a, columns).into_iter().chain(implied_for(b, columns)))
        }
        ExprKind::Or(a, b) => Some(implied_for(a, columns)?.or(&implied_for(b, columns)?)),
        _ => condition.reads_only(columns).then(|| condition.clone()),
    })
}
