//! The built-in functions, and the registry that finds them by name.
//!
//! Each function is one `static` [`Function`](catalyst_expressions::Function), which holds its signature, its
//! body, its printed forms, a description and an example. To add one, write its `static` in the file of its
//! family and put it in that file's `FUNCTIONS`. The few that rules build or look for are exported by name.
//!
//! A body is written once, and serves both the interpreter and the vector kernels. A scalar body is a typed
//! closure. An aggregate is a `Fold`.
//!
//! Read `string/basic.rs` first, then `aggregate/fold.rs` and `aggregate/count.rs`.

mod aggregate;
mod assertion;
mod char_length;
mod coerce;
mod collection;
mod columnar;
mod conditional;
mod context;
mod conversion;
pub mod data_frame;
mod datetime;
mod describe;
mod document;
mod generator;
mod hash;
mod higher_order;
mod map_sort;
mod math;
mod method;
mod normalize;
mod pattern_cache;
mod predicate;
mod registry;
mod sketch;
mod string;
#[cfg(test)]
mod tests;
mod url;
mod window;

pub use aggregate::average::AVG;
pub use aggregate::count::COUNT;
pub use aggregate::extreme::{MAX, MIN};
pub use aggregate::first_last::{FIRST, LAST};
pub use aggregate::fold::{Buffer, Cell, Fold};
pub use aggregate::forgiving::{TRY_AVG, TRY_SUM, TRY_SUM_OF_DIGITS};
pub use aggregate::pivot_first::pivot_first;
pub use aggregate::reduce::reduce;
pub use aggregate::sum::SUM;
pub use char_length::{Occasion, fit_lengths};
pub use collection::construct::{ARRAY, MAP, NAMED_STRUCT, STRUCT, struct_of};
pub use collection::element::{GET_ARRAY_ITEM, GET_MAP_VALUE};
pub use collection::struct_field::array_struct_field;
pub use context::reads_clock;
pub use datetime::arithmetic::datetime_arithmetic;
pub use datetime::time_window::{SESSION_WINDOW, TimeWindows, WINDOW, session_bounds, window_of};
pub use document::csv::{FROM_CSV, PRUNED_FROM_CSV};
pub use document::json::FROM_JSON;
pub use document::schema::{declared_schema, schema_argument};
pub use higher_order::keeps_where_true;
pub use map_sort::MAP_SORT;
pub use math::bitwise::{
    BITWISE_AND, BITWISE_NOT, BITWISE_OR, BITWISE_XOR, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED,
};
pub use math::random::{Partition, reseeded};
pub use math::sign::{NEGATIVE, POSITIVE};
pub use math::unscaled::{UNSCALED_VALUE, make_decimal};
pub use normalize::normalize_floats;
pub use predicate::BETWEEN;
pub use registry::{all, groups, is_known_to_spark, lookup};
pub use string::basic::{LENGTH, LOWER, UPPER};
pub use string::concat::CONCAT;
pub use string::like::{ILIKE, LIKE};
pub use string::like_several::SeveralPatterns;
pub use string::regexp::RLIKE;
pub use string::search::{CONTAINS, ENDS_WITH, STARTS_WITH};
pub use window::ROW_NUMBER;
