//! Flattens nested concatenations into one, which copies each part only once.
//!
//! ```sql
//! SELECT s || '-' || s FROM t
//! ```

use catalyst_functions::CONCAT;
use catalyst_types::Dialect;

use crate::prelude::*;

pub(crate) struct CombineConcats;

impl Rule<Optimizer> for CombineConcats {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::Call, |expr| {
            let parts = expr.as_call(&CONCAT)?;
            parts.iter().find_map(|part| inner_parts(part, optimizer.dialect))?;
            let mut flat = Vec::new();
            let mut pending = Vec::from_iter(parts.iter().rev().cloned());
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
            let parts = cast.child.as_call(&CONCAT).filter(|parts| parts.iter().all(is_whole_text))?;
            Some(parts.iter().map(|part| part.cast(DataType::String, dialect)).collect())
        }
        _ => expr.as_call(&CONCAT).map(<[Expr]>::to_vec),
    }
}

/// Whether some `bytes` are sure to be UTF-8 on their own. Others may end inside a character that the next part completes.
fn is_whole_text(bytes: &Expr) -> bool {
    match bytes.kind() {
        ExprKind::Cast(cast) => *cast.child.data_type() == DataType::String,
        ExprKind::Call { function, args, .. } if function.is(&CONCAT) => {
            with_stack(|| args.iter().all(is_whole_text))
        }
        ExprKind::Call { function, args, .. } if function.name == "Encode.encode" => args[1]
            .as_literal()
            .and_then(Value::as_str)
            .is_some_and(|name| name.eq_ignore_ascii_case("utf-8")),
        _ => matches!(bytes.as_literal(), Some(Value::Binary(bytes)) if str::from_utf8(bytes).is_ok()),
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
    fn bytes_are_cast_apart_only_if_each_part_is_text() {
        let joined = |part| format!("SELECT CAST({part} || encode(s, 'UTF-8') AS STRING) || s FROM t");
        after(CombineConcats, &joined("X'C3A9'")).has("concat(cast(0xC3A9 as string), cast(");
        after(CombineConcats, &joined("unhex(s)")).is_unchanged();
    }

    #[test]
    fn a_flat_call_stays() {
        after(CombineConcats, "SELECT concat(s, '-', s) FROM t").is_unchanged();
    }
}
