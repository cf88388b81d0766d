//! Checking and repairing UTF-8.
//!
//! A string here is always valid, so only a binary value can fail the check. These functions therefore read
//! such a value itself, and leave out its cast to a string, though plans still show that cast.

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Binding, Body, Expr, ExprKind, Function, Nulls, Shown};
use catalyst_types::{DataType, Error, Result};

use super::{as_strings, is_binary};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&IS_VALID, &MAKE_VALID, &VALIDATE, &TRY_VALIDATE];

macro_rules! on_bytes {
    ($name:literal, $method:literal, $output:ident, $bind:expr) => {{
        static METHOD: Function = method($method, |_| Ok(DataType::$output), $bind);
        let body = Body::Replaced(|args, dialect| METHOD.call(vec![uncast(&args[0]).clone()], dialect));
        Function::new($name, &[STRING], decided_later, body).coerced_by(as_strings)
    }};
}

static IS_VALID: Function = on_bytes!("is_valid_utf8", "isValid", Boolean, |call| {
    call.kernel::<Bytes, _>(|bytes| str::from_utf8(bytes).is_ok())
})
.doc("Whether some bytes are valid UTF-8.", "is_valid_utf8(X'74FF')", "false");

static MAKE_VALID: Function = on_bytes!("make_valid_utf8", "makeValid", String, |call| {
    call.text_kernel::<Bytes, _>(|bytes, out| {
        out.extend_from_slice(String::from_utf8_lossy(bytes).as_bytes())
    })
})
.doc(
    "The string, with U+FFFD for each run of bytes that is not UTF-8.",
    "make_valid_utf8(X'74FF')",
    "t\u{fffd}",
);

static VALIDATE: Function =
    on_bytes!("validate_utf8", "ExpressionImplUtils.validateUTF8String", String, |call| {
        call.text_kernel::<Bytes, _>(|bytes, out| {
            let checked = str::from_utf8(bytes).map(|_| out.extend_from_slice(bytes));
            checked.map_err(|error| {
                Error::new(
                    "INVALID_UTF8_STRING",
                    format!("The value is not UTF-8 from its byte {}.", error.valid_up_to() + 1),
                )
            })
        })
    })
    .doc("The string, which must be valid UTF-8.", "validate_utf8(X'746561')", "tea");

static TRY_VALIDATE: Function =
    on_bytes!("try_validate_utf8", "ExpressionImplUtils.tryValidateUTF8String", String, |call| {
        call.text_kernel::<Bytes, _>(|bytes, out| {
            str::from_utf8(bytes).ok().map(|_| out.extend_from_slice(bytes))
        })
    })
    .doc("The string, or NULL if it is not valid UTF-8.", "try_validate_utf8(X'74FF')", "NULL");

const fn method(
    name: &'static str,
    output: fn(&[Expr]) -> Result<DataType>,
    bind: fn(&Binding) -> Bound,
) -> Function {
    Function::new(name, &[STRING_OR_BINARY], output, Body::Scalar(bind))
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(show)
}

fn uncast(arg: &Expr) -> &Expr {
    match arg.kind() {
        ExprKind::Cast(cast) if is_binary(&cast.child) => &cast.child,
        _ => arg,
    }
}

fn show(call: &Shown) -> String {
    let text =
        if is_binary(&call.exprs[0]) { &format!("cast({} as string)", call.args[0]) } else { &call.args[0] };
    match call.name.contains('.') {
        true => format!("static_invoke({}({text}))", call.name),
        false => format!("invoke({text}.{}())", call.name),
    }
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn a_cut_sequence_is_one_fault_and_a_surrogate_is_three() {
        assert_eq!(answer!(make_valid_utf8(&b"a\xe2\x82b\xed\xa0\x80"[..])), "a�b���");
        assert_eq!(answer!(validate_utf8(&b"a\xe2\x82"[..])), "INVALID_UTF8_STRING");
    }
}
