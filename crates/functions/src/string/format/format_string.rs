//! `format_string`, whose conversions are those of Java's `Formatter`.

use catalyst_expressions::{Body, Function, Input, Nulls};
use catalyst_types::{DataType, Error, Result, Value, bail};

use super::conversion::Conversion;
use crate::describe::*;
use crate::pattern_cache::Pattern;

pub(super) static FORMAT_STRING: Function = Function::new(
    "format_string",
    &[STRING],
    |_| Ok(DataType::String),
    Body::Scalar(|call| {
        let pattern = Pattern::of_argument(call, 0, parse);
        let types: Vec<_> = call.args.iter().map(|arg| arg.data_type().clone()).collect();
        call.row_kernel(move |args| match args[0].as_str() {
            Some(written) => pattern.with(written, |parts| write(parts, args, &types)),
            None => Ok(Value::Null),
        })
    }),
)
.repeating(&[Input::Any])
.with_nulls(Nulls::Handle(|args, _| args[0].is_nullable()))
.doc("Writes values by a format such as `%s` or `%,.2f`.", "format_string('%-5s%03d', 'tea', 7)", "tea  007");

enum Part {
    Text(String),
    /// A conversion, and which argument of the call it takes. The format itself is argument 0.
    Converted(Conversion, usize),
}

fn parse(format: &str) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    let mut rest = format;
    let mut next_argument = 1..;
    let mut latest = None;
    while let Some((text, after)) = rest.split_once('%') {
        parts.push(Part::Text(text.into()));
        let numbered = after.split_once(|next: char| !next.is_ascii_digit()).map_or("", |(digits, _)| digits);
        let chosen = numbered.parse::<usize>().ok().zip(after[numbered.len()..].strip_prefix('$'));
        if let Some((0, _)) = chosen {
            bail!(
                "INVALID_PARAMETER_VALUE.ZERO_INDEX",
                "In '{format}', arguments count from `%1$`, not `%0$`."
            );
        }
        rest = chosen.map_or(after, |(_, after)| after);
        let conversion = Conversion::parse(&mut rest)
            .ok_or_else(|| invalid(format!("'{format}' has a malformed conversion.")))?;
        if conversion.takes_argument() {
            latest = match chosen {
                _ if conversion.has('<') => latest,
                Some((number, _)) => Some(number),
                None => next_argument.next(),
            };
        }
        let argument = if conversion.takes_argument() { latest.unwrap_or(usize::MAX) } else { 0 };
        parts.push(Part::Converted(conversion, argument));
    }
    parts.push(Part::Text(rest.into()));
    Ok(parts)
}

fn write(parts: &[Part], args: &[Value], types: &[DataType]) -> Result<Value> {
    let mut out = String::new();
    for part in parts {
        match part {
            Part::Text(text) => out += text,
            Part::Converted(conversion, index) if *index < args.len() => {
                conversion.write(&args[*index], &types[*index], &mut out)?
            }
            Part::Converted(..) => {
                return Err(invalid("The format asks for an argument that it is not given.".into()));
            }
        }
    }
    Ok(out.into())
}

pub(super) fn invalid(message: String) -> Error {
    Error::new("INVALID_FORMAT.UNEXPECTED_TOKEN", message)
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn a_numbered_argument_does_not_move_the_others_on() {
        assert_eq!(answer!(format_string("%2$s %s %<s%% %s", "a", "b")), "b a a% b");
        assert_eq!(answer!(format_string("%0$s", "a")), "INVALID_PARAMETER_VALUE.ZERO_INDEX");
        assert_eq!(answer!(format_string("%s %s", "a")), "INVALID_FORMAT.UNEXPECTED_TOKEN");
    }
}
