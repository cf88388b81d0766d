//! Physical operators, and the strategies that choose them.
