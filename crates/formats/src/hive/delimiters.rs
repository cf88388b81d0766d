//! The special bytes of LazySimpleSerDe.
//!
//! Each level of nesting has its own separator. With the defaults, written here as `^A`, `^B` and `^C`, the
//! row `(1, array(2, 3), map('k', NULL))` is `1^A2^B3^Ak^C\N`. A map takes two levels: one between its
//! entries, and one between a key and its value.

use catalyst_records::Options;
use catalyst_types::{DataType, Result, Schema, bail, text};

#[derive(Clone, Debug)]
pub(super) struct Delimiters {
    /// By level, starting with the one between columns.
    pub separators: Vec<u8>,
    pub escape: Option<u8>,
    /// Whether line breaks are written as the escape and `n` or `r`.
    pub escapes_line_breaks: bool,
    pub null_marker: Vec<u8>,
    /// Whether the last column holds the rest of a row, separators and all.
    pub last_takes_rest: bool,
    /// Whether a line break would end a row. In a SequenceFile it does not.
    pub is_in_lines: bool,
}

impl Delimiters {
    pub fn new(properties: &Options) -> Result<Delimiters> {
        let either = |key, other| byte(properties, if properties.get(key).is_some() { key } else { other });
        let mut separators = vec![
            either("field.delim", "serialization.format")?.unwrap_or(1),
            // Hive 2 knows only the misspelling.
            either("colelction.delim", "collection.delim")?.unwrap_or(2),
            byte(properties, "mapkey.delim")?.unwrap_or(3),
        ];
        // The control characters, less tab, line feed, form feed, carriage return and escape.
        separators.extend((4..=31).filter(|byte| ![9, 10, 12, 13, 27].contains(byte)));
        let is_on = |key| properties.flag(key).map(Option::unwrap_or_default);
        let is_extended = is_on("hive.serialization.extend.nesting.levels")?
            || is_on("hive.serialization.extend.additional.nesting.levels")?;
        separators.truncate(if is_extended { 24 } else { 8 });
        let escape =
            properties.get("escape.delim").and(Some(byte(properties, "escape.delim")?.unwrap_or(b'\\')));
        Ok(Delimiters {
            separators,
            escape,
            escapes_line_breaks: escape.is_some() && is_on("serialization.escape.crlf")?,
            null_marker: properties.get("serialization.null.format").unwrap_or("\\N").into(),
            last_takes_rest: is_on("serialization.last.column.takes.rest")?,
            is_in_lines: true,
        })
    }

    /// Checks that there is a separator for every level of every column.
    pub fn check_depth(&self, schema: &Schema) -> Result<()> {
        let most = self.separators.len() - 1;
        if let Some(field) = schema.iter().find(|field| levels(&field.data_type) > most) {
            bail!(
                "HIVE_TEXT_NESTED_TOO_DEEPLY",
                "The column {} needs more than the {most} levels of separators that Hive text has. Use \
                 Parquet, or the serde property hive.serialization.extend.nesting.levels, which gives 23.",
                text::quote(&field.name)
            );
        }
        Ok(())
    }
}

fn levels(data_type: &DataType) -> usize {
    match data_type {
        DataType::Array(array) => 1 + levels(&array.element),
        DataType::Map(map) => 2 + levels(&map.key).max(levels(&map.value)),
        DataType::Struct(fields) => {
            1 + fields.iter().map(|field| levels(&field.data_type)).max().unwrap_or(0)
        }
        _ => 0,
    }
}

/// A delimiter is a signed byte in decimal, so that `'9'` is a tab, or else one character.
pub(super) fn byte(properties: &Options, key: &str) -> Result<Option<u8>> {
    let parse = |text: &str| match (text.parse::<i8>(), &text.chars().collect::<Vec<_>>()[..]) {
        (Ok(number), _) => Some(Some(number as u8)),
        (_, []) => Some(None),
        (_, [character]) => u8::try_from(*character).ok().map(Some),
        _ => None,
    };
    Ok(properties
        .parsed(key, "one single-byte character in Hive text (USING csv takes a longer sep)", parse)?
        .flatten())
}
