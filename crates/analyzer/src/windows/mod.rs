//! The rules for `function(...) OVER window`.

mod extract_window_expressions;
mod resolve_window_frame;
mod windows_substitution;

pub(crate) use extract_window_expressions::ExtractWindowExpressions;
pub(crate) use resolve_window_frame::ResolveWindowFrame;
pub(crate) use windows_substitution::WindowsSubstitution;
