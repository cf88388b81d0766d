//! Replacing the matches of a regular expression.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Body, Expr, Function, lit};
use catalyst_types::limits::{MOST_BYTES, check_length};
use catalyst_types::{DataType, Error, Result, Value, bail};

use super::JavaRegex;
use super::characters::split_after;
use super::java_regex::Search;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&REGEXP_REPLACE];

static REGEXP_REPLACE: Function = Function::new(
    "regexp_replace",
    &[STRING, STRING, STRING, INT],
    replaced_type,
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, JavaRegex::new);
        call.text_kernel::<(Text, Text, Text, i32), _>(move |(whole, written, replacement, position), out| {
            let (skipped, text) = split_after(whole, position as usize - 1);
            out.extend_from_slice(skipped.as_bytes());
            pattern.with(written, |regex| match text.is_empty() && position > 1 {
                true => Ok(()),
                false => replace(regex, text, replacement, out),
            })
        })
    }),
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

fn replace(regex: &JavaRegex, text: &str, replacement: &str, out: &mut Vec<u8>) -> Result<()> {
    let uses_groups = replacement.bytes().any(|byte| byte == b'$');
    let mut search = regex.search(text, if uses_groups { regex.last_group() } else { 0 })?;
    let mut copied = 0;
    while let Some(found) = search.next_match()? {
        out.extend_from_slice(&text.as_bytes()[std::mem::replace(&mut copied, found.end)..found.start]);
        expand(replacement, regex, &search, out).ok_or_else(|| {
            let message =
                format!("The replacement '{replacement}' names no group after a `$`, or ends with `\\`.");
            Error::new("INVALID_REGEXP_REPLACE", message)
        })?;
        check_length(out.len())?;
    }
    out.extend_from_slice(&text.as_bytes()[copied..]);
    Ok(())
}

/// Appends a replacement, in which `$1` and `${name}` are groups and `\` escapes. `None` if it is malformed.
/// It stops early once `out` is too long.
fn expand(replacement: &str, regex: &JavaRegex, found: &Search, out: &mut Vec<u8>) -> Option<()> {
    let mut rest = replacement.as_bytes();
    while let Some(byte) = rest.split_off_first().filter(|_| out.len() <= MOST_BYTES) {
        match byte {
            b'\\' => out.push(*rest.split_off_first()?),
            b'$' => out.extend_from_slice(found.group(read_group(&mut rest, regex)?).as_bytes()),
            _ => out.push(*byte),
        }
    }
    Some(())
}

/// What follows a `$`. A further digit belongs to the number only if there is such a group.
fn read_group(rest: &mut &[u8], regex: &JavaRegex) -> Option<usize> {
    if let Some(braced) = rest.strip_prefix(b"{") {
        let end = memchr::memchr(b'}', braced)?;
        *rest = &braced[end + 1..];
        return regex.group_named(str::from_utf8(&braced[..end]).ok()?);
    }
    let mut group = None;
    while let Some(digit @ b'0'..=b'9') = rest.first()
        && let longer = group.unwrap_or(0) * 10 + usize::from(digit - b'0')
        && longer <= regex.last_group()
    {
        (group, *rest) = (Some(longer), &rest[1..]);
    }
    group
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn a_replacement_names_groups_by_number_or_by_name() {
        assert_eq!(answer!(regexp_replace("tea", "(?<first>t)(x)?", r"$11\$${first}$2")), "t1$tea");
        assert_eq!(answer!(regexp_replace("éaa", "^a", "-", 2)), "é-a");
        assert_eq!(answer!(regexp_replace("tea", "t", "$1")), "INVALID_REGEXP_REPLACE");
    }
}
