//! Estimates of how large a plan's result is.
