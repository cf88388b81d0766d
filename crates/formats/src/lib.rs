//! Readers and writers for Hive text, Parquet, CSV, JSON and text.
