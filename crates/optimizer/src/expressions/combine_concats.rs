//! Flattens nested concatenations into one, which copies each part only once.
//!
//! ```sql
//! SELECT s || '-' || s FROM t
//! ```

use catalyst_functions::CONCAT;
use catalyst_types::{DataType, Dialect};

use crate::prelude::*;

pub(crate) struct CombineConcats;

impl Rule<Optimizer> for CombineConcats {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::Call, |expr| {
            let parts = expr.as_call(&CONCAT)?;
            parts.iter().find_map(|part| inner_parts(part, optimizer.dialect))?;
            let (mut flat, mut pending) = (Vec::new(), Vec::from_iter(parts.iter().rev().cloned()));
            while let Some(part) = pending.pop() {
                match inner_parts(&part, optimizer.dialect) {
                    Some(inner) => pending.extend(inner.into_iter().rev()),
                    None => flat.push(part),
                }
            }
            Some(CONCAT.call(flat, optimizer.dialect))
        }))
    }
}

/// The parts of a concatenation. One of binary values that is then cast to a string has its parts cast instead.
fn inner_parts(expr: &Expr, dialect: Dialect) -> Option<Vec<Expr>> {
    match expr.kind() {
        ExprKind::Cast(cast)
            if cast.to == DataType::String && *cast.child.data_type() == DataType::Binary =>
        {
            Some(
                cast.child
                    .as_call(&CONCAT)?
                    .iter()
                    .map(|part| part.cast(DataType::String, dialect))
                    .collect(),
            )
        }
        _ => expr.as_call(&CONCAT).map(<[Expr]>::to_vec),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn nested_calls_merge() {
        after(CombineConcats, "SELECT s || '-' || s FROM t").has("concat(s, -, s)");
    }

    #[test]
    fn a_flat_call_stays() {
        after(CombineConcats, "SELECT concat(s, '-', s) FROM t").is_unchanged();
    }
}
