//! Properties that hold for whole families of functions.

mod accumulators;
mod collections;
mod evaluators;
mod generators;
mod merging;
mod samples;

use crate::{all, is_known_to_spark, lookup};

#[test]
fn each_function_is_documented_and_has_one_of_sparks_names() {
    for function in all() {
        let name = function.name;
        assert!(std::ptr::eq(lookup(&name.to_uppercase()).unwrap(), function), "{name} is registered twice");
        // Those two are part of Spark's grammar, and so not among its functions.
        assert!(is_known_to_spark(name) || ["timestampadd", "timestampdiff"].contains(&name), "{name}");
        assert!(!function.description.is_empty() && !function.example.0.is_empty(), "{name}");
    }
    assert!(lookup("unscaledvalue").is_none() && !is_known_to_spark("replicaterows"));
}
