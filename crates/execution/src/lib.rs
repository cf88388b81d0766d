//! Runs physical plans as parallel pipelines of Arrow batches.
