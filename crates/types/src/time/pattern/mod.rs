//! Datetime patterns, such as `dd/MM/yyyy HH:mm`. Functions like `date_format` and options like `dateFormat`
//! take them.
//!
//! They are Java's, less the letters that Spark forbids. A pattern is compiled once, here, into a list of items.
//! `write.rs` and `read.rs` then walk that list for each value.

mod read;
mod stencil;
mod write;

use stencil::Stencil;

use crate::{Error, Result};

/// Deeper sections than this are refused, which bounds the recursion over them.
const MOST_NESTED_SECTIONS: usize = 32;

/// A pattern, ready to write and read any number of times.
#[derive(Clone, Debug)]
pub struct DatetimePattern {
    items: Vec<Item>,
    stencil: Option<Stencil>,
}

#[derive(Clone, Debug)]
enum Item {
    Literal(String),
    Number(Number),
    /// A field as a word, in its long form or its short one.
    Name {
        field: Field,
        is_long: bool,
    },
    /// So many digits after the seconds' point.
    Fraction(usize),
    Offset(OffsetStyle),
    /// `Europe/Paris`.
    ZoneId,
    /// `CET`, or `Central European Standard Time`.
    ZoneName {
        is_long: bool,
    },
    /// `[...]`, which a text may leave out.
    Optional(Vec<Item>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Field {
    Era,
    Year,
    /// Counted backwards before Christ. `y` means this in a pattern that has an era.
    YearOfEra,
    Quarter,
    Month,
    Day,
    DayOfYear,
    DayOfWeek,
    /// From 1 to 7, in weeks that start on the first of the month.
    AlignedDay,
    HalfDay,
    /// The hour among `hours`, 12 or 24. On a clock's face, hour zero is called by that number.
    Hour {
        hours: u8,
        is_clock_face: bool,
    },
    Minute,
    Second,
}

#[derive(Clone, Copy, Debug)]
struct Number {
    field: Field,
    /// The fewest digits.
    width: usize,
    /// Whether it never has more digits than that.
    is_fixed: bool,
    /// How many digits it must leave for the numbers that touch it, as `y` leaves four in `yMMdd`.
    reserved: usize,
}

impl Number {
    fn is_year(self) -> bool {
        matches!(self.field, Field::Year | Field::YearOfEra)
    }

    /// Whether it needs a `+` when it outgrows its width.
    fn marks_excess(self) -> bool {
        self.width >= 4
    }
}

/// One of the spellings of an offset from UTC.
#[derive(Clone, Copy, Debug)]
struct OffsetStyle {
    /// `GMT`, or nothing.
    prefix: &'static str,
    /// What stands for no offset, if that is not written as a number.
    zero: Option<&'static str>,
    separator: &'static str,
    hour_digits: usize,
    /// Of hours, minutes and seconds, how many are always there, and how many can be.
    least_parts: usize,
    most_parts: usize,
}

impl OffsetStyle {
    /// The style of so many `x`: `+01`, `+0130`, `+01:30`, `+013015` or `+01:30:15`.
    fn numeric(letters: usize) -> OffsetStyle {
        OffsetStyle {
            prefix: "",
            zero: None,
            separator: if matches!(letters, 3 | 5) { ":" } else { "" },
            hour_digits: 2,
            least_parts: letters.min(2),
            most_parts: if letters < 4 { 2 } else { 3 },
        }
    }

    /// The style of so many `X`.
    fn iso(letters: usize) -> OffsetStyle {
        OffsetStyle { zero: Some("Z"), ..OffsetStyle::numeric(letters) }
    }

    /// `GMT+1`, or `GMT+01:00` in its long form.
    fn localized(is_long: bool) -> OffsetStyle {
        let size = 1 + usize::from(is_long);
        OffsetStyle {
            prefix: "GMT",
            zero: Some(""),
            hour_digits: size,
            least_parts: size,
            ..Self::numeric(5)
        }
    }
}

/// A run of one character, and whether it is quoted.
#[derive(Clone, Copy)]
struct Run {
    character: char,
    count: usize,
    is_quoted: bool,
}

impl DatetimePattern {
    /// Compiles a pattern for writing.
    pub fn new(pattern: &str) -> Result<DatetimePattern> {
        compile(pattern, "ABnNp")
    }

    /// Compiles a pattern for reading, in which days of the week and quarters have no place.
    pub fn for_parsing(pattern: &str) -> Result<DatetimePattern> {
        compile(pattern, "ABnNpEFqQ")
    }
}

fn compile(pattern: &str, forbidden: &str) -> Result<DatetimePattern> {
    let runs = runs(pattern)?;
    let has_era = runs.iter().any(|run| run.character == 'G' && !run.is_quoted);
    let (mut items, mut outer) = (Vec::new(), Vec::new());
    let close = |items: &mut Vec<Item>, around| {
        let section = reserving(std::mem::replace(items, around));
        items.push(Item::Optional(section));
    };
    for &Run { character, count, is_quoted } in &runs {
        let refuse = |condition| refusal(pattern, &runs, &character.to_string().repeat(count), condition);
        match character {
            _ if is_quoted || !(character.is_ascii_alphabetic() || "[]{}#".contains(character)) => {
                let text = std::iter::repeat_n(character, count);
                match items.last_mut() {
                    Some(Item::Literal(earlier)) => earlier.extend(text),
                    _ => items.push(Item::Literal(text.collect())),
                }
            }
            '[' if outer.len() + count > MOST_NESTED_SECTIONS => {
                return Err(Error::not_implemented("datetime patterns with sections nested this deeply"));
            }
            '[' => (0..count).for_each(|_| outer.push(std::mem::take(&mut items))),
            ']' if count <= outer.len() => {
                outer.drain(outer.len() - count..).rev().for_each(|around| close(&mut items, around))
            }
            'g' | 'v' => return Err(Error::not_implemented(format!("'{character}' in a datetime pattern"))),
            'e' | 'c' => {
                return Err(refuse("INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN"));
            }
            _ if forbidden.contains(character) => {
                return Err(refuse("INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER"));
            }
            'q' | 'Q' if count > 4 => return Err(refuse("INVALID_DATETIME_PATTERN.LENGTH")),
            _ => items.push(
                item(character, count, has_era)
                    .ok_or_else(|| refuse("INVALID_DATETIME_PATTERN.WITH_SUGGESTION"))?,
            ),
        }
    }
    outer.into_iter().rev().for_each(|around| close(&mut items, around));
    let items = reserving(items);
    Ok(DatetimePattern { stencil: Stencil::of(&items), items })
}

fn runs(pattern: &str) -> Result<Vec<Run>> {
    let (mut runs, mut is_quoted) = (Vec::new(), false);
    for run in pattern.chars().collect::<Vec<_>>().chunk_by(|a, b| a == b) {
        let (character, count) = (run[0], run.len());
        if character != '\'' {
            runs.push(Run { character, count, is_quoted });
            continue;
        }
        // Two quotes in a row stand for one. Of four that stand alone, the outer two are the quoting.
        let are_enclosed = !is_quoted && count > 2 && count % 2 == 0;
        is_quoted ^= count % 2 == 1;
        runs.push(Run { character, count: count / 2 - usize::from(are_enclosed), is_quoted: true });
    }
    if is_quoted {
        let message = format!("A quote is left open in the datetime pattern {pattern}.");
        return Err(Error::new("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", message));
    }
    Ok(runs)
}

/// What `count` of `letter` mean, if anything.
fn item(letter: char, count: usize, has_era: bool) -> Option<Item> {
    let number = |field, is_fixed| Item::Number(Number { field, width: count, is_fixed, reserved: 0 });
    let name = |field| Item::Name { field, is_long: count == 4 };
    let hour = |hours, is_clock_face| number(Field::Hour { hours, is_clock_face }, count == 2);
    Some(match (letter, count) {
        ('G', ..=4) => name(Field::Era),
        ('y', ..=6) => number(if has_era { Field::YearOfEra } else { Field::Year }, count == 2),
        ('Q' | 'q', ..=2) => number(Field::Quarter, count == 2),
        ('Q' | 'q', ..=4) => name(Field::Quarter),
        ('M' | 'L', ..=2) => number(Field::Month, count == 2),
        ('M' | 'L', ..=4) => name(Field::Month),
        ('d', ..=2) => number(Field::Day, count == 2),
        ('D', ..=3) => number(Field::DayOfYear, count == 3),
        ('E', ..=4) => name(Field::DayOfWeek),
        ('F', 1) => number(Field::AlignedDay, false),
        ('a', 1) => name(Field::HalfDay),
        ('H' | 'k', ..=2) => hour(24, letter == 'k'),
        ('K' | 'h', ..=2) => hour(12, letter == 'h'),
        ('m', ..=2) => number(Field::Minute, count == 2),
        ('s', ..=2) => number(Field::Second, count == 2),
        ('S', ..=9) => Item::Fraction(count),
        ('V', 2) => Item::ZoneId,
        ('z', ..=4) => Item::ZoneName { is_long: count == 4 },
        ('O', 1 | 4) | ('Z', 4) => Item::Offset(OffsetStyle::localized(count == 4)),
        ('X', ..=5) | ('Z', 5) => Item::Offset(OffsetStyle::iso(count)),
        ('x', ..=5) => Item::Offset(OffsetStyle::numeric(count)),
        ('Z', ..=3) => Item::Offset(OffsetStyle::numeric(2)),
        _ => return None,
    })
}

/// Has each number leave room for the fixed ones that follow it, unless another of varying width comes next.
fn reserving(mut items: Vec<Item>) -> Vec<Item> {
    let mut following = Some(0);
    for item in items.iter_mut().rev() {
        following = match item {
            Item::Number(Number { is_fixed: true, width, .. }) | Item::Fraction(width @ 1) => {
                following.map(|digits| digits + *width)
            }
            Item::Number(number) => {
                number.reserved = following.unwrap_or(0);
                None
            }
            _ => Some(0),
        };
    }
    items
}

/// Spark has a condition of its own for a pattern that it took before version 3.
fn refusal(pattern: &str, runs: &[Run], part: &str, condition: &'static str) -> Error {
    let was_valid =
        runs.iter().filter(|run| run.character.is_ascii_alphabetic() && !run.is_quoted).all(|run| {
            "GyMLdkHmsSEDFwWahKzZYu".contains(run.character) || (run.character == 'X' && run.count <= 3)
        });
    Error::new(
        if was_valid {
            "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION"
        } else {
            condition
        },
        format!("'{part}' cannot be used in the datetime pattern {pattern}. If it is plain text, quote it."),
    )
}

impl Field {
    /// The value that this field's names start at, and the names.
    fn names(self, is_long: bool) -> (i32, impl Iterator<Item = &'static str>) {
        let (first, names): (_, &[&str]) = match self {
            Field::Era if is_long => (0, &["Before Christ", "Anno Domini"]),
            Field::Era => (0, &["BC", "AD"]),
            Field::Quarter if is_long => (1, &["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"]),
            Field::Quarter => (1, &["Q1", "Q2", "Q3", "Q4"]),
            Field::Month => (1, &super::MONTH_NAMES),
            Field::DayOfWeek => (0, &super::DAY_NAMES),
            _ => (0, &["AM", "PM"]),
        };
        (first, names.iter().map(move |name| name.get(..3).filter(|_| !is_long).unwrap_or(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_pattern_is_refused_under_sparks_condition() {
        let condition = |pattern: &str| DatetimePattern::for_parsing(pattern).unwrap_err().condition();
        for pattern in ["MMMMM", "yyyyyyy", "ddd", "YYYY", "y ]", "E"] {
            assert!(condition(pattern).ends_with("DATETIME_PATTERN_RECOGNITION"), "{pattern}");
        }
        for pattern in ["V", "OO", "T", "'open", "A", "Q"] {
            assert!(condition(pattern).starts_with("INVALID_DATETIME_PATTERN"), "{pattern}");
        }
        assert_eq!(condition(&"[".repeat(100_000)), "NOT_IMPLEMENTED");
    }
}
