//! Tells `current_schema()` which database is in use, which only the catalog knows.
//!
//! The call keeps its name in the plan until the optimizer leaves just the string. Inside a view too, it is the
//! session's database, and not the one that the view was made in.
//!
//! ```sql
//! SELECT current_database()
//! ```

use catalyst_expressions::{ExprKind, lit};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::same_name;
use crate::Analyzer;
use crate::analyzer::resolve_expressions;

pub(crate) struct ResolveCurrentLike;

impl Rule<Analyzer> for ResolveCurrentLike {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::UnresolvedFunction, |call| {
            Ok(match call.kind() {
                ExprKind::UnresolvedFunction { name, args, .. }
                    if args.is_empty()
                        && ["current_schema", "current_database"]
                            .iter()
                            .any(|known| same_name(known, &name[0]))
                        && name.len() == 1 =>
                {
                    let call = catalyst_functions::lookup(&name[0])
                        .map(|function| function.call(Vec::new(), analyzer.dialect));
                    call.map(|call| call.map_children(|_| lit(analyzer.catalog.current_database())))
                }
                _ => None,
            })
        })
    }
}
