//! The way from a statement's text to its pipelines, one change at a time.

use catalyst_logical::Plan;
use catalyst_planner::SparkPlan;
use catalyst_tree::{Firing, Outline};
use catalyst_types::SqlConf;

/// A landing on the staircase that every statement goes down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlanPhase {
    /// As it was written.
    Parsed,
    /// With every name resolved and every type checked.
    Analyzed,
    /// Rewritten to cost less.
    Optimized,
    /// With an algorithm chosen for each operator.
    Physical,
    /// Lowered to one machine, and cut into the chains of operators that run.
    Pipelines,
}

impl PlanPhase {
    /// Every phase, in order.
    pub const ALL: [PlanPhase; 5] =
        [Self::Parsed, Self::Analyzed, Self::Optimized, Self::Physical, Self::Pipelines];

    /// The word for it in options and settings.
    pub fn name(self) -> &'static str {
        ["parsed", "analyzed", "optimized", "physical", "pipelines"][self as usize]
    }

    /// The heading that `EXPLAIN` gives it.
    pub fn title(self) -> &'static str {
        [
            "Parsed Logical Plan",
            "Analyzed Logical Plan",
            "Optimized Logical Plan",
            "Physical Plan",
            "Pipelines",
        ][self as usize]
    }

    /// The phase with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<PlanPhase> {
        PlanPhase::ALL.into_iter().find(|phase| phase.name().eq_ignore_ascii_case(name.trim()))
    }
}

/// A plan from either side of the planner.
#[derive(Clone)]
pub enum AnyPlan {
    /// What is to be computed.
    Logical(Plan),
    /// How it is computed.
    Physical(SparkPlan),
}

impl AnyPlan {
    /// The plan, ready to print.
    pub fn outline(&self, conf: &SqlConf) -> Outline {
        match self {
            AnyPlan::Logical(plan) => plan.outline(conf),
            AnyPlan::Physical(plan) => plan.outline(conf),
        }
    }
}

/// A change that a rule made on the way to `phase`.
#[derive(Clone)]
pub struct Step {
    /// The plan that was being made.
    pub phase: PlanPhase,
    /// The rule, and what it did.
    pub firing: Firing<AnyPlan>,
}
