//! Tells `current_schema()` which database is in use, which only the catalog knows.
//!
//! The call keeps its name in the plan until the optimizer leaves just the string. Inside a view too, it is the
//! session's database, and not the one that the view was made in.
//!
//! ```sql
//! SELECT current_database()
//! ```

use catalyst_expressions::{Expr, ExprKind, lit};
use catalyst_functions::lookup;
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::same_name;
use crate::Analyzer;
use crate::traverse::resolve_expressions;

pub(crate) struct ResolveCurrentLike;

impl Rule<Analyzer> for ResolveCurrentLike {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::UnresolvedFunction, |call| {
            let ExprKind::UnresolvedFunction { name, .. } = call.kind() else { return Ok(None) };
            let [written] = &name[..] else { return Ok(None) };
            let is_known = same_name(written, "current_schema") || same_name(written, "current_database");
            // With an argument or a clause, it is left for `ResolveFunctions` to refuse.
            if !is_known || *call != Expr::call_by_name(&[written], Vec::new()) {
                return Ok(None);
            }
            let call = lookup(written).map(|function| function.call(Vec::new(), analyzer.dialect));
            Ok(call.map(|call| call.map_children(|_| lit(analyzer.catalog.current_database()))))
        })
    }
}
