//! The built-in functions and their registry.
