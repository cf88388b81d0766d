//! What several rules need to know about, or do to, a call of an aggregate function.

use catalyst_expressions::{AggregateCall, WindowCall};
use catalyst_types::columnar::value_at;

use crate::prelude::*;

/// The calls of aggregate functions in a select list.
pub(crate) fn aggregate_calls(list: &[Expr]) -> impl Iterator<Item = &AggregateCall> {
    let parts = list.iter().filter(|item| item.contains(Pattern::AggregateCall)).flat_map(Expr::nodes);
    parts.filter_map(|part| if let ExprKind::Aggregate(call) = part.kind() { Some(call) } else { None })
}

/// `call`, over the same window as `like` if that has one.
pub(crate) fn with_call(like: &Expr, call: AggregateCall) -> Expr {
    match like.kind() {
        ExprKind::Window(window) => ExprKind::Window(WindowCall { call, spec: window.spec.clone() }).into(),
        _ => ExprKind::Aggregate(call).into(),
    }
}

/// What the function gives when it has no input: 0 for a count, and NULL for most others.
pub(crate) fn result_on_no_rows(call: &AggregateCall) -> Result<Value> {
    let mut accumulator = call.accumulator()?;
    accumulator.resize(1);
    Ok(value_at(&accumulator.results(0..1)?, 0))
}
