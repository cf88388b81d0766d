//! SQL whose parts are marked, so that it can be shrunk with no parser.
//!
//! A part is written `«kind:text»`, and can be replaced by any part of the same kind inside it. One whose kind starts
//! with `?` can be left out, together with all others of that kind.

use std::fmt::Display;
use std::ops::Range;

use super::tables;

/// The kind of a whole query.
pub const QUERY: &str = "query";
/// The kind of what follows `FROM`. Any table can replace it.
pub const INPUT: &str = "input";

pub fn part(kind: impl Display, text: impl Display) -> String {
    format!("«{kind}:{text}»")
}

pub fn optional(tag: impl Display, text: impl Display) -> String {
    part(format_args!("?{tag}"), text)
}

/// The SQL without its marks.
pub fn plain(marked: &str) -> String {
    let pieces = marked.split('«').enumerate();
    let texts = pieces.map(|(index, piece)| if index == 0 { piece } else { kind_and_rest(piece).1 });
    String::from_iter(texts).replace('»', "")
}

/// Makes `marked` smaller, a part at a time, for as long as `still_fails`.
pub fn shrink<E>(
    mut marked: String,
    mut still_fails: impl FnMut(&str) -> Result<bool, E>,
) -> Result<String, E> {
    // What could not be changed before seldom can be after a later change, so a pass goes on from where it is.
    let (mut next, mut has_changed) = (0, false);
    'parts: loop {
        let parts = parts(&marked);
        if next >= parts.len() {
            if !std::mem::take(&mut has_changed) {
                return Ok(marked);
            }
            next = 0;
            continue;
        }
        for candidate in simpler(&marked, &parts, next) {
            if still_fails(&candidate)? {
                (marked, has_changed) = (candidate, true);
                continue 'parts;
            }
        }
        next += 1;
    }
}

struct Part<'a> {
    kind: &'a str,
    /// With its marks.
    range: Range<usize>,
}

fn kind_and_rest(text: &str) -> (&str, &str) {
    text.split_once(':').expect("a mark has a kind")
}

/// In the order that they start.
fn parts(marked: &str) -> Vec<Part<'_>> {
    let (mut parts, mut open) = (Vec::<Part>::new(), Vec::new());
    for (start, mark) in marked.match_indices(['«', '»']) {
        let end = start + mark.len();
        if mark == "«" {
            open.push(parts.len());
            parts.push(Part { kind: kind_and_rest(&marked[end..]).0, range: start..end });
        } else {
            parts[open.pop().expect("marks are balanced")].range.end = end;
        }
    }
    parts
}

/// The ways to simplify one part, with the shortest first.
fn simpler(marked: &str, parts: &[Part], index: usize) -> Vec<String> {
    let Part { kind, range } = &parts[index];
    if kind.starts_with('?') {
        let alike = parts.iter().rev().filter(|other| other.kind == *kind);
        return vec![alike.fold(marked.into(), |text, part| without(&text, &part.range))];
    }
    let inside = parts[index + 1..].iter().filter(|other| other.range.end < range.end && other.kind == *kind);
    let mut texts = Vec::from_iter(inside.map(|inner| &marked[inner.range.clone()]));
    if *kind == INPUT {
        texts.extend(tables::NAMES);
    }
    texts.sort_by_key(|text| text.len());
    texts.dedup();
    texts.iter().map(|text| [&marked[..range.start], text, &marked[range.end..]].concat()).collect()
}

/// An item of a list takes a comma with it.
fn without(text: &str, range: &Range<usize>) -> String {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_clause = kind_and_rest(&text[range.clone()]).1.starts_with(' ');
    match after.strip_prefix(", ") {
        _ if is_clause => [before, after].concat(),
        Some(after) => [before, after].concat(),
        None => [before.strip_suffix(", ").unwrap_or(before), after].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_keeps_only_what_the_failure_needs() {
        let marked = "SELECT «?1:a», «?2:«Int:abs(«Int:(«Int:b» + «Int:c»)»)»», «?3:d» \
                      FROM «input:(SELECT * FROM u)»«?4: WHERE z» ORDER BY «?1:a», «?2:2»";
        let shrunk = shrink(marked.into(), |candidate| Ok::<_, ()>(plain(candidate).contains('c')));
        assert_eq!(plain(&shrunk.unwrap()), "SELECT c FROM t ORDER BY 2");
    }
}
