//! The name of a partition, such as `country=se/day=2024-01-02`, which is also the path of its directory.
//!
//! A character that means something in a path or a pattern is escaped as Hive does it, so the value `../x` is
//! written `..%2Fx`. Each level holds an `=`, and so none can be `..` itself.

use catalyst_expressions::{Cast, CastMode, Expr, ExprKind, lit};
use catalyst_tree::join;
use catalyst_types::text::{Style, value_text};
use catalyst_types::{DataType, Dialect, Field, Result, Row, TimeZone, Value, bail};
use percent_encoding::percent_decode_str;

/// What stands for NULL. The empty string is written as this too, and so is read back as NULL.
pub const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// The name for `values`, which are those of the first of `fields`.
pub fn of(fields: &[Field], values: &[Value], zone: TimeZone) -> String {
    let level = |(field, value): (&Field, &Value)| {
        format!("{}={}", escape(&field.name), escape(&text(value, &field.data_type, zone)))
    };
    join(fields.iter().zip(values).map(level), "/")
}

/// Like [`of`], but fails if the name would be read back as other values, as that of bytes that are not UTF-8 would.
pub fn checked(fields: &[Field], given: &[Value], zone: TimeZone) -> Result<String> {
    let name = of(fields, given, zone);
    let is_empty = |value: &Value| *value == Value::from("") || *value == Value::from(&[][..]);
    let read = values(&name, fields, zone)?;
    if let Some((field, _)) = fields
        .iter()
        .zip(given.iter().zip(&read))
        .find(|(_, (given, read))| given != read && !is_empty(given))
    {
        bail!(
            "INVALID_PARTITION_VALUE",
            "The directory {name} would be read back with another value of `{}`.",
            field.name
        );
    }
    Ok(name)
}

/// A value as a name holds it, before it is escaped.
fn text(value: &Value, data_type: &DataType, zone: TimeZone) -> String {
    let text = if value.is_null() { String::new() } else { value_text(value, data_type, Style::Cast, zone) };
    if text.is_empty() { NULL.into() } else { text }
}

/// The column and the value's text at each level of `name`.
pub fn levels(name: &str) -> impl Iterator<Item = (String, String)> {
    let unescape = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    name.split('/')
        .filter_map(|level| level.split_once('='))
        .map(move |(column, text)| (unescape(column), unescape(text)))
}

/// `country=se, day=2024-01-02`, with nothing escaped.
pub fn readable(name: &str) -> String {
    join(levels(name).map(|(column, text)| format!("{column}={text}")), ", ")
}

/// The values of `fields` that `name` holds.
pub fn values(name: &str, fields: &[Field], zone: TimeZone) -> Result<Row> {
    let levels: Vec<_> = levels(name).map(|(column, text)| (column.to_lowercase(), text)).collect();
    let values = fields.iter().map(|field| {
        match levels.iter().find(|(column, _)| *column == field.name.to_lowercase()) {
            Some((_, text)) => value(text, &field.data_type, zone),
            None => bail!("CONFLICTING_PARTITION_COLUMN_NAMES", "There is no value of `{}`.", field.name),
        }
    });
    values.collect::<Result<_>>().map_err(|error| error.context(format!("In the partition {name}")))
}

/// The value that `text` stands for. One that does not fit is an error in any mode.
pub fn value(text: &str, data_type: &DataType, zone: TimeZone) -> Result<Value> {
    if text == NULL || *data_type == DataType::Null {
        return Ok(Value::Null);
    }
    let cast = Cast::implicit(lit(text), data_type.clone(), Dialect { zone, ..Dialect::default() });
    Expr::from(ExprKind::Cast(Cast { mode: CastMode::Ansi, ..cast })).eval(&[])
}

fn escape(text: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || "\"#%'*/:=?\\{[]^".contains(c);
    text.chars().map(|c| if is_special(c) { format!("%{:02X}", c as u8) } else { c.into() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_from_their_name() {
        let fields = [Field::new("a/b", DataType::String, true), Field::new("n", DataType::Int, true)];
        let row = vec!["../é 100%\n".into(), Value::Null];
        let name = of(&fields, &row, TimeZone::UTC);
        assert_eq!(name, "a%2Fb=..%2Fé 100%25%0A/n=__HIVE_DEFAULT_PARTITION__");
        assert_eq!(values(&name, &fields, TimeZone::UTC), Ok(row));
    }

    #[test]
    fn a_value_that_does_not_fit_names_its_partition() {
        let error = values("n=x", &[Field::new("n", DataType::Int, true)], TimeZone::UTC).unwrap_err();
        assert!(error.message().starts_with("In the partition n=x"), "{error}");
    }
}
