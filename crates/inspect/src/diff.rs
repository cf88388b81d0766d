//! The lines that differ between two plans.

use std::hash::Hash;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::Operator;

const RED: &str = "\x1b[31m";
const GREEN: &str = "\x1b[32m";
pub(crate) const BOLD: &str = "\x1b[1m";
pub(crate) const FAINT: &str = "\x1b[2m";

/// What became of a line, with its position in the old plan if it was removed, and in the new one if not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edit {
    Kept(usize),
    Removed(usize),
    Added(usize),
}

impl Edit {
    pub fn is_change(&self) -> bool {
        !matches!(self, Edit::Kept(_))
    }
}

/// Compares two lists of lines by a key for each.
pub(crate) fn edits<Key: Ord + Hash>(old: &[Key], new: &[Key]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, old, new) {
        match operation.as_tag_tuple() {
            (DiffTag::Equal, _, new) => edits.extend(new.map(Edit::Kept)),
            (_, old, new) => edits.extend(old.map(Edit::Removed).chain(new.map(Edit::Added))),
        }
    }
    edits
}

/// One new operator indents all that is below it, so margins are compared only if nothing else differs.
pub(crate) fn plan_edits(before: &[Operator], after: &[Operator]) -> Vec<Edit> {
    let compare = |key: fn(&Operator) -> [&str; 2]| {
        edits(&before.iter().map(key).collect::<Vec<_>>(), &after.iter().map(key).collect::<Vec<_>>())
    };
    let by_text = compare(|operator| ["", &operator.text]);
    if by_text.iter().any(Edit::is_change) {
        by_text
    } else {
        compare(|operator| [&operator.margin, &operator.text])
    }
}

/// The changed lines after a `-` or a `+`, each with the line on either side of it.
pub(crate) fn unified(
    edits: &[Edit],
    old: &[impl AsRef<str>],
    new: &[impl AsRef<str>],
    colour: bool,
) -> String {
    let (mut text, mut is_skipping) = (String::new(), false);
    for (at, edit) in edits.iter().enumerate() {
        let is_shown = edits[at.saturating_sub(1)..edits.len().min(at + 2)].iter().any(Edit::is_change);
        let (sign, line, style) = match *edit {
            Edit::Removed(line) => ('-', old[line].as_ref(), RED),
            Edit::Added(line) => ('+', new[line].as_ref(), GREEN),
            Edit::Kept(line) if is_shown => (' ', new[line].as_ref(), FAINT),
            Edit::Kept(_) if is_skipping => continue,
            Edit::Kept(_) => (' ', "...", FAINT),
        };
        is_skipping = !is_shown;
        text += &styled(&format!("{sign} {line}"), style, colour);
        text.push('\n');
    }
    text
}

/// `text` in a terminal's style.
pub(crate) fn styled(text: &str, style: &str, colour: bool) -> String {
    if colour { format!("{style}{text}\x1b[0m") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_neighbours_of_a_change_are_shown() {
        let old = ["a", "b", "c", "d", "e", "f", "g"];
        let new = ["a", "b", "c", "x", "e", "f", "g"];
        assert_eq!(unified(&edits(&old, &new), &old, &new, false), "  ...\n  c\n- d\n+ x\n  e\n  ...\n");
    }
}
