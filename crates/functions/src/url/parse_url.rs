//! `parse_url(url, part, key)`: one part of a URL, or one parameter of its query.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Function, Nulls, Shown};
use catalyst_types::{DataType, Dialect, Result, Value, bail};

use super::uri::{Uri, is_plain};
use crate::coerce::nulls_as_strings;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;
use crate::string::JavaRegex;

pub(super) const FUNCTIONS: Family = &[&PARSE_URL, &TRY_PARSE_URL];

static PARSE_URL: Function = parsing("parse_url", |args, dialect| EXTRACT.call(args.to_vec(), dialect))
    .shown_as(|call| with_settings(call.dialect.ansi, call))
    .doc(
        "A URL's PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, QUERY or REF, or one parameter of its QUERY.",
        "parse_url('https://example.org/menu?drink=tea', 'QUERY', 'drink')",
        "tea",
    );

static TRY_PARSE_URL: Function =
    parsing("try_parse_url", |args, dialect| EXTRACT.call(args.to_vec(), Dialect { ansi: false, ..dialect }))
        .doc("As `parse_url`, but NULL if the URL is malformed.", "try_parse_url('no url', 'HOST')", "NULL");

const fn parsing(name: &'static str, build: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[STRING, STRING, STRING], decided_later, Body::Replaced(build))
        .optional_after(2, &[])
        .coerced_by(nulls_as_strings)
}

static EXTRACT: Function =
    Function::new("evaluate", &[STRING, STRING, STRING], |_| Ok(DataType::String), Body::Scalar(bind))
        .optional_after(2, &[])
        .coerced_by(nulls_as_strings)
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(show);

/// Plans show which of the arguments are known before any row is read.
fn show(call: &Shown) -> String {
    let known =
        |index| call.exprs.get(index).and_then(Expr::as_literal).and_then(Value::as_str).unwrap_or("null");
    let known = [0, 1, 2].map(known).join(",");
    format!("invoke(ParseUrlEvaluator({known},{}).{})", call.dialect.ansi, call.plain())
}

fn bind(call: &Binding) -> Bound {
    let fails = call.dialect.ansi;
    if call.args.len() == 2 {
        return call.text_kernel::<(Text, Text), _>(move |(url, part), out| {
            parse(url, fails).map(|uri| write_part(&uri?, part, out))
        });
    }
    let parameter = Pattern::of_argument(call, 2, |key| JavaRegex::new(&format!("(&|^){key}=([^&]*)")));
    call.text_kernel::<(Text, Text, Text), _>(move |(url, part, key), out| -> Result<_> {
        if part != "QUERY" {
            return Ok(None);
        }
        let Some(query) = parse(url, fails)?.and_then(|uri| uri.query) else { return Ok(None) };
        // The key is a regular expression, but most keys match only themselves.
        let value = match is_plain("_-", key) {
            true => query.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('=')),
            false => parameter.with(key, |regex| regex.group(query, 2))?,
        };
        Ok(value.map(|value| out.extend(value.as_bytes())))
    })
}

fn parse(url: &str, fails: bool) -> Result<Option<Uri<'_>>> {
    match Uri::parse(url) {
        None if fails => {
            bail!("INVALID_URL", "'{url}' is not a valid URL. `try_parse_url` gives NULL for it.")
        }
        uri => Ok(uri),
    }
}

fn write_part(uri: &Uri, part: &str, out: &mut Vec<u8>) -> Option<()> {
    let text = match part {
        "PROTOCOL" => uri.scheme,
        "AUTHORITY" => uri.authority,
        "USERINFO" => uri.user,
        "HOST" => uri.host,
        "PATH" | "FILE" => uri.path,
        "QUERY" => uri.query,
        "REF" => uri.fragment,
        _ => None,
    };
    out.extend(text?.as_bytes());
    if let ("FILE", Some(query)) = (part, uri.query) {
        out.push(b'?');
        out.extend(query.as_bytes());
    }
    Some(())
}
