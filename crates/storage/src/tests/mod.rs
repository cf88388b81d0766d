//! Tests on real directories, each inside a scratch directory of its own.

mod commits;
mod faults;
mod local;
mod readers;
mod remote;
mod servers;
