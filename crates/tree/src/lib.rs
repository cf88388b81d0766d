//! Tree traversal and printing, rules, batches and the fixed-point executor.
