//! Hiding and checking the likes of card numbers.

use arrow_array::cast::AsArray;
use arrow_array::new_null_array;
use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, lit};
use catalyst_types::{DataType, Error, Result};

use super::characters::{category, digit};
use super::write_rows;
use crate::coerce::no_casts;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::method::{method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MASK, &LUHN_CHECK];

const PARAMETERS: &[&str] = &["str", "upperChar", "lowerChar", "digitChar", "otherChar"];
const STRING_OR_NULL: Input = Input::OneOf(&[STRING, NULL]);

static MASK: Function = Function::new(
    "mask",
    &[STRING_OR_NULL; 5],
    |args| stand_ins(args).map(|_| DataType::String),
    Body::Scalar(bind),
)
.optional_after(1, &[|| lit("X"), || lit("x"), || lit("n"), || Expr::null(DataType::Null)])
.with_parameters(PARAMETERS)
// Nothing is cast, not even a number.
.coerced_by(no_casts)
.with_nulls(Nulls::Handle(|_, _| true))
.doc(
    "Replaces capitals, small letters, digits and the rest by a character each. NULL keeps that kind.",
    "mask('Flat 4b', '*', NULL)",
    "*lat nb",
);

/// What replaces each [`Category`](super::characters::Category), in their order.
fn stand_ins(args: &[Expr]) -> Result<Vec<Option<char>>> {
    let stand_in = |(parameter, arg): (&&str, &Expr)| {
        let single = constant(parameter, arg)?.as_str().map(str::parse).transpose();
        single.map_err(|_| {
            Error::new(
                "DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE",
                format!("`{parameter}` must be one character."),
            )
        })
    };
    PARAMETERS.iter().zip(args).skip(1).map(stand_in).collect()
}

fn bind(call: &Binding) -> Bound {
    let stand_ins = stand_ins(call.args)?;
    Columnar::LENIENT.fallible().kernel(call, move |args, rows| {
        let Some(texts) = args[0].as_string_view_opt() else {
            return Ok(new_null_array(&arrow_schema::DataType::Utf8View, rows.len));
        };
        write_rows(&rows.without_nulls(&args[..1]), |row, out| {
            for next in texts.value(row).chars() {
                out.push_str(stand_ins[category(next) as usize].unwrap_or(next).encode_utf8(&mut [0; 4]));
            }
        })
    })
}

static LUHN_CHECK: Function = standing_for!(
    "luhn_check",
    method(
        "ExpressionImplUtils.isLuhnNumber",
        &[STRING],
        |_| Ok(DataType::Boolean),
        |call| { call.kernel::<Text, _>(|text| !text.is_empty() && luhn_sum(text) == Some(0)) }
    )
    .with_nulls(Nulls::PropagateOrProduce)
)
.doc("Whether a string of digits ends with its Luhn check digit.", "luhn_check('18')", "true");

/// From the right, every second digit is doubled, and then stands for the sum of its own digits.
fn luhn_sum(text: &str) -> Option<u32> {
    text.chars().rev().zip([1, 2].into_iter().cycle()).try_fold(0, |sum, (character, weight)| {
        let weighted = digit(character)? * weight;
        Some((sum + weighted / 10 + weighted % 10) % 10)
    })
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn letters_and_digits_of_any_script_are_told_from_their_look_alikes() {
        assert_eq!(answer!(mask("Éé٣😀ǅª²Ⅳ", "U", "l", "d", "o")), "Uldooooo");
        assert_eq!(answer!(mask("a", "")), "DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE");
        assert_eq!(["٥٩", "58", ""].map(|text| answer!(luhn_check(text))), ["true", "false", "false"]);
    }
}
