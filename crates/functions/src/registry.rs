//! Finding a function by the name that SQL calls it.

use catalyst_expressions::Function;

use crate::{
    aggregate, assertion, collection, conditional, context, conversion, datetime, document, generator, hash,
    higher_order, math, predicate, sketch, string, url, window,
};

/// The functions that one file offers to SQL.
pub(crate) type Family = &'static [&'static Function];

const GROUPS: &[(&str, &[Family])] = &[
    ("Aggregates", aggregate::FAMILIES),
    ("Windows", &[window::FUNCTIONS]),
    ("Conditions", &[conditional::FUNCTIONS, predicate::FUNCTIONS, assertion::FUNCTIONS]),
    ("Conversions", &[conversion::FUNCTIONS]),
    ("Numbers", math::FAMILIES),
    ("Strings", string::FAMILIES),
    ("Dates and times", datetime::FAMILIES),
    ("Arrays, maps and structs", collection::FAMILIES),
    ("Lambdas", higher_order::FAMILIES),
    ("Generators", generator::FAMILIES),
    ("JSON and CSV", document::FAMILIES),
    ("URLs", url::FAMILIES),
    ("Hashes", hash::FAMILIES),
    ("Sketches", sketch::FAMILIES),
    ("The session", context::FAMILIES),
];

/// The functions under the headings of the manual.
pub fn groups() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static Function>)> {
    GROUPS.iter().map(|(title, families)| (*title, families.iter().flat_map(|family| family.iter().copied())))
}

/// Every function that SQL can call, once for each of its names.
pub fn all() -> impl Iterator<Item = &'static Function> {
    groups().flat_map(|(_, functions)| functions)
}

/// The function with this name, in any letter case. There are few enough names to scan, so no index has to
/// be built at start-up.
pub fn lookup(name: &str) -> Option<&'static Function> {
    all().find(|function| function.name.eq_ignore_ascii_case(name))
}

/// A function of another family, which one function builds on.
pub(crate) fn built_in(name: &str) -> &'static Function {
    lookup(name).unwrap_or_else(|| unreachable!("`{name}` is built in"))
}

/// Whether Spark has a built-in function with this name, so that a call of it is valid SQL.
pub fn is_known_to_spark(name: &str) -> bool {
    include_str!("spark_functions.txt").lines().any(|known| known.eq_ignore_ascii_case(name))
}
