//! The paths of `get_json_object`, such as `$.cups[*].size`.
//!
//! A path without `[*]` leads to one value, and a string is then given without its quotes. With `[*]` the
//! matches are gathered into an array, under rules that Spark took over from Hive:
//!
//! | path | on | gives | because |
//! |---|---|---|---|
//! | `$[*].a` | `[{"a":1},{"a":2}]` | `[1,2]` | |
//! | `$[*].a` | `[{"a":"x"},{}]` | `"x"` | the first `[*]` leaves a lone match bare |
//! | `$[0][*]` | `[[1]]` | `[1]` | one that follows an index, or another `[*]`, does not |
//! | `$[*][*]` | `[[1,[2]],3]` | `[1,2,3]` | two in a row flatten what they find |

use catalyst_records::json::{Kind, Node};
use catalyst_tree::with_stack;

/// A parsed path.
pub(super) struct JsonPath(Vec<Step>);

#[derive(PartialEq)]
enum Step {
    Key(String),
    Index(usize),
    /// `[*]`.
    Each,
}

/// What the steps so far mean for how a match is written.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// It is the whole result.
    Alone,
    /// It keeps its quotes and brackets.
    Listed,
    /// If it is an array, its items are written instead.
    Flattened,
}

impl JsonPath {
    /// `None` if the path is malformed, or has a step that never matches, as `.*` is in Spark.
    pub fn parse(path: &str) -> Option<JsonPath> {
        let (mut rest, mut steps) = (path.strip_prefix('$')?, Vec::new());
        while !rest.trim_ascii().is_empty() {
            let (step, after) = if let Some(quoted) = rest.trim_ascii_start().strip_prefix("['") {
                let (name, after) = quoted.split_once('\'')?;
                (key(name).filter(|_| name != "*")?, after.strip_prefix(']')?)
            } else if let Some(dotted) = rest.strip_prefix('.') {
                let (name, after) = dotted.split_at(dotted.find(['.', '[']).unwrap_or(dotted.len()));
                (key(name).filter(|_| !name.starts_with('*'))?, after)
            } else {
                match rest.strip_prefix('[')?.split_once(']')? {
                    ("*", after) => (Step::Each, after),
                    (digits, _) if digits.contains('+') => return None,
                    (digits, after) => (Step::Index(digits.trim_ascii_start().parse().ok()?), after),
                }
            };
            steps.push(step);
            rest = after;
        }
        Some(JsonPath(steps))
    }

    /// Writes what the path leads to into `out`, which is empty. `None` if that is nothing.
    #[inline]
    pub fn select(&self, root: Node, out: &mut Vec<u8>) -> Option<()> {
        follow(root, &self.0, Place::Alone, out).then_some(())
    }
}

fn key(name: &str) -> Option<Step> {
    let name = name.trim_ascii_start();
    (!name.is_empty()).then(|| Step::Key(name.into()))
}

/// Appends the matches of `steps` below `node`, and says whether there were any.
fn follow(node: Node, steps: &[Step], place: Place, out: &mut Vec<u8>) -> bool {
    let follow = |node, steps, place, out: &mut _| with_stack(|| follow(node, steps, place, out));
    let count_matches =
        |steps, place, out: &mut _| node.children().filter(|item| follow(*item, steps, place, out)).count();
    match (node.kind(), steps) {
        (Kind::Array, []) if place == Place::Flattened => count_matches(steps, place, out) > 0,
        (_, []) => {
            separate(out);
            if place == Place::Alone {
                node.write_unquoted(out)
            } else {
                node.write_compact(out)
            }
            true
        }
        // Of a key that occurs twice, the first that leads anywhere counts.
        (Kind::Object, [Step::Key(wanted), rest @ ..]) => {
            node.values_of(wanted).any(|value| value.kind() != Kind::Null && follow(value, rest, place, out))
        }
        (Kind::Array, [Step::Index(index), rest @ ..]) => {
            let place = if rest.first() == Some(&Step::Each) { Place::Listed } else { place };
            node.children().nth(*index).is_some_and(|item| follow(item, rest, place, out))
        }
        (Kind::Array, [Step::Each, rest @ ..]) => {
            let (rest, inner, keeps_brackets) = match (rest, place) {
                ([Step::Each, rest @ ..], _) => (rest, Place::Flattened, true),
                (_, Place::Alone) => (rest, Place::Listed, false),
                _ => (rest, place, place == Place::Listed),
            };
            let before = out.len();
            separate(out);
            let bracket = out.len();
            out.push(b'[');
            let matches = count_matches(rest, inner, out);
            match (matches, keeps_brackets) {
                (0, false) => out.truncate(before),
                (1, false) => _ = out.remove(bracket),
                _ => out.push(b']'),
            }
            matches > 0
        }
        _ => false,
    }
}

/// Adds a comma, unless the next value is the first of its array or of the result.
fn separate(out: &mut Vec<u8>) {
    if out.last().is_some_and(|last| *last != b'[') {
        out.push(b',');
    }
}
