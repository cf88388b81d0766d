//! Looking for one string in another.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Body, Expr, Function, lit};
use catalyst_types::{DataType, Error, Result};
use memchr::memmem;

use super::{check_length, strings_unless_all_binary};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&STARTS_WITH, &ENDS_WITH, &CONTAINS, &INSTR, &REPLACE];

/// `startswith(text, prefix)`.
pub static STARTS_WITH: Function = test(
    "startswith",
    Body::Scalar(|call| call.kernel::<(Bytes, Bytes), _>(|(text, prefix)| text.starts_with(prefix))),
)
.shown_as(|call| named_in_plans("StartsWith", call))
.doc("Whether a string begins with another.", "startswith('teapot', 'tea')", "true");

/// `endswith(text, suffix)`.
pub static ENDS_WITH: Function = test(
    "endswith",
    Body::Scalar(|call| call.kernel::<(Bytes, Bytes), _>(|(text, suffix)| text.ends_with(suffix))),
)
.shown_as(|call| named_in_plans("EndsWith", call))
.doc("Whether a string ends with another.", "endswith('teapot', 'tea')", "false");

/// `contains(text, part)`.
pub static CONTAINS: Function = test(
    "contains",
    Body::Scalar(|call| match call.constant(1).as_ref().and_then(|part| part.as_str()) {
        Some(part) => {
            let finder = memmem::Finder::new(part).into_owned();
            call.kernel::<Bytes, _>(move |text| finder.find(text).is_some())
        }
        None => call.kernel::<(Bytes, Bytes), _>(|(text, part)| memmem::find(text, part).is_some()),
    }),
)
.shown_as(|call| named_in_plans("Contains", call))
.doc("Whether a string holds another.", "contains('teapot', 'apo')", "true");

const fn test(name: &'static str, body: Body) -> Function {
    Function::new(
        name,
        &[STRING_OR_BINARY, STRING_OR_BINARY],
        |args| Expr::common_type(args).map(|_| DataType::Boolean),
        body,
    )
    .coerced_by(strings_unless_all_binary)
}

static INSTR: Function = Function::new(
    "instr",
    &[STRING, STRING, INT, INT],
    |args| match args.len() {
        2 => Ok(DataType::Int),
        _ => Err(Error::not_implemented("instr with a start or an occurrence")),
    },
    Body::Scalar(|call| {
        call.kernel::<(Text, Text), _>(|(text, part)| {
            text.find(part).map_or(0, |at| text[..at].chars().count() as i32 + 1)
        })
    }),
)
.optional_after(2, &[])
.doc("Where a string first occurs in another, from 1, or 0 if it does not.", "instr('teapot', 'pot')", "4");

static REPLACE: Function = Function::new(
    "replace",
    &[STRING, STRING, STRING],
    same_as_first,
    Body::Scalar(|call| call.text_kernel::<(Bytes, Bytes, Bytes), _>(replace)),
)
.optional_after(2, &[|| lit("")])
.doc("Replaces each occurrence of a string.", "replace('1,000,000', ',', ' ')", "1 000 000");

fn replace((text, old, new): (&[u8], &[u8], &[u8]), out: &mut Vec<u8>) -> Result<()> {
    let mut copied = 0;
    for at in memmem::find_iter(text, old).take_while(|_| !old.is_empty()) {
        out.extend(&text[copied..at]);
        out.extend(new);
        check_length(out.len())?;
        copied = at + old.len();
    }
    out.extend(&text[copied..]);
    Ok(())
}
