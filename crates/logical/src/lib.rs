//! Logical operators and commands, constraints and size estimates.
