//! What is true of every row that a plan gives.
