//! Databases, tables and views, kept in a warehouse directory.
