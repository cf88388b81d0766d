//! The names of data types, such as `DECIMAL(10, 2)` and `MAP<STRING, ARRAY<INT>>`.

use catalyst_expressions::Name;
use catalyst_types::{DataType, DecimalType, Error, Field, Lengths, Result, Switch, bail};

use crate::parser::Parser;

/// Every row of a `CHAR(n)` column takes `n` bytes or more.
const LONGEST_CHAR: u32 = 65_535;

/// What a type is written for, where no table will keep the length of a `CHAR(n)` or a `VARCHAR(n)`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TypeUse {
    /// The length means nothing.
    Cast,
    /// The columns of a schema that is given to a function. A length is refused, since nothing would honour it.
    Column,
}

/// A type, and the lengths of the strings in it.
type Declared = (DataType, Option<Lengths>);

impl Parser<'_> {
    pub fn data_type(&mut self, usage: TypeUse) -> Result<DataType> {
        let start = self.start();
        match self.declared_type()? {
            (_, Some(_)) if usage == TypeUse::Column => {
                let message = "Only a table's column can be CHAR or VARCHAR. Use STRING here.";
                Err(self.error_from(start, "UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", message))
            }
            (data_type, _) => Ok(data_type),
        }
    }

    /// `name type`, as a table declares a column.
    pub fn declared_column(&mut self) -> Result<Field> {
        self.declared_name().and_then(|name| self.column_of_type(name))
    }

    /// The column `name`, with the type that is next.
    pub fn column_of_type(&mut self, name: Name) -> Result<Field> {
        let (data_type, lengths) = self.declared_type()?;
        Ok(Field { lengths, ..Field::new(name, data_type, true) })
    }

    fn declared_type(&mut self) -> Result<Declared> {
        let start = self.start();
        if !self.peek().is_name() {
            return Err(self.expected("a data type"));
        }
        let name = self.advance().text.to_ascii_uppercase();
        let declared = match name.as_str() {
            "ARRAY" | "MAP" | "STRUCT" => self
                .nested(|parser| parser.nested_type(&name))
                .and_then(|declared| declared.0.check_extent().map(|()| declared)),
            "CHAR" | "CHARACTER" | "VARCHAR" => {
                self.type_parameters().and_then(|length| sized_string(&name, &length))
            }
            _ => self.plain_type(&name).map(|data_type| (data_type, None)),
        };
        // This is the collation that every string has here.
        if matches!(declared, Ok((DataType::String, _))) {
            self.eat("COLLATE UTF8_BINARY");
        }
        self.refuse_keywords(&["COLLATE"])?;
        declared.map_err(|error| error.at(self.span_from(start)))
    }

    fn plain_type(&mut self, name: &str) -> Result<DataType> {
        match name {
            "INTERVAL" => self.interval_type(),
            "TIMESTAMP" if self.eat("WITHOUT TIME ZONE") => Ok(DataType::TimestampNtz),
            "TIMESTAMP" if self.eat("WITH LOCAL TIME ZONE") => Ok(DataType::Timestamp),
            "TIMESTAMP" if self.dialect.has(Switch::TimestampIsNtz) => self.plain_type("TIMESTAMP_NTZ"),
            _ => simple_type(name, &self.type_parameters()?),
        }
    }

    fn type_parameters(&mut self) -> Result<Vec<u32>> {
        let parameter = |parser: &mut Self| parser.token_as("a whole number");
        if self.sees("(") { self.parenthesized_list(parameter) } else { Ok(Vec::new()) }
    }

    fn nested_type(&mut self, name: &str) -> Result<Declared> {
        if name == "STRUCT" && self.eat_any(&["<>", "< >"]) {
            return Ok((DataType::Struct([].into()), None));
        }
        if !self.eat("<") {
            let message = format!("{name} needs the types that it holds, as in {name}<...>.");
            return Err(Error::new("INCOMPLETE_TYPE_DEFINITION", message));
        }
        let (data_type, parts) = match name {
            "ARRAY" => self
                .declared_type()
                .map(|(element, lengths)| (DataType::array(element, true), vec![lengths]))?,
            "MAP" => {
                let (key, key_lengths) = self.declared_type()?;
                self.expect(",")?;
                let (value, value_lengths) = self.declared_type()?;
                (DataType::map(key, value, true), vec![key_lengths, value_lengths])
            }
            _ => {
                let (fields, parts): (Vec<_>, _) = self.list(Self::struct_field)?.into_iter().unzip();
                (DataType::Struct(fields.into()), parts)
            }
        };
        self.expect(">").map(|()| (data_type, Lengths::of_parts(parts)))
    }

    fn struct_field(&mut self) -> Result<(Field, Option<Lengths>)> {
        let name = self.declared_name()?;
        self.eat(":");
        let (data_type, lengths) = self.declared_type()?;
        let field = Field::new(name, data_type, !self.eat("NOT NULL"));
        self.refuse(&["COMMENT"], "comments on the fields of a struct")?;
        Ok((field, lengths))
    }
}

fn sized_string(name: &str, parameters: &[u32]) -> Result<Declared> {
    let lengths = match *parameters {
        [] => bail!("DATATYPE_MISSING_SIZE", "{name} needs a length, as in {name}(10)."),
        [length] if name == "VARCHAR" => Lengths::Varchar(length.min(i32::MAX.cast_unsigned())),
        [length @ ..=LONGEST_CHAR] => Lengths::Char(length),
        [_] => return Err(Error::not_implemented(format!("{name} of more than {LONGEST_CHAR} characters"))),
        _ => bail!("UNSUPPORTED_DATATYPE", "{name} takes only a length."),
    };
    Ok((DataType::String, Some(lengths)))
}

fn simple_type(name: &str, parameters: &[u32]) -> Result<DataType> {
    Ok(match (name, parameters) {
        ("VOID", []) => DataType::Null,
        ("BOOLEAN", []) => DataType::Boolean,
        ("TINYINT" | "BYTE", []) => DataType::Byte,
        ("SMALLINT" | "SHORT", []) => DataType::Short,
        ("INT" | "INTEGER", []) => DataType::Int,
        ("BIGINT" | "LONG", []) => DataType::Long,
        ("FLOAT" | "REAL", []) => DataType::Float,
        ("DOUBLE", []) => DataType::Double,
        ("DECIMAL" | "DEC" | "NUMERIC", []) => DataType::Decimal(DecimalType::USER_DEFAULT),
        ("DECIMAL" | "DEC" | "NUMERIC", &[precision]) => DataType::Decimal(DecimalType::new(precision, 0)?),
        ("DECIMAL" | "DEC" | "NUMERIC", &[precision, scale]) => {
            DataType::Decimal(DecimalType::new(precision, scale)?)
        }
        ("STRING", []) => DataType::String,
        ("BINARY", []) => DataType::Binary,
        ("DATE", []) => DataType::Date,
        ("TIMESTAMP" | "TIMESTAMP_LTZ", []) => DataType::Timestamp,
        ("TIMESTAMP_NTZ", []) => DataType::TimestampNtz,
        ("TIMESTAMP" | "TIMESTAMP_LTZ" | "TIMESTAMP_NTZ", [_]) => {
            return Err(Error::not_implemented("timestamps with a precision"));
        }
        ("TIME" | "VARIANT" | "GEOMETRY" | "GEOGRAPHY", _) => {
            return Err(Error::not_implemented(format!("the type {name}")));
        }
        (_, []) => return Err(Error::new("UNSUPPORTED_DATATYPE", format!("There is no type {name}."))),
        _ => {
            return Err(Error::new(
                "UNSUPPORTED_DATATYPE",
                format!("There is no type {name} with these parameters."),
            ));
        }
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn types_nest_and_have_synonyms() {
        assert_eq!(
            expression("a::MAP<VARCHAR(3), ARRAY<STRUCT<x: LONG, y DEC(5)>>>"),
            "cast('a as map<string,array<struct<x:bigint,y:decimal(5,0)>>>)"
        );
        assert_eq!(refusal("SELECT a::VARCHAR"), "DATATYPE_MISSING_SIZE");
        assert_eq!(refusal("SELECT a::TEXT"), "UNSUPPORTED_DATATYPE");
        assert_eq!(refusal("SELECT a::DEC(2, 3)"), "DECIMAL_SCALE_EXCEEDS_PRECISION");
        assert_eq!(refusal("CREATE TABLE t (a ARRAY<CHAR(2000000000)>)"), "NOT_IMPLEMENTED");
    }
}
