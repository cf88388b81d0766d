//! Finding a function by the name that SQL calls it.

use catalyst_expressions::Function;

use crate::{
    aggregate, assertion, collection, conditional, context, conversion, datetime, document, generator, hash,
    higher_order, math, predicate, string, url, window,
};

/// The functions that one file offers to SQL.
pub(crate) type Family = &'static [&'static Function];

/// Every function that SQL can call, once for each of its names.
pub fn all() -> impl Iterator<Item = &'static Function> {
    let others: &[Family] = const {
        &[
            assertion::FUNCTIONS,
            conditional::FUNCTIONS,
            conversion::FUNCTIONS,
            predicate::FUNCTIONS,
            window::FUNCTIONS,
        ]
    };
    [
        aggregate::FAMILIES,
        collection::FAMILIES,
        datetime::FAMILIES,
        generator::FAMILIES,
        math::FAMILIES,
        string::FAMILIES,
        hash::FAMILIES,
        url::FAMILIES,
        higher_order::FAMILIES,
        document::FAMILIES,
        context::FAMILIES,
        others,
    ]
    .into_iter()
    .flatten()
    .flat_map(|family| family.iter().copied())
}

/// The function with this name, in any letter case. There are few enough names to scan, so no index has to
/// be built at start-up.
pub fn lookup(name: &str) -> Option<&'static Function> {
    all().find(|function| function.name.eq_ignore_ascii_case(name))
}

/// Whether Spark has a built-in function with this name, so that a call of it is valid SQL.
pub fn is_known_to_spark(name: &str) -> bool {
    include_str!("spark_functions.txt").lines().any(|known| known.eq_ignore_ascii_case(name))
}
