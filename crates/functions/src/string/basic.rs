//! Length and letter case.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Binding, Body, Function};
use catalyst_types::DataType;

use super::characters;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &LENGTH,
    &LENGTH.synonym("len"),
    &LENGTH.synonym("char_length"),
    &LENGTH.synonym("character_length"),
    &OCTET_LENGTH,
    &BIT_LENGTH,
    &LOWER,
    &LOWER.synonym("lcase"),
    &UPPER,
    &UPPER.synonym("ucase"),
    &INITCAP,
];

/// `length(text)`.
pub static LENGTH: Function = Function::new(
    "length",
    &[STRING_OR_BINARY],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| match call.input(0) {
        DataType::String => call.kernel::<Text, _>(|text| characters::count(text) as i32),
        _ => count_bytes(call),
    }),
)
.doc("The characters in a string, or the bytes in a binary value.", "length('café')", "4");

static OCTET_LENGTH: Function =
    Function::new("octet_length", &[STRING_OR_BINARY], |_| Ok(DataType::Int), Body::Scalar(count_bytes)).doc(
        "The bytes in a string or a binary value.",
        "octet_length('café')",
        "5",
    );

static BIT_LENGTH: Function = Function::new(
    "bit_length",
    &[STRING_OR_BINARY],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| call.kernel::<Bytes, _>(|bytes| (bytes.len() as i32).wrapping_mul(8))),
)
.doc("The bits in a string or a binary value.", "bit_length('café')", "40");

fn count_bytes(call: &Binding) -> Bound {
    call.kernel::<Bytes, _>(|bytes| bytes.len() as i32)
}

/// `lower(text)`.
pub static LOWER: Function = Function::new(
    "lower",
    &[STRING],
    same_as_first,
    Body::Scalar(|call| change_case(call, u8::to_ascii_lowercase, str::to_lowercase)),
)
.doc("The string in small letters.", "lower('Green TEA')", "green tea");

/// `upper(text)`.
pub static UPPER: Function = Function::new(
    "upper",
    &[STRING],
    same_as_first,
    Body::Scalar(|call| change_case(call, u8::to_ascii_uppercase, str::to_uppercase)),
)
.doc("The string in capitals.", "upper('Straße')", "STRASSE");

/// ASCII text is changed byte by byte, which needs no allocation.
fn change_case(
    call: &Binding,
    of_byte: impl Fn(&u8) -> u8 + Send + Sync + 'static,
    of_text: fn(&str) -> String,
) -> Bound {
    call.text_kernel::<Text, _>(move |text, out| match text.is_ascii() {
        true => out.extend(text.as_bytes().iter().map(&of_byte)),
        false => out.extend(of_text(text).as_bytes()),
    })
}

static INITCAP: Function = Function::new(
    "initcap",
    &[STRING],
    same_as_first,
    Body::Scalar(|call| {
        call.text_kernel::<Text, _>(|text, out| {
            text.split_inclusive(' ').for_each(|word| capitalize(word, out))
        })
    }),
)
.doc(
    "Starts each word with a capital, and makes the rest small.",
    "initcap('green TEA-pot')",
    "Green Tea-pot",
);

fn capitalize(word: &str, out: &mut Vec<u8>) {
    let Some(first) = word.chars().next() else { return };
    if word.is_ascii() {
        out.push(first.to_ascii_uppercase() as u8);
        return out.extend(word.as_bytes()[1..].iter().map(u8::to_ascii_lowercase));
    }
    write_title_case(first, out);
    // The whole word is lowered, because a sigma's small form depends on what comes before it.
    word.to_lowercase().chars().skip(first.to_lowercase().len()).for_each(|rest| characters::push(rest, out));
}

/// The form that starts a word. It differs from the capital where one character holds two letters: `ß` gives
/// `Ss`, and `ǆ` has a character for the purpose, `ǅ`, which lies close to it and is neither capital nor small.
fn write_title_case(character: char, out: &mut Vec<u8>) {
    let is_own_form = |form: &char| {
        let is_cased = form.is_uppercase() || form.is_lowercase();
        !is_cased && form.to_lowercase().eq(character.to_lowercase())
    };
    let nearby =
        [0, -1, 1, 8, 9].map(|offset| char::from_u32(u32::from(character).wrapping_add_signed(offset)));
    let is_georgian = ('\u{10d0}'..='\u{10ff}').contains(&character);
    if let Some(form) = nearby.into_iter().flatten().find(is_own_form).or(is_georgian.then_some(character)) {
        return characters::push(form, out);
    }
    let mut has_capital = false;
    for letter in character.to_uppercase() {
        match has_capital {
            true => letter.to_lowercase().for_each(|small| characters::push(small, out)),
            false => characters::push(letter, out),
        }
        has_capital |= letter.is_uppercase();
    }
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn words_start_in_title_case() {
        assert_eq!(answer!(initcap("éCOLE  ßa ǆa ΑΣ ŉ ﬁx İx ᾳ (ab)")), "École  Ssa ǅa Ας ʼN Fix İx ᾼ (ab)");
    }
}
