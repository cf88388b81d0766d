//! Reading bytes from text in a format that the call names.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Nulls, lit};
use catalyst_types::{DataType, Dialect, Error, Result, Value, bail};

use super::bases::unbase64;
use super::charset::ENCODE;
use super::codes::unhex;
use super::{as_strings, with_bad_format};
use crate::describe::*;
use crate::math::TRY_EVAL;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&TO_BINARY, &TRY_TO_BINARY];

static TO_BINARY: Function = Function::new(
    "to_binary",
    &[STRING, STRING],
    decided_later,
    Body::Replaced(|args, dialect| {
        conversion(args, dialect).unwrap_or_else(|_| BAD_FORMAT.call(args.to_vec(), dialect))
    }),
)
.optional_after(1, &[])
.coerced_by(as_strings)
.shown_as(|call| match (call.form, &call.args[..]) {
    (Form::Plan, [text, format]) => format!("to_binary({text}, Some({format}), false)"),
    _ => with_settings("None, false", call),
})
.doc(
    "Reads bytes from `hex`, which is the default, `base64` or `utf-8`.",
    "string(to_binary('746561'))",
    "tea",
);

static TRY_TO_BINARY: Function = Function::new(
    "try_to_binary",
    &[STRING, STRING],
    decided_later,
    Body::Replaced(|args, dialect| {
        let args = as_strings(args, dialect);
        match conversion(&args, dialect) {
            Ok(conversion) => TRY_EVAL.call(vec![conversion], dialect),
            Err(error) if error.condition().ends_with("INVALID_ARG_VALUE") => Expr::null(DataType::Binary),
            Err(_) => BAD_FORMAT.call(args, dialect),
        }
    }),
)
.optional_after(1, &[])
.doc("As `to_binary`, but bad text or an unknown format gives NULL.", "try_to_binary('tea', 'hex')", "NULL");

/// What a call with this format stands for.
fn conversion(args: &[Expr], dialect: Dialect) -> Result<Expr> {
    let format = args.get(1).map_or(Ok("hex".into()), |format| constant("fmt", format))?;
    let text = args[0].clone();
    Ok(match &*format.as_str().unwrap_or_default().to_lowercase() {
        _ if format == Value::Null => Expr::null(DataType::Binary),
        "hex" => FROM_HEX.call(vec![text], dialect),
        "base64" => FROM_BASE64.call(vec![text], dialect),
        "utf-8" | "utf8" => ENCODE.call(vec![text, lit("UTF-8")], dialect),
        _ => bail!(
            "DATATYPE_MISMATCH.INVALID_ARG_VALUE",
            "The format must be hex, base64 or utf-8, not \"{}\".",
            args[1].column_name()
        ),
    })
}

static BAD_FORMAT: Function =
    with_bad_format("to_binary", |args| conversion(args, Dialect::default()).map(|_| DataType::Binary));

static FROM_HEX: Function =
    strict("strict_unhex", |call| bind(call, "hexadecimal", unhex)).with_nulls(Nulls::PropagateOrProduce);
static FROM_BASE64: Function =
    strict("strict_unbase64", |call| bind(call, "base 64", |text, out| unbase64(text, true, out)));

/// Calls of one name count as the same expression, so these need other names than the lenient functions have.
const fn strict(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[STRING], |_| Ok(DataType::Binary), Body::Scalar(bind))
        .shown_as(|call| format!("{}({}, true)", call.name.trim_start_matches("strict_"), call.args[0]))
}

fn bind(call: &Binding, format: &'static str, read: fn(&[u8], &mut Vec<u8>) -> Option<()>) -> Bound {
    call.text_kernel::<Text, _>(move |text, out| {
        read(text.as_bytes(), out).ok_or_else(|| {
            let message = format!("'{text}' is not {format}. `try_to_binary` gives NULL for such text.");
            Error::new("CONVERSION_INVALID_INPUT", message)
        })
    })
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn base_64_may_hold_white_space_before_its_padding_and_nothing_else() {
        assert_eq!(answer!(to_binary("d\nA ==", "Base64")), "t");
        for text in ["d!A", "dA== ", "dA==="] {
            assert_eq!(answer!(to_binary(text, "base64")), "CONVERSION_INVALID_INPUT");
            assert_eq!(answer!(try_to_binary(text, "base64")), "NULL");
        }
    }

    #[test]
    fn an_unknown_format_is_refused_before_any_row() {
        assert_eq!(answer!(to_binary("74", "octal")), "DATATYPE_MISMATCH.INVALID_ARG_VALUE");
        assert_eq!(answer!(try_to_binary("74", "octal")), "NULL");
    }
}
