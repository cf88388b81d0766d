//! Rules that turn an analyzed plan into one that the other rules can work on.

mod finish_analysis;
mod inline_cte;

pub(crate) use finish_analysis::FinishAnalysis;
pub(crate) use inline_cte::InlineCTE;
