//! Asking which grouping set a row belongs to. The analyzer answers from the id that `Expand` gives each set.

use catalyst_expressions::{Body, ExprKind, Function, Input};

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&GROUPING, &GROUPING_ID];

static GROUPING: Function = Function::new(
    "grouping",
    &[Input::Any],
    decided_later,
    Body::Syntax(|columns, _| ExprKind::Grouping { columns, is_id: false }.into()),
)
.doc(
    "1 if the row's grouping set leaves the column out, and 0 if not.",
    "grouping(a) FROM VALUES (5) t(a) GROUP BY GROUPING SETS ((a))",
    "0",
);

static GROUPING_ID: Function = Function::new(
    "grouping_id",
    &[],
    decided_later,
    Body::Syntax(|columns, _| ExprKind::Grouping { columns, is_id: true }.into()),
)
.repeating(&[Input::Any])
.doc(
    "The `grouping` of every grouping column, as the bits of one number.",
    "grouping_id() FROM VALUES (5, 6) t(a, b) GROUP BY ROLLUP (a, b) ORDER BY 1 DESC LIMIT 1",
    "3",
);
