//! Of two changes of letter case in a row, keeps the last.
//!
//! ```sql
//! SELECT upper(upper(s)) FROM t
//! ```

use catalyst_functions::{LOWER, UPPER};

use crate::prelude::*;

pub(crate) struct SimplifyCaseConversionExpressions;

impl Rule<Optimizer> for SimplifyCaseConversionExpressions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::Call, |expr| {
            let inner = converted(converted(expr)?)?;
            Some(expr.map_children(|_| inner.clone()))
        }))
    }
}

fn converted(expr: &Expr) -> Option<&Expr> {
    expr.as_call(&UPPER).or_else(|| expr.as_call(&LOWER))?.first()
}
