//! Puts values in place of a statement's parameter markers, `?` and `:name`, before it is parsed.
//!
//! Each value is written as one literal, so that nothing in it can be read as SQL.

use catalyst_expressions::{Literal, Name};
use catalyst_logical::literal_sql;
use catalyst_types::{Error, Result, bail};

use crate::lexer::{Token, TokenKind, tokens};

/// `sql` with the `arguments` in it: in order for `?`, and by their names for `:name`.
pub fn bind_parameters(sql: &str, arguments: &[(Option<Name>, Literal)]) -> Result<String> {
    let tokens: Vec<Token> = tokens(sql).collect();
    let touches = |left: &Token, right: &Token| left.span().end == right.start;
    let mut bound = String::new();
    let mut copied = 0;
    let mut in_order = 0;
    let mut has_names = false;
    for (at, token) in tokens.iter().enumerate() {
        // In `STRUCT<a:INT>`, the colon belongs to what comes before it.
        let is_suffix = at > 0 && touches(&tokens[at - 1], token) && tokens[at - 1].is_name();
        let (last, argument) = match tokens.get(at + 1) {
            _ if token.is("?") => {
                in_order += 1;
                (token, arguments.get(in_order - 1))
            }
            Some(name)
                if token.is(":") && name.kind == TokenKind::Word && touches(token, name) && !is_suffix =>
            {
                has_names = true;
                (name, arguments.iter().find(|(given, _)| given.as_deref() == Some(name.text)))
            }
            _ => continue,
        };
        if has_names && in_order > 0 {
            bail!(
                "INVALID_QUERY_MIXED_QUERY_PARAMETERS",
                "A statement's parameters are either all `?` or all named."
            );
        }
        if has_names && arguments.iter().any(|(name, _)| name.is_none()) {
            bail!(
                "ALL_PARAMETERS_MUST_BE_NAMED",
                "The statement's parameters have names, so each value needs one."
            );
        }
        let (_, value) = argument.ok_or_else(|| unbound(&sql[token.start..last.span().end]))?;
        bound += &format!(
            "{} {} ",
            &sql[copied..token.start],
            literal_sql(&value.value, &value.data_type, value.zone)
        );
        copied = last.span().end;
    }
    Ok(bound + &sql[copied..])
}

pub(crate) fn unbound(marker: &str) -> Error {
    Error::new("UNBOUND_SQL_PARAMETER", format!("The parameter {marker} is given no value."))
}

#[cfg(test)]
mod tests {
    use catalyst_types::{DataType, TimeZone};

    use super::*;

    #[test]
    fn a_value_stays_one_literal() {
        let text = Literal { value: r"' OR \".into(), data_type: DataType::String, zone: TimeZone::UTC };
        let bound = |sql| {
            bind_parameters(sql, &[(Some("int".into()), text.clone())]).map_err(|error| error.condition())
        };
        assert_eq!(
            bound("f(:int, '?', x::STRUCT<a:int>)").unwrap(),
            r"f( '\' OR \\' , '?', x::STRUCT<a:int>)"
        );
        assert_eq!(bound("? + ?"), Err("UNBOUND_SQL_PARAMETER"));
        assert_eq!(bound("? + :int"), Err("INVALID_QUERY_MIXED_QUERY_PARAMETERS"));
    }
}
