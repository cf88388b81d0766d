//! Expressions, their interpreter and their vector kernels.
