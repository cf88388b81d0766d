//! File systems, and replacing a directory safely.
