//! Picking one of the arguments.

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, new_null_array};
use catalyst_expressions::{Binding, Body, ComparisonOp, Expr, ExprKind, Function, Input, Nulls};
use catalyst_types::{DataType, Result, Switch, bail};

use super::charset::DECODE_BYTES;
use super::{as_strings, strings_unless_all_binary};
use crate::coerce::as_int;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ELT, &DECODE];

static ELT: Function = Function::new(
    "elt",
    &[INT, STRING_OR_BINARY],
    decided_later,
    Body::Syntax(|args, dialect| {
        let coerce =
            if dialect.has(Switch::EltOutputAsString) { as_strings } else { strings_unless_all_binary };
        PICK.call([vec![as_int(&args[0], dialect)], coerce(&args[1..], dialect)].concat(), dialect)
    }),
)
.repeating(&[STRING_OR_BINARY])
.doc("The string at a position among the other arguments, from 1.", "elt(2, 'milk', 'tea')", "tea");

static PICK: Function =
    Function::new("elt", &[INT], |args| Expr::common_type(&args[1..]), Body::Scalar(bind_pick))
        .repeating(&[STRING_OR_BINARY])
        .never_folded()
        .with_nulls(Nulls::Handle(|_, _| true))
        .shown_as(|call| with_settings(call.dialect.ansi, call));

fn bind_pick(call: &Binding) -> Bound {
    let ansi = call.dialect.ansi;
    Columnar::LENIENT.fallible().kernel(call, move |args, rows| {
        // A column of one NULL takes the place of the positions, so that position 1 is source 1.
        let positions = args[0].as_primitive::<Int32Type>();
        let null = new_null_array(args[1].data_type(), 1);
        let sources: Vec<_> = std::iter::once(&null).chain(&args[1..]).map(AsRef::as_ref).collect();
        let mut picks = vec![(0, 0); rows.len];
        rows.without_nulls(&args[..1]).try_for_each(|row| -> Result<()> {
            let (position, most) = (positions.value(row), args.len() - 1);
            if (1..=most as i32).contains(&position) {
                picks[row] = (position as usize, row);
            } else if ansi {
                bail!("INVALID_ARRAY_INDEX", "`elt` was given the position {position}, but has 1 to {most}.");
            }
            Ok(())
        })?;
        Ok(arrow_select::interleave::interleave(&sources, &picks)?)
    })
}

/// Two functions share this name, and the number of arguments tells them apart.
pub(super) static DECODE: Function = Function::new(
    "decode",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, dialect| match args {
        [_, _] => DECODE_BYTES.call(args.to_vec(), dialect),
        _ => first_equal(&args[0], &args[1..]),
    }),
)
.repeating(&[Input::Any])
.doc(
    "Reads bytes in a character set. Or, given a value, pairs and a default, the result paired with that value.",
    "decode(2, 1, 'milk', 2, 'tea', 'water')",
    "tea",
);

/// Unlike `CASE value WHEN`, a NULL finds a NULL.
fn first_equal(value: &Expr, pairs: &[Expr]) -> Expr {
    let (pairs, default) = pairs.as_chunks();
    let branch =
        |[key, result]: &[Expr; 2]| (value.compare(ComparisonOp::NullSafeEqual, key), result.clone());
    let otherwise = default.first().cloned().unwrap_or_else(|| Expr::null(DataType::String));
    ExprKind::CaseWhen { branches: pairs.iter().map(branch).collect(), otherwise: Some(otherwise) }.into()
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::lit;
    use catalyst_types::Dialect;

    use super::*;
    use crate::string::testing::answer;

    #[test]
    fn a_position_outside_the_list_fails() {
        assert_eq!(answer!(elt(0, "tea")), "INVALID_ARRAY_INDEX");
    }

    #[test]
    fn binary_choices_stay_binary_unless_switched() {
        let call = |dialect| ELT.call(vec![lit(1), lit(&b"t"[..])], dialect);
        assert_eq!(*call(Dialect::default()).data_type(), DataType::Binary);
        assert_eq!(*call(Dialect::default().with(Switch::EltOutputAsString)).data_type(), DataType::String);
    }
}
