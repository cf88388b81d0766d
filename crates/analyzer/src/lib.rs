//! Rules that resolve names and types in a parsed plan.
