//! Spark Connect, in both directions: a [`Server`] for PySpark, and a [`Client`] of Apache Spark.
//!
//! A Spark Connect client sends each DataFrame as a tree of protobuf messages, and gets Arrow batches back. This is the
//! only crate that knows protobuf. It decides nothing about what a query means: each message becomes an unresolved
//! operator or a call of a `DataFrame` method, and what has neither answers `NOT_IMPLEMENTED`.
//!
//! Read `translate/mod.rs` first, then `server/execute.rs` and `server/operation.rs`.

mod arrow;
mod client;
mod data_types;
mod errors;
mod proto;
mod server;
#[cfg(test)]
mod tests;
mod translate;
mod transport;

pub use client::{Client, RemoteRows};
pub use server::{Server, ServerOptions, Tls};

/// Nothing here is left half changed by a panic, so a poisoned lock is still good.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
