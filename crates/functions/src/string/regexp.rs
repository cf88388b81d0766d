//! Functions of regular expressions, which are written as in Java.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Form, Function, lit};
use catalyst_types::{DataType, Error, Result, Value, bail};
use regex::{Captures, Regex};

use super::check_length;
use super::java_regex::JavaRegex;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &RLIKE,
    &RLIKE.synonym("regexp"),
    &RLIKE.synonym("regexp_like"),
    &REGEXP_EXTRACT,
    &REGEXP_REPLACE,
    &SPLIT,
];

/// `text RLIKE pattern`.
pub static RLIKE: Function = Function::new(
    "rlike",
    &[STRING, STRING],
    |_| Ok(DataType::Boolean),
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, JavaRegex::new);
        call.kernel::<(Text, Text), _>(move |(text, written)| {
            pattern.with(written, |regex| Ok(regex.for_text(text)?.is_match(text)))
        })
    }),
)
.shown_as(|call| if call.form == Form::Plan { named("RLIKE", call) } else { in_capitals(call) })
.doc("Whether a regular expression matches anywhere in a string.", "rlike('room 101', '[0-9]+$')", "true");

static REGEXP_EXTRACT: Function = Function::new(
    "regexp_extract",
    &[STRING, STRING, INT],
    same_as_first,
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, JavaRegex::new);
        call.text_kernel::<(Text, Text, i32), _>(move |(text, written, group), out| {
            pattern.with(written, |regex| extract(regex.for_text(text)?, text, group, out))
        })
    }),
)
.optional_after(2, &[|| lit(1)])
.doc("A group of the first match, or an empty string.", "regexp_extract('room 101b', '([0-9]+)(.)', 2)", "b");

fn extract(regex: &Regex, text: &str, group: i32, out: &mut Vec<u8>) -> Result<()> {
    let Some(groups) = regex.captures(text) else { return Ok(()) };
    let Some(group) = usize::try_from(group).ok().filter(|group| *group < groups.len()) else {
        bail!(
            "INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
            "The groups are 0 to {}, not {group}.",
            groups.len() - 1
        );
    };
    write_group(groups.get(group), out);
    Ok(())
}

fn write_group(group: Option<regex::Match>, out: &mut Vec<u8>) {
    out.extend(group.map_or("", |group| group.as_str()).as_bytes());
}

/// Each match in turn. Unlike `Regex::find_iter`, Java counts an empty match right after another match.
fn matches<'a>(regex: &'a Regex, text: &'a str) -> impl Iterator<Item = regex::Match<'a>> {
    std::iter::successors(regex.find(text), move |last| {
        let step = if last.is_empty() { text[last.end()..].chars().next()?.len_utf8() } else { 0 };
        regex.find_at(text, last.end() + step)
    })
}

static REGEXP_REPLACE: Function = Function::new(
    "regexp_replace",
    &[STRING, STRING, STRING, INT],
    replaced_type,
    Body::Scalar(bind_replace),
)
.optional_after(3, &[|| lit(1)])
.doc(
    "Replaces each match, from a position on. In the replacement, `$1` is the first group.",
    "regexp_replace('9/8/2024', '(.+)/(.+)/', '$2.$1.')",
    "8.9.2024",
);

fn replaced_type(args: &[Expr]) -> Result<DataType> {
    if let Value::Int(position @ ..=0) = constant("position", &args[3])? {
        bail!("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "The position must be at least 1, not {position}.");
    }
    Ok(DataType::String)
}

fn bind_replace(call: &Binding) -> Bound {
    let pattern = Pattern::new(call, JavaRegex::new);
    call.text_kernel::<(Text, Text, Text, i32), _>(move |(whole, written, replacement, position), out| {
        pattern.with(written, |regex| {
            let start = whole
                .char_indices()
                .nth(position as usize - 1)
                .map(|(at, _)| at)
                .or((position == 1).then_some(0));
            let (skipped, text) = whole.split_at(start.unwrap_or(whole.len()));
            out.extend(skipped.as_bytes());
            let (regex, mut copied) = (regex.for_text(text)?, 0);
            for found in matches(regex, text).take_while(|_| start.is_some()) {
                out.extend(&text.as_bytes()[std::mem::replace(&mut copied, found.end())..found.start()]);
                // Finding the groups takes a second, slower search.
                let groups =
                    replacement.contains('$').then(|| regex.captures_at(text, found.start())).flatten();
                expand(replacement, regex, groups.as_ref(), out).ok_or_else(|| {
                    Error::new(
                        "INVALID_REGEXP_REPLACE",
                        format!("'{replacement}' is no replacement for '{written}'."),
                    )
                })?;
                check_length(out.len())?;
            }
            out.extend(&text.as_bytes()[copied..]);
            Ok(())
        })
    })
}

/// Appends a replacement, in which `$1` and `${name}` are groups and `\` escapes. `None` if it is malformed.
fn expand(replacement: &str, regex: &Regex, groups: Option<&Captures>, out: &mut Vec<u8>) -> Option<()> {
    let mut bytes = replacement.bytes().peekable();
    let digit = |byte: u8| char::from(byte).to_digit(10).map(|digit| digit as usize);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => out.push(bytes.next()?),
            b'$' if bytes.next_if_eq(&b'{').is_some() => {
                let name: Vec<u8> = std::iter::from_fn(|| bytes.next_if(|byte| *byte != b'}')).collect();
                let group = regex
                    .capture_names()
                    .position(|known| known.is_some_and(|known| known.as_bytes() == name));
                write_group(groups?.get(bytes.next().and(group)?), out);
            }
            b'$' => {
                // A further digit belongs to the number only if there is such a group.
                let exists = |group: &usize| *group < regex.captures_len();
                let mut group = digit(bytes.next()?).filter(exists)?;
                while let Some(longer) =
                    bytes.peek().and_then(|next| Some(group * 10 + digit(*next)?)).filter(exists)
                {
                    (group, _) = (longer, bytes.next());
                }
                write_group(groups?.get(group), out);
            }
            _ => out.push(byte),
        }
    }
    Some(())
}

static SPLIT: Function = Function::new(
    "split",
    &[STRING, STRING, INT],
    |_| Ok(DataType::array(DataType::String, false)),
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, JavaRegex::new);
        call.kernel::<(Text, Text, i32), _>(move |(text, written, limit)| {
            pattern.with(written, |regex| Ok(split(regex.for_text(text)?, text, limit, written.is_empty())))
        })
    }),
)
.optional_after(2, &[|| lit(-1)])
.doc(
    "The pieces between matches. A positive limit caps their number.",
    "split('a, b,c', ', ?')",
    r#"["a","b","c"]"#,
);

/// An empty match at the start cuts nothing off. Nor does one at the end, if the pattern itself is empty.
fn split(regex: &Regex, text: &str, limit: i32, is_empty_pattern: bool) -> Value {
    let cuts =
        matches(regex, text).filter(|cut| cut.end() > 0 && !(is_empty_pattern && cut.end() == text.len()));
    let (mut pieces, mut start) = (Vec::new(), 0);
    for cut in cuts.take(if limit > 0 { limit as usize - 1 } else { usize::MAX }) {
        pieces.push(text[std::mem::replace(&mut start, cut.end())..cut.start()].into());
    }
    pieces.push(text[start..].into());
    Value::Array(pieces.into())
}
