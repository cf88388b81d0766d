//! A session's settings, as `SET` and `--conf` change them.
//!
//! No setting is ignored if it could change a result. A Spark SQL setting either takes effect (`known.rs`,
//! `dialect.rs` and `file_systems.rs`), is known to change nothing here (`inert.rs`), or is refused. Any other key is kept as a
//! variable.

mod dialect;
mod file_systems;
mod inert;
mod known;
mod secrets;
mod values;

use std::fmt;
use std::marker::PhantomData;

pub use dialect::{Dialect, Switch, Switches};
use dialect::{SWITCHES, SwitchSetting};
pub use file_systems::is_for_file_systems;
use indexmap::IndexMap;
pub use known::*;
pub use secrets::{REDACTED, is_secret, shown_value, without_secrets};
pub use values::*;

use crate::{Error, Result};

/// A setting whose values have the type `T`.
pub struct Setting<T> {
    /// Its name in `SET`, such as `spark.sql.ansi.enabled`.
    pub key: &'static str,
    default: fn() -> String,
    value: PhantomData<fn() -> T>,
}

/// The settings of one session.
#[derive(Clone, Default, PartialEq)]
pub struct SqlConf {
    changed: IndexMap<String, String>,
}

impl SqlConf {
    /// The value of a setting.
    pub fn get<T: SettingValue>(&self, setting: &Setting<T>) -> T {
        let changed = self.changed.get(setting.key).and_then(|text| T::parse(text));
        changed.or_else(|| T::parse(&(setting.default)())).expect("a default is a valid value")
    }

    /// The text of any key: what it was set to, or else its default.
    pub fn text(&self, key: &str) -> Option<String> {
        let key = inert::current_name(key);
        self.changed
            .get(key)
            .cloned()
            .or_else(|| KNOWN.iter().find(|known| known.key == key).map(|known| (known.default)()))
            .or_else(|| switch_setting(key).map(|setting| setting.default.into()))
            .or_else(|| inert::only_value(key).map(String::from))
    }

    /// Every key that was set, with its text.
    pub fn changed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.changed.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Changes a setting, after checking that it would be honoured.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = inert::current_name(key);
        let invalid = |expected: &str| {
            let message = format!("The value '{value}' of \"{key}\" is invalid: it must be {expected}.");
            Err(Error::new("INVALID_CONF_VALUE", message))
        };
        if let Some(known) = KNOWN.iter().find(|known| known.key == key) {
            if !(known.accepts)(value) {
                return invalid(known.expected);
            }
        } else if let Some(SwitchSetting { default, other, .. }) = switch_setting(key) {
            if !spells(value, default) && !spells(value, other) {
                return invalid(&format!("{default} or {other}"));
            }
        } else if !inert::is_inert(key, value) && !file_systems::is_accepted(key) {
            return Err(Error::not_implemented(format!("the setting {key}={}", shown_value(key, value))));
        }
        self.changed.insert(key.into(), value.into());
        Ok(())
    }

    /// Whether `key` is a setting that something reads, rather than a variable or one that is only accepted.
    pub fn takes_effect(key: &str) -> bool {
        KNOWN.iter().any(|known| known.key == key) || switch_setting(key).is_some()
    }

    /// Puts a key back to its default.
    pub fn unset(&mut self, key: &str) {
        self.changed.shift_remove(inert::current_name(key));
    }

    /// The dialect that new expressions are written in.
    pub fn dialect(&self) -> Dialect {
        let (ansi, zone) = (self.get(&ANSI_ENABLED), self.get(&SESSION_TIME_ZONE));
        SWITCHES
            .iter()
            .filter(|setting| self.changed.get(setting.key).is_some_and(|text| spells(text, setting.other)))
            .fold(
                Dialect { ansi, zone, binary_style: self.get(&BINARY_OUTPUT_STYLE), ..Dialect::default() },
                |dialect, setting| dialect.with(setting.switch),
            )
    }
}

impl fmt::Debug for SqlConf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.changed().map(|(key, value)| (key, shown_value(key, value)))).finish()
    }
}

fn switch_setting(key: &str) -> Option<&'static SwitchSetting> {
    SWITCHES.iter().find(|setting| setting.key == key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_takes_effect_or_is_refused() {
        let mut conf = SqlConf::default();
        assert_eq!(conf.get(&AUTO_BROADCAST_JOIN_THRESHOLD), Bytes(10 << 20));
        conf.set("spark.sql.ansi.enabled", " FALSE").unwrap();
        conf.set("spark.hadoop.hive.exec.compress.output", "true").unwrap();
        conf.set("spark.sql.mapKeyDedupPolicy", "last_win").unwrap();
        assert!(!conf.dialect().ansi && conf.get(&HIVE_COMPRESS_OUTPUT));
        assert!(conf.dialect().has(Switch::LastMapKeyWins) && !conf.dialect().has(Switch::TimestampIsNtz));

        let mut refusal = |key, value| conf.set(key, value).err().map(|error| error.condition());
        assert_eq!(refusal("spark.sql.shuffle.partitions", "0"), Some("INVALID_CONF_VALUE"));
        assert_eq!(refusal("spark.sql.mapKeyDedupPolicy", "first"), Some("INVALID_CONF_VALUE"));
        assert_eq!(refusal("spark.sql.legacy.timeParserPolicy", "LEGACY"), Some("NOT_IMPLEMENTED"));
        assert_eq!(refusal("spark.sql.legacy.timeParserPolicy", "corrected"), None);
        assert_eq!(refusal("spark.executor.memory", "4g"), None);
        assert_eq!(refusal("day", "2024-01-01"), None);
        for (key, value) in [
            ("spark.hadoop.orc.encrypt", "pii:name"),
            ("textinputformat.record.delimiter", ";"),
            ("spark.io.encryption.enabled", "true"),
            ("spark.driver.extraJavaOptions", "-Xss4m -Duser.timezone=UTC"),
        ] {
            assert_eq!(refusal(key, value), Some("NOT_IMPLEMENTED"), "{key}");
        }
        assert_eq!(conf.text("spark.hadoop.hive.exec.compress.output").as_deref(), Some("true"));
    }

    #[test]
    fn every_default_is_valid() {
        for known in KNOWN {
            assert!((known.accepts)(&(known.default)()), "{}", known.key);
        }
    }
}
