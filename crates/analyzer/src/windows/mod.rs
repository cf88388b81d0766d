//! The rules for `function(...) OVER window`, and for windows of time.

mod extract_window_expressions;
mod resolve_window_frame;
mod session_windowing;
mod time_windowing;
mod windows_substitution;

pub(crate) use extract_window_expressions::ExtractWindowExpressions;
pub(crate) use resolve_window_frame::ResolveWindowFrame;
pub(crate) use session_windowing::SessionWindowing;
pub(crate) use time_windowing::TimeWindowing;
pub(crate) use windows_substitution::WindowsSubstitution;
