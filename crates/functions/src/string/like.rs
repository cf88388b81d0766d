//! `LIKE` and `ILIKE`. In a pattern, `%` is any run of characters and `_` is any one.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, Shown};
use catalyst_types::{DataType, Error, Result, bail};
use memchr::memmem::Finder;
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
    &[STRING, STRING, Input::Any],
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
.shown_as(|call| match call.form {
    // The parser builds this call before the types of its columns are known, so their casts are shown here.
    Form::Plan => {
        let shown = |arg: &Expr| {
            if call.exprs.iter().all(Expr::is_resolved) { as_string(arg, call.dialect) } else { arg.clone() }
        };
        format!("ilike({}, {}, {})", shown(&call.exprs[0]), shown(&call.exprs[1]), escape_shown(call))
    }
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
    let pattern = Pattern::new(call, move |text| Like::new(text, escape));
    call.kernel::<(Text, Text), _>(move |(text, written)| {
        pattern.with(written, |like| Ok(like.matches(text)))
    })
}

/// A compiled pattern.
pub(super) enum Like {
    /// Plain text with at least one `%` in it. Each piece can be taken where it first occurs.
    Pieces {
        prefix: String,
        middle: Vec<Finder<'static>>,
        suffix: String,
    },
    Exact(String),
    /// A pattern with a `_`.
    Regex(Regex),
}

impl Like {
    pub fn new(pattern: &str, escape: char) -> Result<Like> {
        let mut pieces = pieces(pattern, escape)?;
        if pieces.iter().flatten().any(Option::is_none) {
            return Like::regex(&pieces);
        }
        let mut texts = pieces.drain(..).map(|piece| piece.into_iter().flatten().collect::<String>());
        let prefix = texts.next().unwrap_or_default();
        Ok(match texts.next_back() {
            None => Like::Exact(prefix),
            Some(suffix) => {
                let middle = texts.map(|piece| Finder::new(&piece).into_owned()).collect();
                Like::Pieces { prefix, middle, suffix }
            }
        })
    }

    fn regex(pieces: &[Vec<Option<char>>]) -> Result<Like> {
        let item = |item: &Option<char>| item.map_or(".".into(), |plain| regex::escape(&plain.to_string()));
        let regex =
            catalyst_tree::join(pieces.iter().map(|piece| String::from_iter(piece.iter().map(item))), ".*");
        // Without an anchor, the regex engine can skip ahead to the pattern's first literal.
        let regex = regex.strip_prefix(".*").map_or_else(|| format!("^{regex}"), String::from);
        let compiled = Regex::new(&format!("(?s){regex}$"));
        compiled.map(Like::Regex).map_err(|_| Error::not_implemented("a LIKE pattern this long"))
    }

    #[inline]
    pub fn matches(&self, text: &str) -> bool {
        match self {
            Like::Pieces { prefix, middle, suffix } => {
                let mut between = text.as_bytes();
                if !prefix.is_empty() || !suffix.is_empty() {
                    let rest = between.strip_prefix(prefix.as_bytes());
                    let Some(rest) = rest.and_then(|rest| rest.strip_suffix(suffix.as_bytes())) else {
                        return false;
                    };
                    between = rest;
                }
                let after =
                    |rest, piece: &Finder| <[u8]>::get(rest, piece.find(rest)? + piece.needle().len()..);
                middle.iter().try_fold(between, after).is_some()
            }
            Like::Exact(whole) => text == whole,
            Like::Regex(regex) => regex.is_match(text),
        }
    }
}

/// What lies before, between and after the `%`s. A `_` is `None`.
fn pieces(pattern: &str, escape: char) -> Result<Vec<Vec<Option<char>>>> {
    let mut pieces = Vec::new();
    let mut piece = Vec::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match character {
            _ if character == escape => match characters.next() {
                Some(next) if next == escape || next == '%' || next == '_' => piece.push(Some(next)),
                Some(next) => {
                    bail!("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "In '{pattern}', '{next}' cannot be escaped.")
                }
                None => bail!("INVALID_FORMAT.ESC_AT_THE_END", "'{pattern}' ends with its escape character."),
            },
            '%' => pieces.push(std::mem::take(&mut piece)),
            '_' => piece.push(None),
            plain => piece.push(Some(plain)),
        }
    }
    pieces.push(piece);
    Ok(pieces)
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn pieces_match_in_order_and_never_overlap() {
        for (pattern, matching, other) in [
            ("a%a", "aa", "a"),
            ("%ab%ba%", "abba", "aba"),
            ("%b%a%", "xbxax", "ab"),
            (r"5\%", "5%", "50"),
            ("_%é.", "\né.", "é."),
        ] {
            assert_eq!([answer!(like(matching, pattern)), answer!(like(other, pattern))], ["true", "false"]);
        }
        assert_eq!(answer!(like("a", r"\a")), "INVALID_FORMAT.ESC_IN_THE_MIDDLE");
    }
}
