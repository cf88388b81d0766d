//! Spark SQL's Catalyst in Rust: sessions, DataFrames and their plans.
