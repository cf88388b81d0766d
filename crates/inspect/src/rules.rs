//! What each rule says of itself, in the comment at the top of its file.

use catalyst_session::PlanPhase;

/// A rule's explanation.
pub struct RuleDoc {
    /// The name that it has in traces.
    pub name: &'static str,
    /// The plan that it works towards.
    pub phase: PlanPhase,
    /// Its file, from the root of the repository.
    pub path: &'static str,
    /// The whole comment, in Markdown.
    pub comment: &'static str,
}

/// Every rule of the analyzer, the optimizer, the planner and lowering. `build.rs` collects them.
pub static RULES: &[RuleDoc] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

impl RuleDoc {
    /// The rule with this name. The optimizer and the planner have a name in common, so the phase matters.
    pub fn find(phase: PlanPhase, name: &str) -> Option<&'static RuleDoc> {
        RULES.iter().find(|rule| rule.phase == phase && rule.name == name)
    }

    /// The comment's first sentence, on one line.
    pub fn purpose(&self) -> String {
        let paragraph = self.comment.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().into()
    }

    /// The comment's first block of SQL.
    pub fn example(&self) -> Option<&'static str> {
        Some(self.comment.split_once("```sql\n")?.1.split_once("\n```")?.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_says_what_it_is_for() {
        let rule = RuleDoc::find(PlanPhase::Optimized, "RewriteExceptAll").unwrap();
        assert_eq!(rule.purpose(), "Rewrites `EXCEPT ALL` into operators that already exist.");
        assert!(
            rule.example().unwrap().contains("EXCEPT ALL") && rule.path.ends_with("/rewrite_except_all.rs")
        );
        for rule in RULES {
            assert!(rule.purpose().ends_with('.'), "{} has no first sentence", rule.path);
        }
    }
}
