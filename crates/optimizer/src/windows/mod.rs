//! Rules for window functions. Each `Window` operator costs a shuffle and a sort, which these try to save.

mod collapse_window;
mod eliminate_window_partitions;
mod infer_window_group_limit;
mod limit_push_down_through_window;
mod optimize_window_functions;
mod pull_up_project_alias_through_window;
mod transpose_window;
mod window;

pub(crate) use collapse_window::CollapseWindow;
pub(crate) use eliminate_window_partitions::EliminateWindowPartitions;
pub(crate) use infer_window_group_limit::InferWindowGroupLimit;
pub(crate) use limit_push_down_through_window::LimitPushDownThroughWindow;
pub(crate) use optimize_window_functions::OptimizeWindowFunctions;
pub(crate) use pull_up_project_alias_through_window::PullUpProjectAliasThroughWindow;
pub(crate) use transpose_window::TransposeWindow;
