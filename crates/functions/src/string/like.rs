//! `LIKE` and `ILIKE`. In a pattern, `%` is any run of characters and `_` is any one.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Shown};
use catalyst_types::{DataType, Error, Result, bail};
use regex::Regex;

use crate::LOWER;
use crate::coerce::as_string;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&LIKE, &ILIKE];

/// `text LIKE pattern [ESCAPE character]`. The escape character is an optional third argument.
pub static LIKE: Function = Function::new(
    "like",
    &[STRING, STRING, STRING],
    |args| escape_character(args).map(|_| DataType::Boolean),
    Body::Scalar(bind),
)
.optional_after(2, &[])
.shown_as(|call| match escape_shown(call) {
    "\\" => format!("{} LIKE {}", call.args[0], call.args[1]),
    escape => format!("{} LIKE {} ESCAPE '{escape}'", call.args[0], call.args[1]),
})
.doc("Whether a string matches a pattern of `%` and `_`.", "like('teapot', 't_a%')", "true");

/// `text ILIKE pattern [ESCAPE character]`.
pub static ILIKE: Function = Function::new(
    "ilike",
    &[STRING, STRING, STRING],
    decided_later,
    Body::Replaced(|args, dialect| {
        let lowered = args[..2].iter().map(|arg| LOWER.call(vec![arg.clone()], dialect));
        LIKE.call(lowered.chain(args.get(2).cloned()).collect(), dialect)
    }),
)
.optional_after(2, &[])
.coerced_by(|args, dialect| args.iter().map(|arg| as_string(arg, dialect)).collect())
.shown_as(|call| match call.form {
    Form::Plan => format!("ilike({}, {}, {})", call.args[0], call.args[1], escape_shown(call)),
    Form::ColumnName => format!("ilike({}, {})", call.args[0], call.args[1]),
})
.doc("Like `like`, but ignoring letter case.", "ilike('Teapot', 'tea%')", "true");

fn escape_shown<'a>(call: &'a Shown) -> &'a str {
    call.args.get(2).map_or("\\", String::as_str)
}

fn escape_character(args: &[Expr]) -> Result<char> {
    let Some(escape) = args.get(2) else { return Ok('\\') };
    let single = escape.as_literal().and_then(|escape| escape.as_str()?.parse().ok());
    single.ok_or_else(|| Error::new("INVALID_ESCAPE_CHAR", "The escape must be a literal of one character."))
}

fn bind(call: &Binding) -> Bound {
    let escape = escape_character(call.args)?;
    let pattern = Pattern::new(call, move |text| compile(text, escape));
    call.kernel::<(Text, Text), _>(move |(text, written)| {
        pattern.with(written, |regex| Ok(regex.is_match(text)))
    })
}

fn compile(pattern: &str, escape: char) -> Result<Regex> {
    let (mut regex, mut characters) = (String::new(), pattern.chars());
    let literal = |character: char| regex::escape(character.encode_utf8(&mut [0; 4]));
    while let Some(character) = characters.next() {
        regex += &match character {
            _ if character == escape => match characters.next() {
                Some(next) if next == escape || next == '%' || next == '_' => literal(next),
                Some(next) => {
                    bail!("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "In '{pattern}', '{next}' cannot be escaped.")
                }
                None => bail!("INVALID_FORMAT.ESC_AT_THE_END", "'{pattern}' ends with its escape character."),
            },
            '%' => ".*".into(),
            '_' => ".".into(),
            other => literal(other),
        };
    }
    // Without an anchor, the regex engine can skip ahead to the pattern's first literal.
    let regex = regex.strip_prefix(".*").map_or_else(|| format!("^{regex}"), String::from);
    Regex::new(&format!("(?s){regex}$")).map_err(|_| Error::not_implemented("a LIKE pattern this long"))
}
