//! Whether one string, or one binary value, holds another.

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Binding, Body, Function};
use catalyst_types::DataType;

use super::is_binary;
use super::needle::Needle;
use crate::describe::*;
use crate::method::{method, standing_for, with_own_name};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&STARTS_WITH, &ENDS_WITH, &CONTAINS];

/// A test with one body, which plans show under one name for strings and another for binary values.
macro_rules! test {
    ($name:literal, $of_strings:literal, $of_binary:literal, $bind:expr) => {{
        static OF_STRINGS: Function =
            Function::new($name, &[STRING, STRING], |_| Ok(DataType::Boolean), Body::Scalar($bind))
                .shown_as(|call| named_in_plans($of_strings, call));
        static OF_BINARY: Function =
            standing_for!($name, method($of_binary, &[BINARY, BINARY], |_| Ok(DataType::Boolean), $bind))
                .shown_as(with_own_name);
        let choose = Body::Syntax(|args, dialect| {
            if args.iter().all(is_binary) { &OF_BINARY } else { &OF_STRINGS }.call(args, dialect)
        });
        Function::new($name, &[STRING_OR_BINARY, STRING_OR_BINARY], decided_later, choose)
    }};
}

/// `startswith(text, prefix)`.
pub static STARTS_WITH: Function =
    test!("startswith", "StartsWith", "ByteArrayMethods.startsWith", starts_with).doc(
        "Whether a string begins with another.",
        "startswith('teapot', 'tea')",
        "true",
    );

/// `endswith(text, suffix)`.
pub static ENDS_WITH: Function = test!("endswith", "EndsWith", "ByteArrayMethods.endsWith", ends_with).doc(
    "Whether a string ends with another.",
    "endswith('teapot', 'tea')",
    "false",
);

/// `contains(text, part)`.
pub static CONTAINS: Function = test!("contains", "Contains", "ByteArrayMethods.contains", contains).doc(
    "Whether a string holds another.",
    "contains('teapot', 'apo')",
    "true",
);

// Most rows differ in the first byte that is looked at, which is cheaper to compare than to call `memcmp` for.
fn starts_with(call: &Binding) -> Bound {
    call.kernel::<(Bytes, Bytes), _>(|(text, prefix)| {
        prefix.is_empty() || (text.first() == prefix.first() && text.starts_with(prefix))
    })
}

fn ends_with(call: &Binding) -> Bound {
    call.kernel::<(Bytes, Bytes), _>(|(text, suffix)| {
        suffix.is_empty() || (text.last() == suffix.last() && text.ends_with(suffix))
    })
}

fn contains(call: &Binding) -> Bound {
    let needle = Needle::of_argument(call, 1);
    call.kernel::<(Bytes, Bytes), _>(move |(text, part)| needle.find(text, part).is_some())
}
