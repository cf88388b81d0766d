//! The names of data types, such as `DECIMAL(10, 2)` and `MAP<STRING, ARRAY<INT>>`.

use catalyst_types::{DataType, DecimalType, Error, Field, Result};

use crate::parser::Parser;

/// What a type is written for. That decides what becomes of the length in `CHAR(n)` and `VARCHAR(n)`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TypeUse {
    /// The length means nothing.
    Cast,
    /// Values would have to be padded and checked.
    Column,
}

impl Parser<'_> {
    pub fn data_type(&mut self, usage: TypeUse) -> Result<DataType> {
        let start = self.start();
        if !self.peek().is_name() {
            return Err(self.expected("a data type"));
        }
        let name = self.advance().text.to_ascii_uppercase();
        let data_type = match name.as_str() {
            "ARRAY" | "MAP" | "STRUCT" => self.nested(|parser| parser.nested_type(&name, usage)),
            "INTERVAL" => self.interval_type(),
            "TIMESTAMP" if self.eat("WITHOUT TIME ZONE") => Ok(DataType::TimestampNtz),
            "TIMESTAMP" if self.eat("WITH LOCAL TIME ZONE") => Ok(DataType::Timestamp),
            _ => self.type_parameters().and_then(|parameters| simple_type(&name, &parameters, usage)),
        };
        self.refuse_keywords(&["COLLATE"])?;
        data_type.map_err(|error| error.at(self.span_from(start)))
    }

    fn type_parameters(&mut self) -> Result<Vec<u32>> {
        let parameter = |parser: &mut Self| {
            let number = parser.peek().text.parse().map_err(|_| parser.expected("a whole number"))?;
            parser.advance();
            Ok(number)
        };
        if self.sees("(") { self.parenthesized(|parser| parser.list(parameter)) } else { Ok(Vec::new()) }
    }

    fn nested_type(&mut self, name: &str, usage: TypeUse) -> Result<DataType> {
        if name == "STRUCT" && self.eat_any(&["<>", "< >"]) {
            return Ok(DataType::Struct([].into()));
        }
        if !self.eat("<") {
            let message = format!("{name} needs the types that it holds, as in {name}<...>.");
            return Err(Error::new("INCOMPLETE_TYPE_DEFINITION", message));
        }
        let data_type = match name {
            "ARRAY" => DataType::array(self.data_type(usage)?, true),
            "MAP" => {
                let key = self.data_type(usage)?;
                self.expect(",")?;
                DataType::map(key, self.data_type(usage)?, true)
            }
            _ => DataType::Struct(self.list(|parser| parser.struct_field(usage))?.into()),
        };
        self.expect(">").map(|()| data_type)
    }

    fn struct_field(&mut self, usage: TypeUse) -> Result<Field> {
        let name = self.declared_name()?;
        self.eat(":");
        let field = Field::new(name, self.data_type(usage)?, !self.eat("NOT NULL"));
        self.refuse(&["COMMENT"], "comments on the fields of a struct")?;
        Ok(field)
    }
}

fn simple_type(name: &str, parameters: &[u32], usage: TypeUse) -> Result<DataType> {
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
        ("CHAR" | "CHARACTER" | "VARCHAR", []) => {
            return Err(Error::new(
                "DATATYPE_MISSING_SIZE",
                format!("{name} needs a length, as in {name}(10)."),
            ));
        }
        ("CHAR" | "CHARACTER" | "VARCHAR", [_]) if usage == TypeUse::Cast => DataType::String,
        ("CHAR" | "CHARACTER" | "VARCHAR", [_]) => {
            return Err(Error::not_implemented(format!("{name} columns")));
        }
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
        assert_eq!(refusal("CREATE TABLE t (a ARRAY<CHAR(2)>)"), "NOT_IMPLEMENTED");
    }
}
