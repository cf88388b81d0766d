//! The clauses that say how files are stored: Hive's `ROW FORMAT` and `STORED AS`.

use catalyst_logical::{HiveFormat, Properties, Storage};
use catalyst_types::{Error, Result};

use crate::parser::Parser;

const WITH_OWN_SERDE: [HiveFormat; 3] = [HiveFormat::PARQUET, HiveFormat::ORC, HiveFormat::AVRO];

impl Parser<'_> {
    pub(super) fn sees_hive_format(&self) -> bool {
        self.sees_any(&["ROW FORMAT", "STORED AS", "STORED BY"])
    }

    /// `[ROW FORMAT ...] [STORED AS ...]`, added to what `storage` holds already.
    pub(super) fn hive_format(&mut self, storage: &mut Storage) -> Result<()> {
        if self.eat("ROW FORMAT") {
            if self.eat("SERDE") {
                storage.serde = Some(self.string()?);
                storage
                    .properties
                    .extend(self.after("WITH SERDEPROPERTIES", Self::properties)?.unwrap_or_default());
            } else {
                self.expect("DELIMITED")?;
                storage.serde = Some(HiveFormat::TEXT.serde.into());
                self.delimiters(&mut storage.properties)?;
            }
            if WITH_OWN_SERDE
                .iter()
                .any(|format| storage.input_format.as_deref() == Some(format.input_format))
            {
                return Err(takes_no_row_format());
            }
        }
        self.refuse_hive_only(&["STORED BY"])?;
        if self.eat("STORED AS") { self.file_format(storage) } else { Ok(()) }
    }

    fn file_format(&mut self, storage: &mut Storage) -> Result<()> {
        if self.eat("INPUTFORMAT") {
            storage.input_format = Some(self.string()?);
            self.expect("OUTPUTFORMAT")?;
            storage.output_format = Some(self.string()?);
            return Ok(());
        }
        let (start, name) = (self.start(), self.name()?);
        let unknown =
            || Err(Error::new("INVALID_FILE_FORMAT", format!("Hive has no file format called {name}.")));
        let format = match HiveFormat::named(&name).unwrap_or_else(unknown) {
            Ok(format) if WITH_OWN_SERDE.contains(&format) && storage.serde.is_some() => {
                Err(takes_no_row_format())
            }
            format => format,
        };
        *storage = storage.clone().or_format(format.map_err(|error| error.at(self.span_from(start)))?);
        Ok(())
    }

    /// The clauses of `ROW FORMAT DELIMITED`, as the properties that LazySimpleSerDe reads.
    fn delimiters(&mut self, properties: &mut Properties) -> Result<()> {
        let clauses: [(&str, &[&str]); 6] = [
            ("FIELDS TERMINATED BY", &["field.delim", "serialization.format"]),
            ("ESCAPED BY", &["escape.delim"]),
            // The misspelling is Hive's.
            ("COLLECTION ITEMS TERMINATED BY", &["colelction.delim"]),
            ("MAP KEYS TERMINATED BY", &["mapkey.delim"]),
            ("LINES TERMINATED BY", &["line.delim"]),
            ("NULL DEFINED AS", &["serialization.null.format"]),
        ];
        for (keywords, keys) in clauses {
            let start = self.start();
            let Some(value) = self.after(keywords, Self::string)? else { continue };
            if keys == ["line.delim"] && value != "\n" {
                let condition = "INVALID_SQL_SYNTAX.UNSUPPORTED_ROW_FORMAT_LINES_TERMINATED_BY";
                return Err(self.error_from(start, condition, r"Lines can only be terminated by '\n'."));
            }
            properties.extend(keys.iter().map(|key| (key.to_string(), value.clone())));
        }
        Ok(())
    }

    /// Makes the `path` option the location, which must not have been given in another way too.
    pub(super) fn move_path_option(&self, start: usize, storage: &mut Storage) -> Result<()> {
        for (_, path) in storage.properties.extract_if(.., |key, _| key.eq_ignore_ascii_case("path")) {
            if storage.location.replace(path).is_some() {
                return Err(self.error_from(
                    start,
                    "DUPLICATE_LOCATION",
                    "The location is given again by the `path` option.",
                ));
            }
        }
        Ok(())
    }
}

fn takes_no_row_format() -> Error {
    Error::new("INCOMPATIBLE_ROW_FORMAT", "This file format has its own serde, so it takes no ROW FORMAT.")
}
