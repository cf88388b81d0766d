//! Part of a string, by position.

use std::ops::Range;

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Body, ComparisonOp, Expr, Function, lit};
use catalyst_types::DataType;

use super::characters::{self, split_after};
use super::output::cutting;
use super::strings_unless_all_binary;
use crate::NEGATIVE;
use crate::coerce::{as_int, as_string};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SUBSTRING, &SUBSTRING.synonym("substr"), &LEFT, &RIGHT];

/// `substring(text, position, length)`.
static SUBSTRING: Function = Function::new(
    "substring",
    &[STRING_OR_BINARY, INT, INT],
    same_as_first,
    Body::Scalar(|call| match call.output {
        DataType::String => cutting::<(Text, i32, i32)>(|(text, position, length), out| {
            out.push(substring(text, position, length));
            Ok(())
        }),
        _ => call.text_kernel::<(Bytes, i32, i32), _>(|(bytes, position, length), out| {
            out.extend(&bytes[span(bytes.len(), position, length)])
        }),
    }),
)
.optional_after(2, &[|| lit(i32::MAX)])
.doc(
    "Part of a string. Positions count from 1, or from the end if negative.",
    "substring('teapot', -3, 2)",
    "po",
);

/// Which of `len` items a position and a length cover. Position 0 means 1.
pub(super) fn span(len: usize, position: i32, length: i32) -> Range<usize> {
    let (len, position) = (len as i64, i64::from(position));
    let start = if position < 0 { len + position } else { (position - 1).max(0) };
    let end = (start + i64::from(length)).clamp(0, len);
    start.clamp(0, end) as usize..end as usize
}

/// Only a position from the end needs all the characters counted.
#[inline]
pub(super) fn substring(text: &str, position: i32, length: i32) -> &str {
    let range = span(if position < 0 { characters::count(text) } else { text.len() }, position, length);
    split_after(split_after(text, range.start).1, range.len()).0
}

static LEFT: Function = Function::new(
    "left",
    &[STRING_OR_BINARY, INT],
    decided_later,
    Body::Replaced(|args, dialect| SUBSTRING.call(vec![args[0].clone(), lit(1), args[1].clone()], dialect)),
)
.coerced_by(|args, dialect| {
    [strings_unless_all_binary(&args[..1], dialect).remove(0), as_int(&args[1], dialect)].into()
})
.doc("The first characters of a string.", "left('teapot', 3)", "tea");

static RIGHT: Function = Function::new(
    "right",
    &[STRING, INT],
    decided_later,
    Body::Replaced(|args, dialect| {
        let (text, length) = (&args[0], &args[1]);
        let from_end = NEGATIVE.call(vec![length.clone()], dialect);
        let tail = SUBSTRING.call(vec![text.clone(), from_end, lit(i32::MAX)], dialect);
        let unless_empty = length.compare(ComparisonOp::LessOrEqual, &lit(0)).then_else(&lit(""), &tail);
        text.test_null().then_else(&Expr::null(DataType::String), &unless_empty)
    }),
)
.coerced_by(|args, dialect| vec![as_string(&args[0], dialect), as_int(&args[1], dialect)])
.doc("The last characters of a string.", "right('teapot', 3)", "pot");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_from_either_end() {
        let cases = [(2, 2, "é😀"), (0, 2, "aé"), (-2, 9, "😀b"), (-6, 3, "a"), (5, 1, ""), (2, -1, "")];
        for (position, length, expected) in cases {
            assert_eq!(substring("aé😀b", position, length), expected);
        }
    }
}
