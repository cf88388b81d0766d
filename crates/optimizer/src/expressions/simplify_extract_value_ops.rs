//! Takes a part of a struct, an array or a map that is built on the spot, without building it.
//!
//! ```sql
//! SELECT named_struct('x', a, 'y', b).y FROM t
//! ```

use catalyst_functions::{ARRAY, GET_ARRAY_ITEM, GET_MAP_VALUE, MAP, NAMED_STRUCT, STRUCT};
use catalyst_types::Switch;

use crate::prelude::*;

pub(crate) struct SimplifyExtractValueOps;

impl Rule<Optimizer> for SimplifyExtractValueOps {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::Call, extract_from_constructor))
    }
}

/// Whether `expr` builds a struct, an array or a map from its parts.
pub(crate) fn is_constructor(expr: &Expr) -> bool {
    [&NAMED_STRUCT, &STRUCT, &ARRAY, &MAP].into_iter().any(|constructor| expr.as_call(constructor).is_some())
}

/// The part that `expr` takes, if it takes one straight from a constructor.
pub(crate) fn extract_from_constructor(expr: &Expr) -> Option<Expr> {
    if let ExprKind::GetStructField { child, ordinal, .. } = expr.kind() {
        let names_and_values = child.as_call(&NAMED_STRUCT).or_else(|| child.as_call(&STRUCT))?;
        return names_and_values.get(2 * ordinal + 1).cloned();
    }
    if let Some([array, index]) = expr.as_call(&GET_ARRAY_ITEM) {
        let items = array.as_call(&ARRAY)?;
        let index = index.as_literal()?.as_integer()?;
        let is_lenient = matches!(expr.kind(), ExprKind::Call { dialect, .. } if !dialect.ansi);
        let item = usize::try_from(index).ok().and_then(|index| items.get(index)).cloned();
        return item.or_else(|| is_lenient.then(|| Expr::null(expr.data_type().clone())));
    }
    let [map, key] = expr.as_call(&GET_MAP_VALUE)? else { return None };
    let mut branches: Vec<_> =
        map.as_call(&MAP)?.chunks_exact(2).map(|entry| (key.equals(&entry[0]), entry[1].clone())).collect();
    // `CASE` takes the first match, so where the last of two equal keys wins, the keys are tried backwards.
    if matches!(map.kind(), ExprKind::Call { dialect, .. } if dialect.has(Switch::LastMapKeyWins)) {
        branches.reverse();
    }
    (!branches.is_empty() && key.is_deterministic())
        .then(|| ExprKind::CaseWhen { branches, otherwise: None }.into())
}

#[cfg(test)]
mod tests {
    use catalyst_types::Dialect;

    use super::*;
    use crate::testing::after;

    #[test]
    fn the_struct_is_never_built() {
        after(SimplifyExtractValueOps, "SELECT named_struct('x', a, 'y', b).y FROM t").has("Project [b AS");
    }

    #[test]
    fn the_last_of_two_equal_keys_can_win() {
        let dialect = Dialect::default().with(Switch::LastMapKeyWins);
        let map = MAP.call([1, 10, 1, 20].map(lit).into(), dialect);
        let simplified = extract_from_constructor(&GET_MAP_VALUE.call(vec![map, lit(1)], dialect));
        assert_eq!(simplified.unwrap().eval(&[]), Ok(20.into()));
    }

    #[test]
    fn an_index_out_of_range_must_still_fail() {
        after(SimplifyExtractValueOps, "SELECT array(a, b)[2] FROM t").is_unchanged();
    }
}
