//! Makes every use of a reused exchange a `ReusedExchange`, the first included.
//!
//! The other rules then cannot merge the exchange's input with one of its readers. That input is lowered and run
//! apart, once, and its rows are kept for all of them.
//!
//! ```sql
//! WITH totals AS (SELECT a, sum(b) FROM t GROUP BY a) SELECT * FROM totals UNION ALL SELECT * FROM totals
//! ```

use catalyst_planner::{SparkPlan, SparkPlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;

pub struct ShareExchanges;

impl Rule<Lowering> for ShareExchanges {
    fn apply(&self, plan: &SparkPlan, lowering: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_down(Pattern::Any, |node| {
            let exchange = lowering.shared.iter().find(|exchange| exchange.is_same(node))?.clone();
            Some(SparkPlanKind::ReusedExchange { output: node.output().to_vec(), exchange }.into())
        }))
    }
}
