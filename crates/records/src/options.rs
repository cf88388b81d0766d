//! The options of a data source or a function, or the properties of a Hive table.

use std::collections::HashMap;

use catalyst_types::{Error, Result, bail};

/// Text by key, whatever the key's letter case. Of two values for one key, the later counts.
pub struct Options(HashMap<String, String>);

impl Options {
    /// Options from keys and values.
    pub fn new(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Options {
        Options(
            pairs
                .into_iter()
                .map(|(key, value)| (key.as_ref().to_lowercase(), value.as_ref().into()))
                .collect(),
        )
    }

    /// The keys, in lower case and in no order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The value as it was written.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(&key.to_lowercase()).map(String::as_str)
    }

    /// The value as `parse` reads it. If that fails, the error says that it should be `expected`.
    pub fn parsed<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let invalid =
            |text| Error::new("INVALID_OPTION_VALUE", format!("{key} must be {expected}, not {text:?}."));
        self.get(key).map(|text| parse(text).ok_or_else(|| invalid(text))).transpose()
    }

    /// A value that must be `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.parsed(key, "true or false", |text| text.to_lowercase().parse().ok())
    }

    /// A one-character option, which empty text turns off.
    pub fn character(&self, key: &str, default: Option<u8>) -> Result<Option<u8>> {
        let Some(text) = self.get(key) else { return Ok(default) };
        match (text.as_bytes(), text.chars().count()) {
            ([] | [0], _) => Ok(None),
            ([byte], _) => Ok(Some(*byte)),
            (_, 1) => Err(Error::not_implemented(format!("a character outside ASCII as {key}"))),
            _ => bail!("OPTION_VALUE_EXCEEDS_ONE_CHARACTER", "{key} must be one character, not {text:?}."),
        }
    }

    /// The option `lineSep`.
    pub fn line_separator(&self) -> Result<Option<Vec<u8>>> {
        self.parsed("lineSep", "some text", |text| (!text.is_empty()).then(|| text.into()))
    }

    /// Refuses options that would change a result but are not built, unless they have the value given with
    /// them.
    pub fn refuse(&self, unbuilt: &[(&str, Option<&str>)]) -> Result<()> {
        for (key, harmless) in unbuilt {
            if let Some(value) = self.get(key)
                && !harmless.is_some_and(|harmless| harmless.eq_ignore_ascii_case(value))
            {
                return Err(Error::not_implemented(format!("the option {key} = '{value}'")));
            }
        }
        Ok(())
    }
}
