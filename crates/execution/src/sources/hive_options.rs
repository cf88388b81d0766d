//! The options of `USING hive`, which are another way to write `STORED AS` and `ROW FORMAT`.
//!
//! ```sql
//! CREATE TABLE logs (line STRING, level INT) USING hive OPTIONS (fileFormat 'textfile', fieldDelim '|')
//! ```

use catalyst_logical::{HiveFormat, Storage};
use catalyst_types::{Error, Result, bail};

/// Each option, and the serde's property that it stands for.
const DELIMITERS: [(&str, &str); 5] = [
    ("fieldDelim", "field.delim"),
    ("escapeDelim", "escape.delim"),
    ("collectionDelim", "colelction.delim"),
    ("mapkeyDelim", "mapkey.delim"),
    ("lineDelim", "line.delim"),
];

/// `storage`, with the classes and the properties that its options name. Hive's text is the default.
pub(crate) fn with_hive_options(mut storage: Storage) -> Result<Storage> {
    let mut take = |option: &str| {
        storage
            .properties
            .extract_if(.., |key, _| key.eq_ignore_ascii_case(option))
            .last()
            .map(|(_, value)| value)
    };
    let [name, serde, input, output] = ["fileFormat", "serde", "inputFormat", "outputFormat"].map(&mut take);
    let delimiters = DELIMITERS.map(|(option, property)| Some((property.to_string(), take(option)?)));
    let unknown =
        |name| Err(Error::new("INVALID_FILE_FORMAT", format!("Hive has no file format called {name}.")));
    let format =
        name.as_ref().map(|name| HiveFormat::named(name).unwrap_or_else(|| unknown(name))).transpose()?;
    if input.is_some() != output.is_some() || (format.is_some() && input.is_some()) {
        bail!("INCOMPATIBLE_ROW_FORMAT", "Give either fileFormat, or both inputFormat and outputFormat.");
    }
    let storage = Storage {
        serde: storage.serde.or(serde),
        input_format: storage.input_format.or(input),
        output_format: storage.output_format.or(output),
        ..storage
    };
    let mut storage = storage.or_format(format.unwrap_or(HiveFormat::TEXT));
    if delimiters.iter().any(Option::is_some) && storage.serde.as_deref() != Some(HiveFormat::TEXT.serde) {
        bail!("INCOMPATIBLE_ROW_FORMAT", "Only Hive's text has delimiters.");
    }
    storage.properties.extend(delimiters.into_iter().flatten());
    Ok(storage)
}
