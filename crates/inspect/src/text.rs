//! Dumps for a terminal.

use std::fmt::Write;

use crate::diff::{BOLD, FAINT, plan_edits, styled, unified};
use crate::{Dump, Operator, RuleStep};

/// Each statement, its steps as diffs, and its plans as `EXPLAIN` draws them.
pub fn text(dumps: &[Dump], colour: bool) -> String {
    let mut text = String::new();
    for dump in dumps {
        match dump.is_inner_query {
            true => text += "-- Its query, which is planned as the statement runs:\n\n",
            false => _ = write!(text, "{};\n\n", dump.sql),
        }
        let mut steps = dump.steps.iter().peekable();
        for (phase, plan) in &dump.plans {
            while let Some(step) = steps.next_if(|step| step.phase <= *phase) {
                text += &step.to_text(colour);
            }
            let title = styled(&format!("== {} ==", phase.title()), BOLD, colour);
            _ = write!(text, "{title}\n{}\n\n", lines(plan).join("\n"));
        }
        text.extend(steps.map(|step| step.to_text(colour)));
    }
    text
}

fn lines(plan: &[Operator]) -> Vec<String> {
    plan.iter().map(|operator| format!("{}{}", operator.margin, operator.text)).collect()
}

impl RuleStep {
    fn to_text(&self, colour: bool) -> String {
        let rule = styled(self.rule, BOLD, colour);
        let batch = styled(&format!("(batch: {})", self.batch), FAINT, colour);
        let purpose = self.doc().map(|doc| doc.purpose() + "\n").unwrap_or_default();
        format!("Step {}: {rule} {batch}\n{purpose}{}\n", self.number, self.diff(colour))
    }

    /// The operators that the rule removed and added, each with its neighbours.
    pub fn diff(&self, colour: bool) -> String {
        let edits = plan_edits(&self.before, &self.after);
        if !edits.iter().any(|edit| edit.is_change()) {
            return "  (It changed something that plans do not print, such as whether a column can be NULL.)\n".into();
        }
        unified(&edits, &lines(&self.before), &lines(&self.after), colour)
    }
}
