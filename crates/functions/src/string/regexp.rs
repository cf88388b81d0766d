//! Searching with regular expressions, which are written as in Java.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Body, Expr, Form, Function, lit};
use catalyst_types::{DataType, Dialect, Result};

use super::characters::position_of;
use super::output::{cutting, splitting};
use super::{JavaRegex, as_strings};
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::{Family, built_in};

pub(super) const FUNCTIONS: Family = &[
    &RLIKE,
    &RLIKE.synonym("regexp"),
    &RLIKE.synonym("regexp_like"),
    &REGEXP_EXTRACT,
    &REGEXP_EXTRACT_ALL,
    &REGEXP_COUNT,
    &REGEXP_SUBSTR,
    &REGEXP_INSTR,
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
            pattern.with(written, |regex| regex.is_match(text))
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
        cutting::<(Text, Text, i32)>(move |(text, written, group), out| {
            pattern.with(written, |regex| regex.group(text, group)).map(|found| out.push(found.unwrap_or("")))
        })
    }),
)
.optional_after(2, &[|| lit(1)])
.doc("A group of the first match, or an empty string.", "regexp_extract('room 101b', '([0-9]+)(.)', 2)", "b");

static REGEXP_EXTRACT_ALL: Function = Function::new(
    "regexp_extract_all",
    &[STRING, STRING, INT],
    |_| Ok(DataType::array(DataType::String, true)),
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, JavaRegex::new);
        splitting::<(Text, Text, i32)>(call, move |(text, written, group), out| {
            pattern.with(written, |regex| {
                let mut search = regex.search(text, group as usize)?;
                while search.next_match()?.is_some() {
                    out.push(search.checked_group(group)?)?;
                }
                Ok(())
            })
        })
    }),
)
.optional_after(2, &[|| lit(1)])
.doc("A group of each match.", "regexp_extract_all('2 kg, 30 g', '([0-9]+) k?g')", r#"["2","30"]"#);

static REGEXP_COUNT: Function = of_whole_matches("regexp_count", |args, dialect| {
    let matches = REGEXP_EXTRACT_ALL.call([args, &[lit(0)]].concat(), dialect);
    // Only in ANSI mode is the size of NULL always NULL.
    built_in("size").call(vec![matches], Dialect { ansi: true, ..dialect })
})
.doc("How often a regular expression matches.", "regexp_count('2 kg, 30 g', '[0-9]+')", "2");

static REGEXP_SUBSTR: Function = of_whole_matches("regexp_substr", |args, dialect| {
    built_in("nullif").call(vec![REGEXP_EXTRACT.call([args, &[lit(0)]].concat(), dialect), lit("")], dialect)
})
.doc(
    "The first match, or NULL if there is none or it is empty.",
    "regexp_substr('room 101b', '[0-9]+')",
    "101",
);

const fn of_whole_matches(name: &'static str, replace: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[STRING, STRING], decided_later, Body::Replaced(replace)).coerced_by(as_strings)
}

/// As in Spark, the index of a group is accepted and changes nothing.
static REGEXP_INSTR: Function = Function::new(
    "regexp_instr",
    &[STRING, STRING, INT],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, JavaRegex::new);
        call.kernel::<(Text, Text), Result<_>>(move |(text, written)| {
            let found = pattern.with(written, |regex| regex.search(text, 0)?.next_match())?;
            Ok(found.map_or(0, |found| position_of(text, found.start)))
        })
    }),
)
.optional_after(2, &[|| lit(0)])
.doc(
    "Where the first match starts, from 1, or 0 if there is none.",
    "regexp_instr('room 101', '[0-9]')",
    "6",
);

static SPLIT: Function = Function::new(
    "split",
    &[STRING, STRING, INT],
    |_| Ok(DataType::array(DataType::String, false)),
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, JavaRegex::new);
        splitting::<(Text, Text, i32)>(call, move |(text, written, limit), out| {
            pattern.with(written, |regex| regex.split(text, limit, |piece| out.push(piece)))
        })
    }),
)
.optional_after(2, &[|| lit(-1)])
.doc(
    "The pieces between matches. A positive limit caps their number.",
    "split('a, b,c', ', ?')",
    r#"["a","b","c"]"#,
);

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn an_empty_match_counts_right_after_another() {
        assert_eq!(answer!(regexp_extract_all("ab", "a*", 0)), "[a, , ]");
        assert_eq!(answer!(split("ab", "b*")), "[a, , ]");
        assert_eq!(answer!(split("é😀b", "", 2)), "[é, 😀b]");
        assert_eq!(answer!(split("aBcD", "(?=[A-Z])")), "[a, Bc, D]");
    }

    #[test]
    fn a_missing_group_matters_only_once_something_matches() {
        assert_eq!(answer!(regexp_extract("a", "b", 5)), "");
        assert_eq!(answer!(regexp_extract("b", "b", -1)), "INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX");
    }
}
