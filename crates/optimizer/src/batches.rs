//! Every rule, in the order that it runs.

use catalyst_tree::Batch;

use crate::optimizer::Optimizer;
use crate::preparation::*;
use crate::set_operations::*;
use crate::small_inputs::*;

pub(crate) static BATCHES: &[Batch<Optimizer>] = &[
    Batch::once("Finish Analysis", &[&FinishAnalysis]),
    Batch::once("Inline CTE", &[&InlineCTE]),
    Batch::fixed_point("LocalRelation early", &[&ConvertToLocalRelation]),
    Batch::fixed_point(
        "Replace Operators",
        &[
            &RewriteExceptAll,
            &RewriteIntersectAll,
            &ReplaceIntersectWithSemiJoin,
            &ReplaceExceptWithAntiJoin,
            &ReplaceDistinctWithAggregate,
        ],
    ),
    Batch::fixed_point("LocalRelation", &[&ConvertToLocalRelation]),
];

pub(crate) const REQUIRED_RULES: &[&str] = &[];
