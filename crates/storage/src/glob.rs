//! Hadoop's path patterns: `*`, `?`, `[a-c]`, `[^a]`, `{a,b}`, and `\` before a character that stands for
//! itself.

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::cannot;
use crate::listing::visible_entries;
use crate::recovery::{at_one_moment, is_unborn};
use crate::walk::each;
use crate::{Error, Location, Result};

/// Each pair of braces multiplies their number.
const MOST_ALTERNATIVES: usize = 100_000;

/// What a path that is to be read stands for: itself if it exists, and otherwise its matches, of which there
/// must be some. Wildcards never match hidden names.
pub fn expand(pattern: &Location) -> Result<Vec<Location>> {
    // A directory that exists is literal, so the working directory may have brackets in its name.
    let missing = pattern.missing_ancestors()?;
    let Some(base) = missing.last().and_then(Location::parent) else {
        return if is_unborn(pattern)? {
            Err(Error::NotFound(pattern.clone()))
        } else {
            Ok(vec![pattern.clone()])
        };
    };
    let rest = pattern.below(&base).unwrap_or(Path::new("")).to_string_lossy();
    let Some(alternatives) = alternatives(&rest) else {
        return cannot(
            "expand",
            pattern,
            format!("its braces give more than the limit of {MOST_ALTERNATIVES} paths"),
        );
    };
    let matches = at_one_moment(&base, || {
        let mut matches = BTreeSet::new();
        for alternative in &alternatives {
            let mut found = vec![base.clone()];
            for part in alternative.split('/').filter(|part| !part.is_empty()) {
                found = each(&base, &found, |directory| matching(directory, part))?.concat();
            }
            matches.extend(found);
        }
        Ok(matches)
    })?;
    if matches.is_empty() { Err(Error::NotFound(pattern.clone())) } else { Ok(matches.into_iter().collect()) }
}

fn matching(directory: &Location, pattern: &str) -> Result<Vec<Location>> {
    if !pattern.contains(['*', '?', '[', '\\']) {
        let entry = directory.join(pattern);
        return Ok(Vec::from_iter(entry.try_exists()?.then_some(entry)));
    }
    let characters = |text: &str| text.chars().collect::<Vec<_>>();
    let pattern = characters(pattern);
    let entries = visible_entries(directory)?.into_iter().map(|entry| entry.location);
    Ok(entries.filter(|entry| matches(&pattern, &characters(&entry.name()))).collect())
}

/// The patterns without braces that `pattern` stands for, unless there are too many.
fn alternatives(pattern: &str) -> Option<Vec<String>> {
    let (mut pending, mut plain) = (vec![pattern.to_owned()], Vec::new());
    while let Some(pattern) = pending.pop() {
        match first_choices(&pattern) {
            Some(choices) => pending.extend(choices),
            None => plain.push(pattern),
        }
        if pending.len() + plain.len() > MOST_ALTERNATIVES {
            return None;
        }
    }
    Some(plain)
}

/// `pattern` with each of the choices in its first braces, if it has any.
fn first_choices(pattern: &str) -> Option<Vec<String>> {
    let mut depth = 0;
    let mut cuts = Vec::new();
    let mut bytes = pattern.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, depth) {
            (b'\\', _) => _ = bytes.next(),
            (b'{', 0) => (depth, cuts) = (1, vec![at]),
            (b'{', _) => depth += 1,
            (b',', 1) => cuts.push(at),
            (b'}', 1) => {
                cuts.push(at);
                let (before, after) = (&pattern[..cuts[0]], &pattern[at + 1..]);
                let choices = cuts.windows(2).map(|cut| &pattern[cut[0] + 1..cut[1]]);
                return Some(choices.map(|choice| [before, choice, after].concat()).collect());
            }
            (b'}', 2..) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// On a mismatch only the latest `*` needs to take one more character, which keeps the time quadratic.
fn matches<'a>(mut pattern: &'a [char], mut name: &'a [char]) -> bool {
    let mut retry = None;
    loop {
        if let ['*', rest @ ..] = pattern {
            (pattern, retry) = (rest, Some((rest, name)));
        } else if let Some(rest) = name.first().and_then(|next| match_one(pattern, *next)) {
            (pattern, name) = (rest, &name[1..]);
        } else if name.is_empty() {
            return pattern.is_empty();
        } else if let Some((after_star, [_, later @ ..])) = retry {
            (pattern, name, retry) = (after_star, later, Some((after_star, later)));
        } else {
            return false;
        }
    }
}

/// The rest of the pattern, if its first item matches `character`.
fn match_one(pattern: &[char], character: char) -> Option<&[char]> {
    match pattern {
        [] => None,
        ['?', rest @ ..] => Some(rest),
        ['[', rest @ ..] if rest.contains(&']') => {
            let (set, rest) = rest.split_at(rest.iter().position(|c| *c == ']')?);
            let negated = matches!(set, ['^' | '!', ..]);
            (in_set(&set[usize::from(negated)..], character) != negated).then_some(&rest[1..])
        }
        ['\\', literal, rest @ ..] | [literal, rest @ ..] => (*literal == character).then_some(rest),
    }
}

fn in_set(set: &[char], character: char) -> bool {
    match set {
        [] => false,
        [low, '-', high, rest @ ..] => (*low..=*high).contains(&character) || in_set(rest, character),
        [one, rest @ ..] => *one == character || in_set(rest, character),
    }
}
