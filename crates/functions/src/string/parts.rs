//! Part of a string, by the delimiters in it.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Body, Function, Input, Nulls};
use catalyst_types::{Result, bail};

use super::needle::{Needle, occurrences_backwards};
use super::output::cutting;
use crate::describe::*;
use crate::method::standing_for;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SPLIT_PART, &SUBSTRING_INDEX];

const INPUTS: &[Input] = &[STRING, STRING, INT];

/// The body that gives what `$cut` finds in a text, by a delimiter and a count.
macro_rules! by_delimiter {
    ($cut:expr) => {
        Body::Scalar(|call| {
            let needle = Needle::of_argument(call, 1);
            cutting::<(Text, Text, i32)>(move |(text, delimiter, count), out| {
                $cut(&needle, text, delimiter, count).map(|part| out.push(part))
            })
        })
    };
}

/// Optimized plans show an array of all the parts, as Spark's do, but none is built.
static SPLIT_PART: Function = standing_for!(
    "split_part",
    Function::new("split_part", INPUTS, same_as_first, by_delimiter!(split_part))
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(|call| {
            format!(
                "element_at(stringsplitsql({}), {}, Some(), false)",
                call.args[..2].join(", "),
                call.args[2]
            )
        })
)
.doc(
    "One of the parts between delimiters, counting from the end if negative.",
    "split_part('usr/local/bin', '/', -2)",
    "local",
);

fn split_part<'a>(needle: &Needle, text: &'a str, delimiter: &str, number: i32) -> Result<&'a str> {
    let ends = || needle.occurrences(text, delimiter, delimiter.len()).chain([text.len()]);
    let index = match number {
        0 => bail!("INVALID_INDEX_OF_ZERO", "Parts count from 1, or from -1 backwards, but not from 0."),
        1.. => Some(number as usize - 1),
        ..0 => ends().count().checked_sub(number.unsigned_abs() as usize),
    };
    let mut start = 0;
    let mut parts = ends().map(|end| std::mem::replace(&mut start, end + delimiter.len())..end);
    Ok(index.and_then(|index| parts.nth(index)).map_or("", |part| &text[part]))
}

static SUBSTRING_INDEX: Function =
    Function::new("substring_index", INPUTS, same_as_first, by_delimiter!(up_to)).doc(
        "What comes before so many delimiters, or after so many from the end if the count is negative.",
        "substring_index('usr/local/bin', '/', 2)",
        "usr/local",
    );

fn up_to<'a>(needle: &Needle, text: &'a str, delimiter: &str, count: i32) -> Result<&'a str> {
    let skipped = count.unsigned_abs().saturating_sub(1) as usize;
    let part = match count {
        _ if count == 0 || delimiter.is_empty() => Some(""),
        1.. => needle.occurrences(text, delimiter, 1).nth(skipped).map(|at| &text[..at]),
        _ => occurrences_backwards(text.as_bytes(), delimiter)
            .nth(skipped)
            .map(|at| &text[at + delimiter.len()..]),
    };
    Ok(part.unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn parts_are_cut_from_the_left_even_when_counted_from_the_right() {
        assert_eq!(answer!(split_part("aaa", "aa", -1)), "a");
        assert_eq!(answer!(split_part("abc", "", -1)), "abc");
        assert_eq!(answer!(split_part("a,b", ",", -3)), "");
        assert_eq!(answer!(split_part("a,b", ",", 0)), "INVALID_INDEX_OF_ZERO");
    }

    #[test]
    fn counted_delimiters_may_overlap() {
        assert_eq!(answer!(substring_index("aaaa", "aa", 2)), "a");
        assert_eq!(answer!(substring_index("aaaa", "aa", -2)), "a");
        assert_eq!(answer!(substring_index("a.b", ".", i32::MIN)), "a.b");
    }
}
