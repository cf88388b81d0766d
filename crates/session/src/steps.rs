//! The way from a statement's text to its pipelines, one change at a time.

use catalyst_execution::Pipelines;
use catalyst_logical::Plan;
use catalyst_planner::SparkPlan;
use catalyst_tree::{Firing, Outline, Trace};
use catalyst_types::{Result, SqlConf};

use crate::QueryExecution;
use crate::query_execution::Traced;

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

impl QueryExecution {
    /// One of the plans, ready to print.
    pub fn outline(&self, phase: PlanPhase) -> Result<Outline> {
        Ok(match phase {
            PlanPhase::Parsed => self.parsed().outline(&self.conf),
            PlanPhase::Analyzed => self.analyzed().outline(&self.conf),
            PlanPhase::Optimized => self.optimized()?.outline(&self.conf),
            PlanPhase::Physical => self.physical()?.outline(&self.conf),
            PlanPhase::Pipelines => Pipelines::of(self.physical()?, &self.conf)?.outline(),
        })
    }

    /// Every change that a rule made on the way to `last`, in order.
    pub fn steps_up_to(&self, last: PlanPhase) -> Result<Vec<Step>> {
        fn changes<T: Clone>(trace: &Trace<T>, wrap: fn(T) -> AnyPlan) -> Vec<Firing<AnyPlan>> {
            trace.firings().iter().map(|firing| firing.map(|plan| wrap(plan.clone()))).collect()
        }
        let mut steps = Vec::new();
        for phase in PlanPhase::ALL.into_iter().filter(|phase| *phase <= last) {
            let firings = match phase {
                PlanPhase::Parsed => Vec::new(),
                PlanPhase::Analyzed => changes(&self.analyzed.trace, AnyPlan::Logical),
                PlanPhase::Optimized => changes(&self.optimization()?.trace, AnyPlan::Logical),
                PlanPhase::Physical => {
                    [vec![self.strategies()?], changes(&self.planning()?.trace, AnyPlan::Physical)].concat()
                }
                PlanPhase::Pipelines => {
                    changes(&Pipelines::of(self.physical()?, &self.conf)?.lowering, AnyPlan::Physical)
                }
            };
            steps.extend(firings.into_iter().map(|firing| Step { phase, firing }));
        }
        Ok(steps)
    }

    /// The step from the optimized plan to the physical one that the planner's first rule is given.
    fn strategies(&self) -> Result<Firing<AnyPlan>> {
        let Traced { plan, trace } = self.planning()?;
        let chosen = trace.firings().first().map_or(plan, |first| &first.before);
        let before = AnyPlan::Logical(self.optimized()?.clone());
        let after = AnyPlan::Physical(chosen.clone());
        Ok(Firing { batch: "Planning", rule: "Strategies", before, after })
    }
}
