//! What a plan's text takes from its surroundings: ids, the clock, random seeds, the user and paths.
//!
//! Ids come from one counter for the whole process, so the same query prints other numbers each time that it is
//! planned. Each of these facts is therefore asked for here, and planning and printing can run inside a [`Scope`]
//! that gives repeatable answers. An id is renumbered as the node that holds it is printed. No text is searched, so
//! a literal such as `'Brand#12'` is never touched.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// Midnight UTC on 1 January 2000, in microseconds.
const FROZEN_INSTANT: i64 = 946_684_800_000_000;

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
}

/// Repeatable answers for the work of one thread. The default only counts ids from 1, in the order that they are shown.
#[derive(Default)]
pub struct Scope {
    numbers: HashMap<u64, u64>,
    is_frozen: bool,
    seeds: i64,
    roots: Vec<(PathBuf, &'static str)>,
}

impl Scope {
    /// Also stops the clock, counts seeds from 1, and shows a path under one of `roots` by that root's label.
    pub fn frozen(roots: Vec<(PathBuf, &'static str)>) -> Scope {
        Scope { is_frozen: true, roots, ..Scope::default() }
    }

    /// Does `work` inside this scope.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        /// Puts the outer scope back, even after a panic.
        struct Restore(Option<Scope>);
        impl Drop for Restore {
            fn drop(&mut self) {
                SCOPE.set(self.0.take());
            }
        }
        let _outer = Restore(SCOPE.replace(Some(self)));
        work()
    }
}

fn if_frozen<T>(answer: impl FnOnce(&mut Scope) -> T) -> Option<T> {
    SCOPE.with_borrow_mut(|scope| scope.as_mut().filter(|scope| scope.is_frozen).map(answer))
}

/// The number that an id is shown with.
pub fn shown_id(id: u64) -> u64 {
    SCOPE.with_borrow_mut(|scope| {
        let Some(Scope { numbers, .. }) = scope else { return id };
        let next = numbers.len() as u64 + 1;
        *numbers.entry(id).or_insert(next)
    })
}

/// The text that an absolute path is shown as.
pub fn shown_path(path: &str) -> String {
    let labelled = |(root, label): &(PathBuf, &str)| {
        Some(Path::new(label).join(Path::new(path).strip_prefix(root).ok()?).to_string_lossy().into_owned())
    };
    if_frozen(|scope| scope.roots.iter().find_map(labelled)).flatten().unwrap_or_else(|| path.into())
}

/// The present instant, in microseconds.
pub fn now() -> i64 {
    let read =
        || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_micros() as i64);
    if_frozen(|_| FROZEN_INSTANT).unwrap_or_else(read)
}

/// A seed for a random function that was written without one.
pub fn fresh_seed() -> i64 {
    let counted = |scope: &mut Scope| {
        scope.seeds += 1;
        scope.seeds
    };
    if_frozen(counted).unwrap_or_else(|| RandomState::new().hash_one(()) as i64)
}

/// The name of whoever runs the query, which `real` finds out.
pub fn user(real: impl FnOnce() -> Option<String>) -> Option<String> {
    if_frozen(|_| "user".into()).or_else(real)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scope_answers_repeatably_until_it_ends() {
        Scope::frozen(vec![("/home/ann".into(), ".")]).run(|| {
            assert_eq!([70, 9, 70].map(shown_id), [1, 2, 1]);
            assert_eq!((now(), fresh_seed(), fresh_seed()), (FROZEN_INSTANT, 1, 2));
            assert_eq!(["/home/ann/data", "/home/anna"].map(shown_path), ["./data", "/home/anna"]);
        });
        assert_eq!(shown_id(70), 70);
        assert!(Scope::default().run(now) > FROZEN_INSTANT);
    }
}
