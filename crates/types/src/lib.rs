//! The vocabulary that every other crate shares: data types, values, errors and settings.
//!
//! A value has two forms. One at a time it is a [`Value`], which the interpreter works on. A column at a time
//! it is an Arrow array inside a [`Batch`]. [`columnar`] converts between them, and promises that each
//! [`DataType`] has exactly one Arrow type.
//!
//! Read `data_type.rs` first, then `value.rs`.

pub mod ambient;
mod char_length;
pub mod columnar;
mod data_type;
mod decimal;
mod error;
mod interval;
pub mod limits;
mod schema_json;
pub mod settings;
pub mod text;
pub mod time;
mod value;

pub use char_length::Lengths;
pub use columnar::{BATCH_ROWS, Batch};
pub use data_type::{ArrayType, DataType, Field, MapType, Schema};
pub use decimal::{Decimal, DecimalType};
pub use error::{Error, Result, Span};
pub use interval::{IntervalField, IntervalRange};
pub use settings::{Dialect, SqlConf, Switch};
pub use time::TimeZone;
pub use value::{Row, Value, compare_doubles};
