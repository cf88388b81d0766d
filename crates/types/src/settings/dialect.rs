//! The settings that give an expression its meaning.
//!
//! Each expression keeps the dialect that it was written under, so a later `SET` does not change a view.

use crate::TimeZone;
use crate::text::BinaryStyle;

/// What `a / 0` or `CAST('x' AS INT)` means depends on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    /// Whether overflow and bad input are errors, rather than wrapping round or giving NULL.
    pub ansi: bool,
    /// `spark.sql.session.timeZone`, in which timestamps are read and shown.
    pub zone: TimeZone,
    /// How binary values are shown, if not in the usual way of each output.
    pub binary_style: Option<BinaryStyle>,
    /// The other on-or-off settings that change what an expression means.
    pub switches: Switches,
}

impl Dialect {
    /// Whether the setting behind `switch` has been moved from its default.
    pub fn has(self, switch: Switch) -> bool {
        self.switches.0 & (1 << switch as u16) != 0
    }

    /// The same dialect, with the setting behind `switch` moved from its default.
    pub fn with(self, switch: Switch) -> Dialect {
        Dialect { switches: Switches(self.switches.0 | 1 << switch as u16), ..self }
    }
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect { ansi: true, zone: TimeZone::UTC, binary_style: None, switches: Switches::default() }
    }
}

/// A set of [`Switch`]es.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Switches(u16);

/// The setting behind a [`Switch`], and its two values.
pub(super) struct SwitchSetting {
    pub switch: Switch,
    pub key: &'static str,
    pub default: &'static str,
    pub other: &'static str,
}

impl Switch {
    /// The key of every setting that is a switch.
    pub fn keys() -> impl Iterator<Item = &'static str> {
        SWITCHES.iter().map(|setting| setting.key)
    }
}

macro_rules! switches {
    ($($(#[$doc:meta])+ $name:ident = $key:literal, $default:literal => $other:literal;)+) => {
        /// A setting with two values, which changes a few expressions. It is named after the value that is not
        /// the default.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Switch {
            $($(#[$doc])+ $name),+
        }

        pub(super) const SWITCHES: &[SwitchSetting] =
            &[$(SwitchSetting { switch: Switch::$name, key: $key, default: $default, other: $other }),+];
    };
}

switches! {
    /// Decimal arithmetic keeps its scale, even if that leaves too few digits before the point.
    NoPrecisionLoss = "spark.sql.decimalOperations.allowPrecisionLoss", "true" => "false";
    /// `TIMESTAMP` means `TIMESTAMP_NTZ`.
    TimestampIsNtz = "spark.sql.timestampType", "TIMESTAMP_LTZ" => "TIMESTAMP_NTZ";
    /// A repeated key in a map replaces the earlier one, rather than being an error.
    LastMapKeyWins = "spark.sql.mapKeyDedupPolicy", "EXCEPTION" => "LAST_WIN";
    /// `size(NULL)` is NULL outside ANSI mode too, rather than -1.
    SizeOfNullIsNull = "spark.sql.legacy.sizeOfNull", "true" => "false";
    /// `array_insert` at -1 inserts before the last element, rather than after it.
    LegacyArrayInsert = "spark.sql.legacy.negativeIndexInArrayInsert", "false" => "true";
    /// `concat` of binary values gives a string.
    ConcatBinaryAsString = "spark.sql.function.concatBinaryAsString", "false" => "true";
    /// `elt` of binary values gives a string.
    EltOutputAsString = "spark.sql.function.eltOutputAsString", "false" => "true";
    /// `encode` and `decode` take more than the seven standard character sets.
    JavaCharsets = "spark.sql.legacy.javaCharsets", "false" => "true";
    /// `encode` and `decode` replace what they cannot convert, rather than failing.
    ReplaceUncodable = "spark.sql.legacy.codingErrorAction", "false" => "true";
    /// `count(t.*)` counts the rows in which no column of `t` is NULL, rather than being refused.
    CountOfTableStar = "spark.sql.legacy.allowStarWithSingleTableIdentifierInCount", "false" => "true";
    /// `percentile_disc` picks its row as Spark did before 3.3.4.
    LegacyPercentileDisc = "spark.sql.legacy.percentileDiscCalculation", "false" => "true";
}
