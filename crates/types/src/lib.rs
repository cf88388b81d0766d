//! Spark SQL data types, values, their text forms, errors and settings.
