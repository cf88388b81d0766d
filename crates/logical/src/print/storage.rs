//! A [`Storage`] as `EXPLAIN` shows it.

use std::fmt::{self, Display};

use catalyst_tree::join;
use catalyst_types::settings::{shown_value, without_secrets};

use crate::Storage;

impl Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut properties: Vec<_> = self.properties.iter().collect();
        if properties.len() > 4 {
            properties.sort_by_cached_key(|(key, _)| position_in_scala_map(key, self.properties.keys()));
        }
        let properties =
            join(properties.iter().map(|(key, value)| format!("{key}={}", shown_value(key, value))), ", ");
        let parts = [
            ("Location", self.location.as_deref().map(|location| tidy(&without_secrets(location)))),
            ("Serde Library", self.serde.clone()),
            ("InputFormat", self.input_format.clone()),
            ("OutputFormat", self.output_format.clone()),
            ("Storage Properties", (!properties.is_empty()).then(|| format!("[{properties}]"))),
        ];
        write!(
            f,
            "Storage({})",
            join(parts.into_iter().filter_map(|(label, text)| Some(format!("{label}: {}", text?))), ", ")
        )
    }
}

/// An absolute path or a URI, as a URI.
pub fn shown_location(location: &str) -> String {
    let scheme = if location.starts_with('/') { "file:" } else { "" };
    format!("{scheme}{}", catalyst_types::ambient::shown_path(location))
}

/// A path as Hadoop shows it: with `.` and `..` applied, and no doubled or final slash.
fn tidy(location: &str) -> String {
    let location = location.strip_prefix("file:///").map_or(location.into(), |path| format!("file:/{path}"));
    let (scheme, path) = location.split_at(location.find("://").map_or(0, |at| at + 3));
    let mut names = Vec::new();
    for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name != ".." || names.pop_if(|last| *last != "..").is_none() {
            names.push(name);
        }
    }
    format!("{scheme}{}{}", if path.starts_with('/') { "/" } else { "" }, names.join("/"))
}

/// Spark lists up to four properties as they were written, and more in the order of a hash trie: five bits of
/// the key's hash at each level, with the keys that have a slot to themselves ahead of those that share one.
fn position_in_scala_map<'a>(key: &str, keys: impl Iterator<Item = &'a String>) -> Vec<(bool, u32)> {
    let hash = |key: &str| {
        let java =
            key.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        let mixed = java.wrapping_add(!(java << 9));
        let mixed = (mixed ^ (mixed >> 14)).wrapping_mul(17);
        mixed ^ (mixed >> 10)
    };
    let own = hash(key);
    let shared_levels = keys
        .filter(|other| *other != key)
        .map(|other| (hash(other) ^ own).trailing_zeros() / 5)
        .max()
        .unwrap_or(0);
    (0..=shared_levels).map(|level| (level < shared_levels, (own >> (5 * level)) & 31)).collect()
}
