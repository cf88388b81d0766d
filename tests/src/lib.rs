//! Tests of the whole engine, through the API that users call. Each rule and operator has its own tests beside it.
#![cfg(test)]

mod any_bytes;
mod char_columns;
mod compiled_equals_interpreted;
mod data_frames;
mod directory_writes;
mod documented_examples;
mod golden_plans;
mod layers;
mod limits;
mod multiset_model;
mod nondeterminism;
mod ordered_and_approximate_aggregates;
mod parquet_scans;
mod partitioned_tables;
mod query_language;
mod random_tables;
mod recorded_answers;
mod replicate_rows;
mod runtime_filters;
mod sandbox;
mod settings;
mod skipped_row_groups;
mod spilling;
mod tables_and_views;
mod text_round_trip;
mod user_functions;
