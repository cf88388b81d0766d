//! Patterns that are one class, or a run of it, such as `[^a-z]` and `\s+`.
//!
//! Most cleaning of text is done with these, and matches them many times in each short value. A table of bytes finds
//! a match sooner than an automaton can start.

use std::ops::Range;

use regex_syntax::hir::{Class, HirKind, Repetition};

pub(super) struct ClassRun {
    members: [bool; 256],
    repeats: bool,
}

impl ClassRun {
    /// `None` for any other pattern, and for a class that has some characters beyond ASCII but not all of them.
    pub fn of(pattern: &str) -> Option<ClassRun> {
        let parsed = regex_syntax::parse(pattern).ok()?;
        let (class, repeats) = match parsed.kind() {
            HirKind::Repetition(Repetition { min: 1, max: None, greedy: true, sub }) => (sub.kind(), true),
            single => (single, false),
        };
        let HirKind::Class(Class::Unicode(class)) = class else { return None };
        let last = class.ranges().last()?;
        let has_all_others = last.start() <= '\u{80}' && last.end() == char::MAX;
        let has = |byte: usize| {
            class.iter().any(|range| (range.start()..=range.end()).contains(&char::from(byte as u8)))
        };
        (has_all_others || class.is_ascii()).then(|| ClassRun { members: std::array::from_fn(has), repeats })
    }

    /// The first match that starts at `from` or later.
    #[inline]
    pub fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let is_member = |byte: &u8| self.members[usize::from(*byte)];
        let start = from + text.as_bytes()[from..].iter().position(is_member)?;
        let length = match self.repeats {
            true => text.as_bytes()[start..].iter().take_while(|byte| is_member(byte)).count(),
            false => text[start..].chars().next()?.len_utf8(),
        };
        Some(start..start + length)
    }
}

#[cfg(test)]
mod tests {
    use regex_automata::{Input, meta::Regex};

    use super::ClassRun;

    #[test]
    fn it_finds_what_the_automaton_does() {
        let text = "é12 x😀😀-7";
        for pattern in ["[0-9]+", "[^a-z]", "[^0-9]+", "[ x-]"] {
            let table = ClassRun::of(pattern).unwrap();
            let automaton = Regex::new(pattern).unwrap();
            for from in (0..=text.len()).filter(|at| text.is_char_boundary(*at)) {
                let expected = automaton.search(&Input::new(text).range(from..)).map(|found| found.range());
                assert_eq!(table.find(text, from), expected, "{pattern} from {from}");
            }
        }
        assert!(
            ["[0-9]*", "[0-9]+?", "([0-9])", "[aé]", "[^é]"]
                .iter()
                .all(|other| ClassRun::of(other).is_none())
        );
    }
}
