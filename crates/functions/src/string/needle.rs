//! Searching for one argument of a call in another.

use catalyst_expressions::Binding;
use memchr::memmem::{self, Finder};

/// The argument that is searched for. If it is a constant, the search is prepared once.
pub(super) struct Needle(Option<Finder<'static>>);

impl Needle {
    pub fn of_argument(call: &Binding, index: usize) -> Needle {
        Needle(call.constant(index).and_then(|part| Some(Finder::new(part.as_str()?).into_owned())))
    }

    /// The byte where `part`, which is this row's value of the argument, first starts in `text`.
    #[inline]
    pub fn find(&self, text: &[u8], part: &[u8]) -> Option<usize> {
        match &self.0 {
            Some(finder) => finder.find(text),
            None => memmem::find(text, part),
        }
    }

    /// Each byte where `part` starts, from the left. After one, the search moves on by `step` bytes: 1 lets
    /// occurrences overlap, and the length of `part` does not. An empty `part` occurs nowhere.
    #[inline]
    pub fn occurrences(&self, text: &str, part: &str, step: usize) -> impl Iterator<Item = usize> {
        let mut from = if part.is_empty() { usize::MAX } else { 0 };
        std::iter::from_fn(move || {
            let at = from + self.find(text.as_bytes().get(from..)?, part.as_bytes())?;
            from = at + step;
            Some(at)
        })
    }
}

/// Each byte where `part` starts, from the right, overlapping or not. An empty `part` occurs nowhere.
pub(super) fn occurrences_backwards(text: &[u8], part: &str) -> impl Iterator<Item = usize> {
    let last_before = move |end: usize| memmem::rfind(&text[..end], part.as_bytes());
    let last = last_before(text.len()).filter(|_| !part.is_empty());
    std::iter::successors(last, move |at| last_before(at + part.len() - 1))
}
