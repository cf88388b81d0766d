//! Where one string occurs in another. Positions start at 1, and 0 means nowhere.

use catalyst_expressions::kernel::{Arguments, Text};
use catalyst_expressions::{Binding, Body, Function, Input, Nulls, lit};
use catalyst_types::{DataType, Result, Value, bail};

use super::characters::{self, position_of, split_after};
use super::needle::{Needle, occurrences_backwards};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&INSTR, &LOCATE, &LOCATE.synonym("position"), &FIND_IN_SET];

const INSTR_INPUTS: &[Input] = &[STRING, STRING, INT, INT];

static INSTR: Function = Function::new(
    "instr",
    INSTR_INPUTS,
    decided_later,
    Body::Syntax(|mut args, dialect| {
        if args.len() == 3 {
            args.push(lit(1));
        }
        OCCURRENCE.call(args, dialect)
    }),
)
.optional_after(2, &[])
.doc(
    "Where a string occurs in another, or 0. A start, negative to search backwards, and an occurrence may follow.",
    "instr('a teapot of tea', 'tea', 1, 2)",
    "13",
);

static OCCURRENCE: Function = Function::new(
    "instr",
    INSTR_INPUTS,
    |_| Ok(DataType::Int),
    Body::Scalar(|call| {
        let needle = Needle::of_argument(call, 1);
        match call.args.len() {
            2 => call.kernel::<(Text, Text), _>(move |(text, part)| {
                needle.find(text.as_bytes(), part.as_bytes()).map_or(0, |at| position_of(text, at))
            }),
            _ => call.kernel::<(Text, Text, i32, i32), Result<_>>(move |(text, part, start, occurrence)| {
                if occurrence < 1 {
                    bail!(
                        "INVALID_PARAMETER_VALUE.OCCURRENCE",
                        "Occurrences count from 1, not {occurrence}."
                    );
                }
                Ok(position(&needle, text, part, start, occurrence as usize - 1))
            }),
        }
    }),
);

/// Passes over `skipped` occurrences, which may overlap. An empty `part` is at 1, wherever the search starts.
fn position(needle: &Needle, text: &str, part: &str, start: i32, skipped: usize) -> i32 {
    let found = match start {
        _ if part.is_empty() => Some(0),
        0 => None,
        1.. => {
            let (before, rest) = split_after(text, start as usize - 1);
            needle.occurrences(rest, part, 1).nth(skipped).map(|at| before.len() + at)
        }
        ..0 => characters::count(text).checked_sub(start.unsigned_abs() as usize).and_then(|latest| {
            let end = split_after(text, latest).0.len() + part.len();
            occurrences_backwards(&text.as_bytes()[..end.min(text.len())], part).nth(skipped)
        }),
    };
    found.map_or(0, |at| position_of(text, at))
}

static LOCATE: Function =
    Function::new("locate", &[STRING, STRING, INT], |_| Ok(DataType::Int), Body::Scalar(bind_locate))
        .optional_after(2, &[|| lit(1)])
        .with_nulls(Nulls::Handle(|args, _| args[0].is_nullable() || args[1].is_nullable()))
        .doc(
            "Where the first string occurs in the second, from a position on.",
            "locate('a', 'banana', 3)",
            "4",
        );

/// A NULL start gives 0, whatever the strings are.
fn bind_locate(call: &Binding) -> Bound {
    let needle = Needle::of_argument(call, 0);
    let locate = move |(part, text, start): (&str, &str, i32)| match start {
        ..1 => 0,
        _ => position(&needle, text, part, start, 0),
    };
    if !call.args[2].is_nullable() {
        return call.kernel::<(Text, Text, i32), _>(locate);
    }
    call.row_kernel(move |args| match args {
        [_, _, Value::Null] => Ok(0.into()),
        _ if args.iter().any(Value::is_null) => Ok(Value::Null),
        _ => Ok(locate(<(Text, Text, i32)>::from_row(args)).into()),
    })
}

static FIND_IN_SET: Function = Function::new(
    "find_in_set",
    &[STRING, STRING],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| {
        call.kernel::<(Text, Text), _>(|(wanted, list)| {
            list.split(',').position(|item| item == wanted).map_or(0, |index| index as i32 + 1)
        })
    }),
)
.doc("Which item of a list with commas a string is, or 0.", "find_in_set('tea', 'milk,tea,teapot')", "2");

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn occurrences_may_overlap_in_either_direction() {
        let cases =
            [(1, 2, "2"), (-1, 1, "3"), (-1, 2, "2"), (-3, 1, "2"), (-5, 1, "0"), (0, 1, "0"), (4, 1, "0")];
        for (start, occurrence, expected) in cases {
            assert_eq!(answer!(instr("éééé", "éé", start, occurrence)), expected);
        }
        assert_eq!(answer!(instr("a", "a", 1, 0)), "INVALID_PARAMETER_VALUE.OCCURRENCE");
        assert_eq!([answer!(locate("", "abc", 10)), answer!(locate("", "abc", 0))], ["1", "0"]);
    }
}
