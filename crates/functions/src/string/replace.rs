//! Putting other text in the place of some: by content, by character or by position.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Binding, Body, Expr, Function, Nulls, lit};
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Result, Value};
use hashbrown::HashMap;

use super::characters;
use super::needle::Needle;
use super::substring::{span, substring};
use crate::describe::*;
use crate::method::{method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&REPLACE, &QUOTE, &TRANSLATE, &OVERLAY];

static REPLACE: Function = Function::new(
    "replace",
    &[STRING, STRING, STRING],
    same_as_first,
    Body::Scalar(|call| {
        let needle = Needle::of_argument(call, 1);
        call.text_kernel::<(Text, Text, Bytes), _>(move |(text, old, new), out| {
            replace(text, needle.occurrences(text, old, old.len()), old.len(), new, out)
        })
    }),
)
.optional_after(2, &[|| lit("")])
.doc("Replaces each occurrence of a string.", "replace('1,000,000', ',', ' ')", "1 000 000");

/// Appends `text`, with `new` in the place of the `old_bytes` bytes at each of `starts`.
fn replace(
    text: &str,
    starts: impl Iterator<Item = usize>,
    old_bytes: usize,
    new: &[u8],
    out: &mut Vec<u8>,
) -> Result<()> {
    let mut copied = 0;
    for at in starts {
        out.extend_from_slice(&text.as_bytes()[copied..at]);
        check_length(out.len() + new.len())?;
        out.extend_from_slice(new);
        copied = at + old_bytes;
    }
    out.extend_from_slice(&text.as_bytes()[copied..]);
    Ok(())
}

static QUOTE: Function = standing_for!(
    "quote",
    method("ExpressionImplUtils.quote", &[STRING], same_as_first, |call| {
        call.text_kernel::<Text, _>(|text, out| {
            out.push(b'\'');
            replace(text, memchr::memchr_iter(b'\'', text.as_bytes()), 1, br"\'", out)
                .map(|()| out.push(b'\''))
        })
    })
    .with_nulls(Nulls::PropagateOrProduce)
)
.doc(
    "The string in single quotes, with a backslash before each one in it.",
    r#"quote("tea's up")"#,
    r"'tea\'s up'",
);

static TRANSLATE: Function = Function::new(
    "translate",
    &[STRING, STRING, STRING],
    same_as_first,
    Body::Scalar(|call| match (call.constant(1), call.constant(2)) {
        (Some(Value::String(from)), Some(Value::String(to))) => {
            let table = Translation::new(&from, &to);
            call.text_kernel::<Text, _>(move |text, out| table.apply(text, out))
        }
        _ => call.text_kernel::<(Text, Text, Text), _>(|(text, from, to), out| {
            Translation::new(from, to).apply(text, out)
        }),
    }),
)
.doc(
    "Swaps each character of the second string for its partner in the third, or drops it if it has none.",
    "translate('1.234,50 €', ',.€ ', '.,')",
    "1,234.50",
);

/// What each character becomes. `None` drops it.
struct Translation {
    of_ascii: [Option<char>; 128],
    of_others: HashMap<char, Option<char>>,
}

impl Translation {
    /// A character that is listed twice keeps its first partner.
    fn new(from: &str, to: &str) -> Translation {
        let (mut of_others, mut partners) = (HashMap::new(), to.chars());
        for character in from.chars() {
            of_others.entry(character).or_insert(partners.next());
        }
        let of_ascii = std::array::from_fn(|code| {
            let character = char::from(code as u8);
            of_others.remove(&character).unwrap_or(Some(character))
        });
        Translation { of_ascii, of_others }
    }

    fn apply(&self, text: &str, out: &mut Vec<u8>) {
        let translated = |character: char| {
            let listed = self.of_ascii.get(character as usize).or_else(|| self.of_others.get(&character));
            listed.copied().unwrap_or(Some(character))
        };
        text.chars().filter_map(translated).for_each(|character| characters::push(character, out));
    }
}

static OVERLAY: Function = Function::new(
    "overlay",
    &[STRING_OR_BINARY, STRING_OR_BINARY, INT, INT],
    |args| Expr::common_type(&args[..2]),
    Body::Scalar(bind_overlay),
)
.optional_after(3, &[|| lit(-1)])
.doc(
    "Writes one string over another from a position, covering its own length unless one is given.",
    "overlay('teapot' PLACING 'cup' FROM 4)",
    "teacup",
);

fn bind_overlay(call: &Binding) -> Bound {
    // How many units come before the covered ones, and the position of the first after them.
    let around = |position: i32, length: i32, own_length: usize| {
        (
            position.saturating_sub(1),
            position.saturating_add(if length < 0 { own_length as i32 } else { length }),
        )
    };
    let join = |parts: [&[u8]; 3], out: &mut Vec<u8>| {
        check_length(parts.iter().map(|part| part.len()).sum())
            .map(|()| parts.iter().for_each(|part| out.extend_from_slice(part)))
    };
    match call.output {
        DataType::String => {
            call.text_kernel::<(Text, Text, i32, i32), _>(move |(text, new, position, length), out| {
                let (before, after) = around(position, length, characters::count(new));
                join(
                    [substring(text, 1, before), new, substring(text, after, i32::MAX)].map(str::as_bytes),
                    out,
                )
            })
        }
        _ => call.text_kernel::<(Bytes, Bytes, i32, i32), _>(move |(bytes, new, position, length), out| {
            let (before, after) = around(position, length, new.len());
            join([&bytes[span(bytes.len(), 1, before)], new, &bytes[span(bytes.len(), after, i32::MAX)]], out)
        }),
    }
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn the_first_listing_of_a_character_wins() {
        assert_eq!(answer!(translate("abca😀", "aab😀", "12é")), "1éc1");
    }

    #[test]
    fn an_overlay_may_lie_outside_the_string() {
        for (position, length, expected) in
            [(0, -1, "Xéeapot"), (-3, 1, "Xéot"), (9, 1, "teapotXé"), (2, i32::MAX, "tXé")]
        {
            assert_eq!(answer!(overlay("teapot", "Xé", position, length)), expected);
        }
    }
}
