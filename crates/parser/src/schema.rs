//! A schema inside a string, as `from_json` takes it: `item STRING, price DOUBLE`, or a type such as
//! `ARRAY<INT>`.

use catalyst_types::{DataType, Field, Result, SqlConf};

use crate::data_type::TypeUse;
use crate::parser::Parser;

/// Parses a list of columns, which gives a struct, or else one type. Errors have no spans.
pub fn parse_schema(text: &str, conf: &SqlConf) -> Result<DataType> {
    let parse = |rule| Parser::new(text, conf)?.whole(rule);
    let parsed = match parse(Parser::columns) {
        Err(error) if error.condition() != "NOT_IMPLEMENTED" => {
            parse(|parser| parser.data_type(TypeUse::Column))
        }
        columns => columns,
    };
    parsed.map_err(|error| error.without_span().context(format!("In the schema '{text}'")))
}

impl Parser<'_> {
    fn columns(&mut self) -> Result<DataType> {
        let column = |parser: &mut Self| {
            let (name, data_type) = (parser.declared_name()?, parser.data_type(TypeUse::Column)?);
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
        assert_eq!(parse("TEXT"), "UNSUPPORTED_DATATYPE");
        assert_eq!(parse("a VARIANT"), "NOT_IMPLEMENTED");
    }
}
