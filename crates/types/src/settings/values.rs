//! The types that settings have, and how each is read from text.

use crate::TimeZone;
use crate::text::BinaryStyle;

/// The type of a setting's values.
pub trait SettingValue: Sized {
    /// What the text must be, for error messages.
    const EXPECTED: &str;

    /// Reads what follows `SET key=`. `None` if that is no such value.
    fn parse(text: &str) -> Option<Self>;
}

/// Whether `text` is `word`, in any letter case and with any blanks around it.
pub(super) fn spells(text: &str, word: &str) -> bool {
    text.trim().eq_ignore_ascii_case(word)
}

fn one_of<T, const N: usize>(text: &str, words: [(&str, T); N]) -> Option<T> {
    words.into_iter().find(|(word, _)| spells(text, word)).map(|(_, value)| value)
}

impl SettingValue for bool {
    const EXPECTED: &str = "true or false";

    fn parse(text: &str) -> Option<bool> {
        text.trim().to_ascii_lowercase().parse().ok()
    }
}

impl SettingValue for usize {
    const EXPECTED: &str = "a positive whole number";

    fn parse(text: &str) -> Option<usize> {
        text.trim().parse::<i32>().ok()?.try_into().ok().filter(|count| *count > 0)
    }
}

impl SettingValue for i32 {
    const EXPECTED: &str = "a whole number";

    fn parse(text: &str) -> Option<i32> {
        text.trim().parse().ok()
    }
}

impl SettingValue for String {
    const EXPECTED: &str = "text";

    fn parse(text: &str) -> Option<String> {
        Some(text.into())
    }
}

impl SettingValue for TimeZone {
    const EXPECTED: &str = "a time zone, such as Europe/Paris or +05:30";

    fn parse(text: &str) -> Option<TimeZone> {
        TimeZone::parse(text.trim())
    }
}

/// A size in bytes, written with an optional unit. A negative size turns a threshold off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bytes(pub i64);

impl SettingValue for Bytes {
    const EXPECTED: &str = "a size, such as 1024, 10m or 1gb";

    fn parse(text: &str) -> Option<Bytes> {
        let text = text.trim().to_ascii_lowercase();
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = &text[number.len()..];
        let power = ["", "k", "m", "g", "t", "p"]
            .iter()
            .position(|name| *name == unit.strip_suffix('b').unwrap_or(unit))?;
        number.parse::<i64>().ok()?.checked_mul(1 << (10 * power)).map(Bytes)
    }
}

impl SettingValue for Option<bool> {
    const EXPECTED: &str = bool::EXPECTED;

    fn parse(text: &str) -> Option<Option<bool>> {
        if text == "<undefined>" { Some(None) } else { bool::parse(text).map(Some) }
    }
}

/// What happens where a `WITH` clause defines a name that one around it has defined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CtePrecedence {
    /// The inner definition wins.
    Corrected,
    /// The outer one mostly wins, as it did before Spark 3.
    Legacy,
    /// It is an error wherever those two would disagree.
    Exception,
}

impl SettingValue for CtePrecedence {
    const EXPECTED: &str = "CORRECTED, LEGACY or EXCEPTION";

    fn parse(text: &str) -> Option<Self> {
        one_of(
            text,
            [("CORRECTED", Self::Corrected), ("LEGACY", Self::Legacy), ("EXCEPTION", Self::Exception)],
        )
    }
}

/// How a file counts dates before 1582, and timestamps before 1900.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RebaseMode {
    /// In the Gregorian calendar, as everything else here does.
    Corrected,
    /// In the Julian calendar, as Hive and Spark 2 did.
    Legacy,
    /// Nobody knows, so such a value is an error.
    Exception,
}

impl SettingValue for RebaseMode {
    const EXPECTED: &str = "CORRECTED, LEGACY or EXCEPTION";

    fn parse(text: &str) -> Option<Self> {
        one_of(
            text,
            [("CORRECTED", Self::Corrected), ("LEGACY", Self::Legacy), ("EXCEPTION", Self::Exception)],
        )
    }
}

/// Which partitions an `INSERT OVERWRITE` replaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartitionOverwriteMode {
    /// All that match its `PARTITION` clause.
    Static,
    /// Only those that it has rows for.
    Dynamic,
}

impl SettingValue for PartitionOverwriteMode {
    const EXPECTED: &str = "STATIC or DYNAMIC";

    fn parse(text: &str) -> Option<Self> {
        one_of(text, [("STATIC", Self::Static), ("DYNAMIC", Self::Dynamic)])
    }
}

/// Whether the rows of an insert into a Hive table may choose all of their partition columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HiveDynamicPartitionMode {
    /// The statement must choose the first.
    Strict,
    /// They may.
    Nonstrict,
}

impl SettingValue for HiveDynamicPartitionMode {
    const EXPECTED: &str = "strict or nonstrict";

    fn parse(text: &str) -> Option<Self> {
        one_of(text, [("strict", Self::Strict), ("nonstrict", Self::Nonstrict)])
    }
}

/// A number of bytes, or `None` for most of what the machine has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemoryLimit(pub Option<usize>);

impl SettingValue for MemoryLimit {
    const EXPECTED: &str = "auto, or a size of at least 1k, such as 512m or 4g";

    fn parse(text: &str) -> Option<MemoryLimit> {
        if spells(text, "auto") {
            return Some(MemoryLimit(None));
        }
        let bytes = usize::try_from(Bytes::parse(text)?.0).ok()?;
        (bytes >= 1024).then_some(MemoryLimit(Some(bytes)))
    }
}

/// Which casts an `INSERT` adds by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StorePolicy {
    /// Those that the SQL standard allows. A value that does not fit is an error.
    Ansi,
    /// Any cast. A value that does not fit wraps round or becomes NULL.
    Legacy,
    /// Only those that lose nothing.
    Strict,
}

impl SettingValue for StorePolicy {
    const EXPECTED: &str = "ANSI, LEGACY or STRICT";

    fn parse(text: &str) -> Option<Self> {
        one_of(text, [("ANSI", Self::Ansi), ("LEGACY", Self::Legacy), ("STRICT", Self::Strict)])
    }
}

impl SettingValue for Option<BinaryStyle> {
    const EXPECTED: &str = "UTF-8, BASIC, BASE64, HEX or HEX_DISCRETE";

    fn parse(text: &str) -> Option<Self> {
        one_of(
            text,
            [
                ("<UNDEFINED>", None),
                ("UTF-8", Some(BinaryStyle::Utf8)),
                ("BASIC", Some(BinaryStyle::Basic)),
                ("BASE64", Some(BinaryStyle::Base64)),
                ("HEX", Some(BinaryStyle::Hex)),
                ("HEX_DISCRETE", Some(BinaryStyle::HexDiscrete)),
            ],
        )
    }
}
