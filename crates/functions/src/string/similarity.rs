//! How alike two strings are, in spelling or in sound.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Body, Form, Function, Nulls};
use catalyst_types::DataType;
use smallvec::{SmallVec, smallvec};

use crate::describe::*;
use crate::method::{method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&LEVENSHTEIN, &JARO_WINKLER, &SOUNDEX];

/// One item for each character of a string. Names and words fit without an allocation.
type PerCharacter<T> = SmallVec<[T; 64]>;

static LEVENSHTEIN: Function = Function::new(
    "levenshtein",
    &[STRING, STRING, INT],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| match call.args.len() {
        2 => call.kernel::<(Text, Text), _>(|(a, b)| edits(a, b, i32::MAX).unwrap_or(-1)),
        _ => call.kernel::<(Text, Text, i32), _>(|(a, b, most)| edits(a, b, most).unwrap_or(-1)),
    }),
)
.optional_after(2, &[])
.shown_as(|call| match (call.form, &call.args[..]) {
    (Form::Plan, [a, b, most]) => format!("levenshtein({a}, {b}, Some({most}))"),
    _ => with_settings("None", call),
})
.doc(
    "The fewest edits of one character that turn one string into another, or -1 if that is over a limit.",
    "levenshtein('teapot', 'depot')",
    "2",
);

/// Fills in the table of distances between prefixes, a row at a time. Prefixes whose lengths differ by more
/// than `most` are too far apart anyway, so only a band along the diagonal is computed.
fn edits(a: &str, b: &str, most: i32) -> Option<i32> {
    let (a, b): (PerCharacter<_>, PerCharacter<_>) = (a.chars().collect(), b.chars().collect());
    let most = usize::try_from(most).ok().filter(|most| a.len().abs_diff(b.len()) <= *most)?;
    let mut row: PerCharacter<usize> = (0..=b.len()).collect();
    for (index, of_a) in a.iter().enumerate() {
        let (first, end) = (index.saturating_sub(most), b.len().min(index + most + 1));
        let mut diagonal = std::mem::replace(&mut row[first], index + 1);
        let mut left = index + 1;
        for (cell, of_b) in row[first + 1..=end].iter_mut().zip(&b[first..]) {
            left = (diagonal + usize::from(of_a != of_b)).min(left.min(*cell) + 1);
            diagonal = std::mem::replace(cell, left);
        }
    }
    (row[b.len()] <= most).then_some(row[b.len()] as i32)
}

static JARO_WINKLER: Function = standing_for!(
    "jaro_winkler_similarity",
    method(
        "ExpressionImplUtils.jaroWinklerSimilarity",
        &[STRING, STRING],
        |_| Ok(DataType::Double),
        |call| {
            call.kernel::<(Text, Text), _>(|(a, b)| {
                let jaro = if a == b { 1.0 } else { jaro(a, b) };
                let prefix =
                    a.encode_utf16().zip(b.encode_utf16()).take(4).take_while(|(a, b)| a == b).count();
                jaro + prefix as f64 * 0.1 * (1.0 - jaro)
            })
        }
    )
    .with_nulls(Nulls::PropagateOrProduce)
)
.doc(
    "How alike two strings are, from 0 to 1, favouring a shared start.",
    "round(jaro_winkler_similarity('tea', 'ten'), 2)",
    "0.82",
);

/// Pairs each character of `a` with an equal one of `b` that is near its position, and then weighs how many
/// found a partner, and how many of those are in order. As in Java, an emoji counts as two characters.
fn jaro(a: &str, b: &str) -> f64 {
    let (a, b): (PerCharacter<_>, PerCharacter<_>) = (a.encode_utf16().collect(), b.encode_utf16().collect());
    let reach = (a.len().max(b.len()) / 2).saturating_sub(1);
    let (mut is_taken, mut paired): (PerCharacter<_>, PerCharacter<_>) =
        (smallvec![false; b.len()], smallvec![]);
    for (index, of_a) in a.iter().enumerate() {
        let mut near = index.saturating_sub(reach)..b.len().min(index + reach + 1);
        if let Some(partner) = near.find(|at| b[*at] == *of_a && !is_taken[*at]) {
            is_taken[partner] = true;
            paired.push(*of_a);
        }
    }
    if paired.is_empty() {
        return 0.0;
    }
    let partners = b.iter().zip(is_taken).filter_map(|(of_b, is_taken)| is_taken.then_some(of_b));
    let pairs = paired.len() as f64;
    let swapped = partners.zip(&paired).filter(|(a, b)| a != b).count() as f64;
    (pairs / a.len() as f64 + pairs / b.len() as f64 + (pairs - swapped / 2.0) / pairs) / 3.0
}

static SOUNDEX: Function = Function::new(
    "soundex",
    &[STRING],
    same_as_first,
    Body::Scalar(|call| call.text_kernel::<Text, _>(soundex)),
)
.doc("A letter and three digits, which English names that sound alike share.", "soundex('Smyth')", "S530");

/// Neighbouring consonants of one group count once, even with an H or a W between them.
fn soundex(text: &str, out: &mut Vec<u8>) {
    const GROUPS: [&[u8]; 6] = [b"BFPV", b"CGJKQSXZ", b"DT", b"L", b"MN", b"R"];
    let group = |letter: u8| GROUPS.iter().position(|group| group.contains(&letter));
    let mut capitals = text.bytes().map(|byte| byte.to_ascii_uppercase());
    let Some(first) = capitals.next().filter(u8::is_ascii_uppercase) else {
        return out.extend_from_slice(text.as_bytes());
    };
    let mut last = group(first);
    let groups = capitals.filter(|letter| !b"HW".contains(letter)).map(group);
    let changes = groups.filter(|next| std::mem::replace(&mut last, *next) != *next).flatten();
    out.push(first);
    out.extend(changes.map(|group| b'1' + group as u8).chain([b'0'; 3]).take(3));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::string::testing::answer;

    #[test]
    fn a_limit_changes_no_distance_within_it() {
        let words = ["", "a", "ab", "ba", "é😀", "abab", "baba", "bbbaa", "aabbb", "xaabbbx"];
        for (a, b) in words.iter().flat_map(|a| words.map(|b| (a, b))) {
            let distance = edits(a, b, i32::MAX);
            (-1..8).for_each(|most| assert_eq!(edits(a, b, most), distance.filter(|found| *found <= most)));
        }
        assert_eq!(edits("é😀", "ab", 9), Some(2));
    }

    #[test]
    fn half_a_swap_counts_and_so_does_the_start_of_unlike_strings() {
        assert_eq!(answer!(jaro_winkler_similarity("abcdef", "bcadef")), "0.9166666666666666");
        assert_eq!(answer!(jaro_winkler_similarity("abcdefgh", "abxxxxxx")), "0.6");
    }

    #[test]
    fn only_h_and_w_fail_to_part_consonants() {
        assert_eq!(
            ["bwb", "byb", "b-b", "1a"].map(|text| answer!(soundex(text))),
            ["B000", "B100", "B100", "1a"]
        );
    }
}
