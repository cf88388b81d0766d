//! Spark SQL text to an unresolved logical plan.
