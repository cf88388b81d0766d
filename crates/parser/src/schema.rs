//! A schema inside a string, as `from_json` takes it: `item STRING, price DOUBLE`, or a type such as
//! `ARRAY<INT>`.

use catalyst_types::{DataType, Error, Field, Result, SqlConf};

use crate::data_type::TypeUse;
use crate::parser::Parser;

/// Parses a list of columns, which gives a struct, or else one type. Errors have no spans.
pub fn parse_schema(text: &str, conf: &SqlConf) -> Result<DataType> {
    let parsed = Parser::new(text, conf).and_then(|parser| {
        let is_type = parser.rest().len() < 3 || ["<", "<>", "("].contains(&parser.ahead(1).text);
        if is_type {
            parser.whole(|parser| parser.data_type(TypeUse::Column))
        } else {
            parser.whole(Parser::columns).map_err(as_syntax_error)
        }
    });
    parsed.map_err(|error| error.without_span().context(format!("In the schema '{text}'")))
}

/// Parses the type of a cast, such as `decimal(9, 2)`. Errors have no spans.
pub fn parse_data_type(text: &str, conf: &SqlConf) -> Result<DataType> {
    let parsed =
        Parser::new(text, conf).and_then(|parser| parser.whole(|parser| parser.data_type(TypeUse::Cast)));
    parsed.map_err(Error::without_span)
}

/// Spark tries a faulty list of columns again as one type, and so a mistake in it becomes a syntax error.
fn as_syntax_error(error: Error) -> Error {
    if matches!(error.condition(), "NOT_IMPLEMENTED" | "UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING") {
        error
    } else {
        Error::new("PARSE_SYNTAX_ERROR", error.message())
    }
}

impl Parser<'_> {
    fn columns(&mut self) -> Result<DataType> {
        let column = |parser: &mut Self| {
            let name = parser.declared_name()?;
            let data_type = parser.data_type(TypeUse::Column)?;
            let field = Field::new(name, data_type, !parser.eat("NOT NULL"));
            parser.after("COMMENT", Self::string).and(Ok(field))
        };
        Ok(DataType::Struct(self.list(column)?.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_is_columns_or_a_type() {
        let parse = |text| {
            parse_schema(text, &SqlConf::default()).map_or_else(|it| it.condition().into(), |it| it.sql())
        };
        assert_eq!(
            parse("from INT NOT NULL COMMENT 'x', map STRING"),
            "STRUCT<from: INT NOT NULL, map: STRING>"
        );
        assert_eq!(parse("map<string, int>"), "MAP<STRING, INT>");
        assert_eq!(parse("a: INT"), "PARSE_SYNTAX_ERROR");
        assert_eq!(parse("a TEXT"), "PARSE_SYNTAX_ERROR");
        assert_eq!(parse("a CHAR(3)"), "UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING");
        assert_eq!(parse("TEXT"), "UNSUPPORTED_DATATYPE");
        assert_eq!(parse("a VARIANT"), "NOT_IMPLEMENTED");
    }
}
