//! The optimizer rules that a program has added to a session.

use std::sync::{Arc, Mutex, PoisonError};

use catalyst_logical::Plan;
use catalyst_optimizer::{UserRule, optimize_with};
use catalyst_tree::Trace;
use catalyst_types::{Result, SqlConf};

use crate::Session;

/// Clones share one list.
#[derive(Clone, Default)]
pub(crate) struct UserRules(Arc<Mutex<Vec<UserRule>>>);

impl UserRules {
    /// A list that starts the same, and then goes its own way.
    pub fn copy(&self) -> UserRules {
        UserRules(Arc::new(Mutex::new(self.to_vec())))
    }

    fn to_vec(&self) -> Vec<UserRule> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Session {
    /// Adds a rule for every query that is optimized from now on, as Spark's `experimental.extraOptimizations` does.
    ///
    /// A session's rules run after the built-in ones, in the order that they were added, until they change nothing.
    /// Each must keep the plan resolved, with the same columns and rows.
    pub fn add_optimizer_rule(&self, rule: UserRule) {
        self.user_rules.0.lock().unwrap_or_else(PoisonError::into_inner).push(rule);
    }

    pub(crate) fn optimize(&self, plan: &Plan, conf: &SqlConf, trace: &mut Trace<Plan>) -> Result<Plan> {
        optimize_with(&self.user_rules.to_vec(), plan, conf, trace)
    }
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::lit;
    use catalyst_optimizer::UserOptimizer;
    use catalyst_tree::{Pattern, Rule};

    use super::*;

    struct OneIsTwo;

    impl Rule<UserOptimizer> for OneIsTwo {
        fn apply(&self, plan: &Plan, _: &UserOptimizer) -> Result<Plan> {
            Ok(plan.transform_expressions_up(Pattern::Literal, |expr| (*expr == lit(1)).then(|| lit(2))))
        }
    }

    #[test]
    fn a_draft_starts_with_the_rules_of_its_session_and_adds_none_to_it() {
        let has_rule = |session: &Session| session.snapshot("SELECT 1 AS n").unwrap().contains("[2 AS n");
        let session = Session::new(SqlConf::default()).unwrap();
        session.draft().add_optimizer_rule(&OneIsTwo);
        assert!(!has_rule(&session));
        session.clone().add_optimizer_rule(&OneIsTwo);
        assert!(has_rule(&session) && has_rule(&session.draft()));
    }
}
