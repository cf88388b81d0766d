//! Rules that simplify expressions, whatever operator they are in.

mod boolean_simplification;
mod combine_concats;
mod constant_folding;
mod constant_propagation;
mod day_range;
mod like_simplification;
mod logic;
mod null_down_propagation;
mod null_propagation;
mod optimize_csv_json_exprs;
mod optimize_in;
mod push_foldable_into_branches;
mod reorder_associative_operator;
mod replace_null_with_false_in_predicate;
mod simplify_binary_comparison;
mod simplify_case_conversion_expressions;
mod simplify_casts;
mod simplify_conditionals;
mod simplify_extract_value_ops;
mod unwrap_cast_in_binary_comparison;

pub(crate) use boolean_simplification::BooleanSimplification;
pub(crate) use combine_concats::CombineConcats;
pub(crate) use constant_folding::{ConstantFolding, is_conditional};
pub(crate) use constant_propagation::ConstantPropagation;
pub(crate) use like_simplification::LikeSimplification;
pub(crate) use null_down_propagation::NullDownPropagation;
pub(crate) use null_propagation::NullPropagation;
pub(crate) use optimize_csv_json_exprs::OptimizeCsvJsonExprs;
pub(crate) use optimize_in::OptimizeIn;
pub(crate) use push_foldable_into_branches::PushFoldableIntoBranches;
pub(crate) use reorder_associative_operator::ReorderAssociativeOperator;
pub(crate) use replace_null_with_false_in_predicate::ReplaceNullWithFalseInPredicate;
pub(crate) use simplify_binary_comparison::SimplifyBinaryComparison;
pub(crate) use simplify_case_conversion_expressions::SimplifyCaseConversionExpressions;
pub(crate) use simplify_casts::SimplifyCasts;
pub(crate) use simplify_conditionals::SimplifyConditionals;
pub(crate) use simplify_extract_value_ops::{
    SimplifyExtractValueOps, extract_from_constructor, is_constructor,
};
pub(crate) use unwrap_cast_in_binary_comparison::UnwrapCastInBinaryComparison;
