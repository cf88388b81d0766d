//! The calls that give `CHAR(n)` and `VARCHAR(n)` their meaning. SQL cannot name them: the analyzer adds them.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Attribute, Binding, Body, Expr, ExprKind, Function, Lambda, lit};
use catalyst_types::{DataType, Dialect, Lengths, bail};

use crate::NAMED_STRUCT;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::built_in;

/// Why strings are brought to their declared lengths.
#[derive(Clone, Copy)]
pub enum Occasion {
    /// Another program may have written a `CHAR` that is too short.
    Reading,
    /// A string that is too long loses its final spaces, or else is refused.
    Writing,
    /// The shorter of two `CHAR`s is padded, so that final spaces make no difference.
    Comparing,
}

/// `value`, with each string in it brought to the length that `lengths` has for it.
pub fn fit_lengths(value: &Expr, lengths: &Lengths, occasion: Occasion, dialect: Dialect) -> Expr {
    let call = |name: &str, args: Vec<Expr>| built_in(name).call(args, dialect);
    let part = |value: Expr, index: usize| match lengths.part(index) {
        Some(lengths) => fit_lengths(&value, lengths, occasion, dialect),
        None => value,
    };
    let elements = |array: Expr, index: usize| {
        let (DataType::Array(of), Some(_)) = (array.data_type(), lengths.part(index)) else { return array };
        let element = Attribute::new("x", of.element.clone(), of.contains_null);
        call("transform", vec![array, Lambda::of(element, |element| part(element, index)).into()])
    };
    match (lengths, value.data_type()) {
        (Lengths::Char(length) | Lengths::Varchar(length), _) => {
            let args = vec![value.clone(), lit(length.cast_signed())];
            match (occasion, lengths) {
                (Occasion::Comparing, _) => call("rpad", [args, vec![lit(" ")]].concat()),
                (Occasion::Reading, _) => READ_CHAR.call(args, dialect),
                (Occasion::Writing, Lengths::Char(_)) => WRITE_CHAR.call(args, dialect),
                (Occasion::Writing, _) => WRITE_VARCHAR.call(args, dialect),
            }
        }
        (_, DataType::Map(_)) => {
            let side = |name, index| elements(call(name, vec![value.clone()]), index);
            call("map_from_arrays", vec![side("map_keys", 0), side("map_values", 1)])
        }
        (_, DataType::Struct(fields)) => {
            let mut args = Vec::new();
            for (ordinal, field) in fields.iter().enumerate() {
                let old =
                    ExprKind::GetStructField { child: value.clone(), ordinal, name: field.name.clone() };
                args.extend([lit(&*field.name), part(old.into(), ordinal)]);
            }
            let rebuilt = NAMED_STRUCT.call(args, dialect);
            value.test_null().then_else(&Expr::null(rebuilt.data_type().clone()), &rebuilt)
        }
        _ => elements(value.clone(), 0),
    }
}

const fn fitting(name: &'static str, body: Body) -> Function {
    Function::new(name, &[STRING, INT], same_as_first, body)
        .shown_as(|call| format!("static_invoke(CharVarcharCodegenUtils.{})", call.plain()))
}

static READ_CHAR: Function = fitting("readSidePadding", Body::Scalar(|call| bind(call, true, false)));
static WRITE_CHAR: Function = fitting("charTypeWriteSideCheck", Body::Scalar(|call| bind(call, true, true)));
static WRITE_VARCHAR: Function =
    fitting("varcharTypeWriteSideCheck", Body::Scalar(|call| bind(call, false, true)));

fn bind(call: &Binding, pads: bool, checks: bool) -> Bound {
    let length = call.constant(1).and_then(|length| length.as_integer()).unwrap_or_default() as usize;
    let rewrite = call.text_kernel::<Text, _>(move |text, out| {
        let count = text.chars().count();
        let excess = if checks { count.saturating_sub(length) } else { 0 };
        if text.len() - text.trim_end_matches(' ').len() < excess {
            bail!(
                "EXCEED_LIMIT_LENGTH",
                "A string of {count} characters does not fit a column that holds {length}."
            );
        }
        out.extend_from_slice(&text.as_bytes()[..text.len() - excess]);
        out.resize(out.len() + if pads { length.saturating_sub(count) } else { 0 }, b' ');
        Ok(())
    })?;
    let allowed = if pads { length } else { 0 }..=if checks { length } else { usize::MAX };
    // Usually every string fits already, and nothing need be copied.
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let all_fit =
            args[0].as_string_view().iter().flatten().all(|text| allowed.contains(&text.chars().count()));
        if all_fit { Ok(Arc::clone(&args[0])) } else { rewrite.call_batch(args, rows) }
    })
}

#[cfg(test)]
mod tests {
    use catalyst_types::Value;

    use super::Occasion::*;
    use super::*;

    fn fitted(value: impl Into<Value>, lengths: Lengths, occasion: Occasion) -> Result<Value, &'static str> {
        let call = fit_lengths(&lit(value), &lengths, occasion, Dialect::default());
        call.eval(&[]).map_err(|error| error.condition())
    }

    #[test]
    fn only_spaces_are_added_or_cut() {
        assert_eq!(fitted("é", Lengths::Char(3), Writing), Ok("é  ".into()));
        assert_eq!(fitted("é", Lengths::Varchar(3), Writing), Ok("é".into()));
        assert_eq!(fitted("té    ", Lengths::Varchar(3), Writing), Ok("té ".into()));
        assert_eq!(fitted("teas ", Lengths::Char(3), Writing), Err("EXCEED_LIMIT_LENGTH"));
        assert_eq!(fitted("teas ", Lengths::Char(3), Reading), Ok("teas ".into()));
    }

    #[test]
    fn strings_are_fitted_at_any_depth() {
        let nested =
            |text: &str| Value::Array([Value::Struct([text.into(), 1.into()].into()), Value::Null].into());
        let lengths = Lengths::of_parts([Lengths::of_parts([Some(Lengths::Char(2)), None])]).unwrap();
        assert_eq!(fitted(nested("a"), lengths, Reading), Ok(nested("a ")));
    }
}
