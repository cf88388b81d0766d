//! Every rule, in the order that it runs.
//!
//! The order is Spark's, and it matters: rules make work for each other, and where two could apply, the first
//! decides the shape of the plan.

use catalyst_tree::{Batch, Rule};

use crate::aggregates::*;
use crate::expressions::*;
use crate::joins::*;
use crate::limits::*;
use crate::optimizer::Optimizer;
use crate::preparation::*;
use crate::projections::*;
use crate::pushdown::*;
use crate::repartitions::*;
use crate::set_operations::*;
use crate::small_inputs::*;
use crate::sorts::*;
use crate::subqueries::*;
use crate::windows::*;

type Rules = &'static [&'static dyn Rule<Optimizer>];

pub(crate) static BATCHES: &[Batch<Optimizer>] = &[
    // First the plan is restated in the few operators that can run.
    Batch::once("Finish Analysis", &[&EliminateResolvedHint, &RewriteNonCorrelatedExists, &FinishAnalysis]),
    Batch::fixed_point("Rewrite With expression", &[&RewriteWithExpression]),
    Batch::once("Eliminate Distinct", &[&EliminateDistinct]),
    Batch::once("Inline CTE", &[&InlineCTE]),
    Batch::fixed_point("Union", &[&RemoveNoopOperators, &CombineUnions, &RemoveNoopUnion]),
    Batch::fixed_point("LocalRelation early", LOCAL_RELATION),
    Batch::once(
        "Pullup Correlated Expressions",
        &[&OptimizeOneRowRelationSubquery, &PullupCorrelatedPredicates],
    ),
    Batch::once("Subquery", &[&OptimizeSubqueries, &OptimizeOneRowRelationSubquery]),
    Batch::fixed_point(
        "Replace Operators",
        &[
            &RewriteExceptAll,
            &RewriteIntersectAll,
            &ReplaceIntersectWithSemiJoin,
            &ReplaceExceptWithFilter,
            &ReplaceExceptWithAntiJoin,
            &ReplaceDistinctWithAggregate,
        ],
    ),
    Batch::fixed_point(
        "Aggregate",
        &[&RemoveLiteralFromGroupExpressions, &RemoveRepetitionFromGroupExpressions],
    ),
    // Then comes the main work. Filters are inferred only once: in a loop, that could go on for ever.
    Batch::fixed_point("Operator Optimization before Inferring Filters", OPERATOR_OPTIMIZATION),
    Batch::once("Infer Filters", &[&InferFiltersFromGenerate, &InferFiltersFromConstraints]),
    Batch::fixed_point("Operator Optimization after Inferring Filters", OPERATOR_OPTIMIZATION),
    Batch::fixed_point(
        "Push extra predicate through join",
        &[&PushExtraPredicateThroughJoin, &PushDownPredicates],
    ),
    Batch::once(
        "Early Filter and Projection Push-Down",
        &[&SchemaPruning, &PruneFileSourcePartitions, &PruneHiveTablePartitions],
    ),
    Batch::once("Eliminate Sorts", &[&EliminateSorts, &RemoveRedundantSorts]),
    Batch::fixed_point("Decimal Optimizations", &[&DecimalAggregates]),
    Batch::once("Distinct Aggregate Rewrite", &[&RewriteDistinctAggregates]),
    Batch::fixed_point("LocalRelation", LOCAL_RELATION),
    Batch::fixed_point("Optimize One Row Plan", &[&OptimizeOneRowPlan]),
    Batch::once("Check Cartesian Products", &[&CheckCartesianProducts]),
    // The last rewrites each leave some tidying up. Spark named a few of these batches for rewrites that are not
    // built here, but their second run of the general rules shapes every plan.
    Batch::once(
        "RewriteSubquery",
        &[
            &RewritePredicateSubquery,
            &NullPropagation,
            &PushPredicateThroughJoin,
            &LimitPushDown,
            &ColumnPruning,
            &CollapseProject,
            &RemoveRedundantAliases,
            &RemoveNoopOperators,
        ],
    ),
    Batch::once("NormalizeFloatingNumbers", &[&NormalizeFloatingNumbers]),
    Batch::once("MergeSubplans", &[&MergeSubplans]),
    Batch::fixed_point("Pushdown Filters from PartitionPruning", &[&PushDownPredicates]),
    Batch::once("Cleanup filters that cannot be pushed down", &[&BooleanSimplification, &PruneFilters]),
    Batch::once(
        "Extract Python UDFs",
        &[
            &ColumnPruning,
            &LimitPushDown,
            &PushPredicateThroughNonJoin,
            &PushProjectionThroughLimitAndOffset,
            &RemoveNoopOperators,
        ],
    ),
    Batch::once(
        "Infer window group limit",
        &[
            &InferWindowGroupLimit,
            &LimitPushDown,
            &LimitPushDownThroughWindow,
            &ConstantFolding,
            &EliminateLimits,
        ],
    ),
    Batch::once("Replace CTE with Repartition", &[&ReplaceCTERefWithRepartition]),
];

const LOCAL_RELATION: Rules =
    &[&ConvertToLocalRelation, &PropagateEmptyRelation, &UpdateAttributeNullability];

const OPERATOR_OPTIMIZATION: Rules = &[
    // Move work towards the data.
    &PushProjectionThroughUnion,
    &PushProjectionThroughLimitAndOffset,
    &ReorderJoin,
    &EliminateOuterJoin,
    &PushDownPredicates,
    &PushDownLeftSemiAntiJoin,
    &PushLeftSemiLeftAntiThroughJoin,
    &OptimizeJoinCondition,
    &LimitPushDown,
    &LimitPushDownThroughWindow,
    &ColumnPruning,
    // Merge operators.
    &CollapseRepartition,
    &CollapseProject,
    &OptimizeWindowFunctions,
    &CollapseWindow,
    &PullUpProjectAliasThroughWindow,
    &EliminateOffsets,
    &EliminateLimits,
    &CombineUnions,
    // Simplify expressions, and remove what that leaves idle.
    &OptimizeRepartition,
    &EliminateWindowPartitions,
    &TransposeWindow,
    &NullPropagation,
    &RewriteNonCorrelatedExists,
    &NullDownPropagation,
    &ConstantPropagation,
    &FoldablePropagation,
    &OptimizeIn,
    &ConstantFolding,
    &EliminateAggregateFilter,
    &ReorderAssociativeOperator,
    &LikeSimplification,
    &BooleanSimplification,
    &SimplifyConditionals,
    &PushFoldableIntoBranches,
    &SimplifyBinaryComparison,
    &ReplaceNullWithFalseInPredicate,
    &PruneFilters,
    &SimplifyCasts,
    &SimplifyCaseConversionExpressions,
    &RewriteCorrelatedScalarSubquery,
    &RewriteLateralSubquery,
    &RemoveRedundantAliases,
    &RemoveRedundantAggregates,
    &CollapseGroupedSumOfCount,
    &UnwrapCastInBinaryComparison,
    &RemoveNoopOperators,
    &SimplifyExtractValueOps,
    &OptimizeCsvJsonExprs,
    &CombineConcats,
];

/// The rules that `spark.sql.optimizer.excludedRules` cannot turn off, since a plan needs them to run correctly.
pub(crate) const REQUIRED_RULES: &[&str] = &[
    "FinishAnalysis",
    "RewriteNonCorrelatedExists",
    "RewriteWithExpression",
    "InlineCTE",
    "ReplaceCTERefWithRepartition",
    "CheckCartesianProducts",
    "EliminateResolvedHint",
    "RewriteExceptAll",
    "RewriteIntersectAll",
    "ReplaceIntersectWithSemiJoin",
    "ReplaceExceptWithFilter",
    "ReplaceExceptWithAntiJoin",
    "ReplaceDistinctWithAggregate",
    "PullupCorrelatedPredicates",
    "OptimizeSubqueries",
    "RewriteCorrelatedScalarSubquery",
    "RewriteLateralSubquery",
    "RewritePredicateSubquery",
    "RewriteDistinctAggregates",
    "NormalizeFloatingNumbers",
    "UpdateAttributeNullability",
];
