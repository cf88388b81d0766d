//! Java's regular expressions, run by Rust's engines.
//!
//! The syntaxes look alike, but some things that both accept mean different things. In Java, `\d` and `(?i)`
//! cover only ASCII, `.` stops at five kinds of line end, and `$` also matches before a last line end. So a
//! pattern is [translated](translate) to what Java means by it. Where that cannot be done, the answer is
//! `NOT_IMPLEMENTED` and never another match.
//!
//! Finite automata run in linear time, but cannot look around or refer back. So the backtracking engine runs
//! only the patterns that do, and the rare texts on which Java's `$`, `^` or `\b` differs from the automaton's.

mod anchor;
mod class;
mod class_run;
mod escape;
mod translate;

use std::ops::Range;
use std::sync::OnceLock;

use catalyst_types::{Error, Result, bail};
use class_run::ClassRun;
use memchr::memmem::Finder;
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Input, meta};
use smallvec::{SmallVec, smallvec};
use thread_local::ThreadLocal;
use translate::{Translation, refusal};

/// How often one search may go back and try another way. It stops a pattern that would take years.
const MOST_BACKTRACKS: usize = 100_000_000;

/// A compiled pattern.
pub(crate) struct JavaRegex {
    pattern: String,
    translation: Translation,
    fast: Option<Engine>,
    exact: OnceLock<Result<Engine>>,
}

enum Engine {
    /// For a pattern that is plain text.
    Literal(Box<Finder<'static>>),
    Class(Box<ClassRun>),
    Automaton(Box<Automaton>),
    Backtracking(Box<fancy_regex::Regex>),
}

/// A search needs scratch space, which only the first thread to use a regex gets without a lock. So each has a copy.
struct Automaton {
    shared: meta::Regex,
    own: ThreadLocal<meta::Regex>,
}

impl Automaton {
    fn own(&self) -> &meta::Regex {
        self.own.get_or(|| self.shared.clone())
    }
}

impl JavaRegex {
    pub fn new(pattern: &str) -> Result<JavaRegex> {
        let translation = Translation::of(pattern)?;
        let fast = match (&translation.plain_text, &translation.fast) {
            (Some(text), _) if !text.is_empty() => {
                Some(Engine::Literal(Box::new(Finder::new(text).into_owned())))
            }
            (_, Some(fast)) if let Some(class) = ClassRun::of(fast) => Some(Engine::Class(Box::new(class))),
            (_, Some(fast)) => {
                let compiled =
                    meta::Regex::new(fast).map_err(|_| refusal("this size or this class", pattern));
                Some(Engine::Automaton(Box::new(Automaton { shared: compiled?, own: ThreadLocal::new() })))
            }
            _ => None,
        };
        Ok(JavaRegex { pattern: pattern.into(), translation, fast, exact: OnceLock::new() })
    }

    /// The engine that matches in `text` just where Java's would.
    #[inline]
    fn engine(&self, text: &str) -> Result<&Engine> {
        if self.translation.folds_unicode && text.contains(translate::ODDLY_FOLDED) {
            return Err(refusal("(?iu) on a text that holds İ, ı, ſ or the kelvin sign", &self.pattern));
        }
        match &self.fast {
            Some(fast) if !self.translation.disputes.iter().any(|is_disputed| is_disputed(text)) => Ok(fast),
            _ => self.exact.get_or_init(|| self.backtracking()).as_ref().map_err(Clone::clone),
        }
    }

    fn backtracking(&self) -> Result<Engine> {
        let mut builder = fancy_regex::RegexBuilder::new(&self.translation.exact);
        builder.backtrack_limit(MOST_BACKTRACKS).backref_fold(Some(|letter| letter.to_ascii_lowercase()));
        let compiled = builder.build().map_err(|error| refusal(&format!("\"{error}\""), &self.pattern))?;
        Ok(Engine::Backtracking(Box::new(compiled)))
    }

    fn too_much_work(&self) -> Error {
        refusal("this much backtracking", &self.pattern)
    }

    /// Whether it matches anywhere in `text`.
    #[inline]
    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self.engine(text)? {
            Engine::Literal(finder) => Ok(finder.find(text.as_bytes()).is_some()),
            Engine::Class(class) => Ok(class.find(text, 0).is_some()),
            Engine::Automaton(regex) => Ok(regex.own().is_match(text)),
            Engine::Backtracking(regex) => regex.is_match(text).map_err(|_| self.too_much_work()),
        }
    }

    /// The number of the last group. The whole match is group 0.
    pub fn last_group(&self) -> usize {
        self.translation.group_names.len()
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.translation.group_named(name)
    }

    /// Starts a search that finds the groups up to `last_wanted`. The fewer they are, the faster it is.
    #[inline(always)]
    pub fn search<'t>(&self, text: &'t str, last_wanted: usize) -> Result<Search<'_, 't>> {
        if self.translation.loops_over_nothing {
            return Err(refusal(translate::EMPTY_LOOP, &self.pattern));
        }
        let slots = smallvec![None; 2 * (last_wanted.min(self.last_group()) + 1)];
        Ok(Search { regex: self, engine: self.engine(text)?, text, from: 0, slots })
    }

    /// A group of the first match, or `None` if there is no match.
    pub fn group<'t>(&self, text: &'t str, index: i32) -> Result<Option<&'t str>> {
        let mut search = self.search(text, index as usize)?;
        search.next_match()?.map(|_| search.checked_group(index)).transpose()
    }

    /// Visits the pieces between matches: at most `limit` of them, if that is positive. An empty match at the
    /// start cuts nothing off. Nor does one at the end, if the pattern itself is empty.
    pub fn split<'t>(
        &self,
        text: &'t str,
        limit: i32,
        mut visit: impl FnMut(&'t str) -> Result<()>,
    ) -> Result<()> {
        let mut start = 0;
        let mut cuts_left = if limit > 0 { limit as usize - 1 } else { usize::MAX };
        if let Some(Engine::Literal(finder)) = &self.fast
            && let &[separator] = finder.needle()
        {
            // Pieces are mostly short, and a plain loop reaches their end sooner than any search can start.
            while cuts_left > 0
                && let Some(length) = text.as_bytes()[start..].iter().position(|byte| *byte == separator)
            {
                visit(&text[start..start + length])?;
                (start, cuts_left) = (start + length + 1, cuts_left - 1);
            }
            return visit(&text[start..]);
        }
        let mut search = self.search(text, 0)?;
        while cuts_left > 0
            && let Some(cut) = search.next_match()?
        {
            if cut.end > 0 && !(self.pattern.is_empty() && cut.end == text.len()) {
                visit(&text[start..cut.start])?;
                (start, cuts_left) = (cut.end, cuts_left - 1);
            }
        }
        visit(&text[start..])
    }
}

/// A walk through the matches in one text.
pub(crate) struct Search<'r, 't> {
    regex: &'r JavaRegex,
    engine: &'r Engine,
    text: &'t str,
    from: usize,
    /// The start and the end of each wanted group of the latest match.
    slots: SmallVec<[Option<NonMaxUsize>; 4]>,
}

impl<'t> Search<'_, 't> {
    /// The bytes of the next match. Unlike Rust's iterators, Java counts an empty match right after another.
    #[inline]
    pub fn next_match(&mut self) -> Result<Option<Range<usize>>> {
        let Some(rest) = self.text.get(self.from..) else { return Ok(None) };
        match self.engine {
            Engine::Literal(finder) => {
                let start = finder.find(rest.as_bytes()).map(|at| self.from + at);
                self.set(0, start.map(|start| start..start + finder.needle().len()));
            }
            Engine::Class(class) => self.set(0, class.find(self.text, self.from)),
            Engine::Automaton(regex) => {
                self.slots.fill(None);
                if regex
                    .own()
                    .search_slots(&Input::new(self.text).range(self.from..), &mut self.slots)
                    .is_none()
                {
                    return Ok(None);
                }
            }
            Engine::Backtracking(regex) => {
                let found =
                    regex.captures_from_pos(self.text, self.from).map_err(|_| self.regex.too_much_work())?;
                for index in 0..self.slots.len() / 2 {
                    self.set(index, found.as_ref().and_then(|groups| Some(groups.get(index)?.range())));
                }
            }
        }
        let Some(found) = self.range(0) else { return Ok(None) };
        self.from = found.end;
        if found.is_empty() {
            self.from += self.text[found.end..].chars().next().map_or(1, char::len_utf8);
        }
        Ok(Some(found))
    }

    fn set(&mut self, group: usize, bytes: Option<Range<usize>>) {
        self.slots[2 * group] = bytes.as_ref().and_then(|bytes| NonMaxUsize::new(bytes.start));
        self.slots[2 * group + 1] = bytes.and_then(|bytes| NonMaxUsize::new(bytes.end));
    }

    fn range(&self, group: usize) -> Option<Range<usize>> {
        Some(self.slots[2 * group]?.get()..self.slots[2 * group + 1]?.get())
    }

    /// A wanted group of the latest match. It is empty if it took no part in it.
    pub fn group(&self, index: usize) -> &'t str {
        self.range(index).and_then(|bytes| self.text.get(bytes)).unwrap_or_default()
    }

    /// As [`group`](Self::group), for an index that the user gave.
    pub fn checked_group(&self, index: i32) -> Result<&'t str> {
        let last = self.regex.last_group();
        match usize::try_from(index) {
            Ok(index) if index <= last => Ok(self.group(index)),
            _ => {
                bail!("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "The groups are 0 to {last}, not {index}.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_match<'a>(pattern: &str, text: &'a str) -> Result<Option<&'a str>, &'static str> {
        JavaRegex::new(pattern).and_then(|regex| regex.group(text, 0)).map_err(|error| error.condition())
    }

    #[test]
    fn constructs_mean_what_they_do_in_java() {
        for (pattern, text, expected) in [
            (r"\d+", "٣42", "42"),
            (r"(?U)\d+", "٣42", "٣42"),
            (r"\w+", "été", "t"),
            (r".+", "a\rb", "a"),
            (r"(?s:.).", "\r\ra", "\ra"),
            (r"\w$", "ab\r\n", "b"),
            (r"\w$", "a\nb\n", "b"),
            (r"(?m)^\w$", "ab\rc\u{85}", "c"),
            (r"[[:a]]+", "b:a", ":a"),
            (r"[\w-.]+", " a-b.c ", "a-b.c"),
            (r"[a-z&&[^b]]+", "bcd", "cd"),
            (r"\<\Q*$\E\>", "<*$>", "<*$>"),
            (r"(?i)T[d-f]Aé", "teaÉ tEaé", "tEaé"),
            (r"(?iu)é", "É", "É"),
            ("(?x) a # one\n b", "ab", "ab"),
            (r"\p{Upper}\p{Ll}\u0021\041", "Éé!!Aé!!", "Aé!!"),
            (r"\bb\w", "a‿bc", "bc"),
        ] {
            assert_eq!(first_match(pattern, text), Ok(Some(expected)), "{pattern}");
        }
    }

    #[test]
    fn only_a_pattern_that_needs_to_backtracks() {
        for (pattern, text, expected) in [
            ("a*+a|b", "aab", "b"),
            (r"(?<=\$)\d+(?!\d|%)", "1 $20% $30", "30"),
            (r"(?i)(?<word>\w+) \k<word>", "a Tea tea", "Tea tea"),
            (r"(a)\11", "aa1", "aa1"),
            (r"(\w)\1+", "teeea", "eee"),
        ] {
            assert_eq!(first_match(pattern, text), Ok(Some(expected)), "{pattern}");
            assert!(JavaRegex::new(pattern).unwrap().fast.is_none());
        }
        assert!(JavaRegex::new(r"^\bt(ea)*?$").unwrap().fast.is_some());
    }

    #[test]
    fn the_rest_is_refused() {
        for pattern in [r"\Ga", r"\p{InGreek}", "(a*)*", &"(".repeat(10_000)] {
            assert_eq!(first_match(pattern, "a"), Err("NOT_IMPLEMENTED"), "{pattern}");
        }
        for pattern in
            ["(", ")", "[a", "[b-a]", "a{x}", "a{2,1}", r"\y", "*", "a**", r"\x4", "(?<1>a)", r"\k<a>"]
        {
            assert_eq!(first_match(pattern, ""), Err("INVALID_PARAMETER_VALUE.PATTERN"), "{pattern}");
        }
    }
}
