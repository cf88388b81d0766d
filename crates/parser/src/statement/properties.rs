//! Lists of options and properties: `(key [=] value, ...)`.

use catalyst_expressions::Literal;
use catalyst_logical::Properties;
use catalyst_logical::command::PropertyChange;
use catalyst_types::Result;
use catalyst_types::text::{Style, value_text};

use crate::lexer::TokenKind;
use crate::parser::Parser;

/// What has the properties. Some keys are reserved, because a clause says the same thing.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Database,
    Table,
}

impl Parser<'_> {
    pub(super) fn properties(&mut self) -> Result<Properties> {
        let mut properties = Properties::new();
        let property = |parser: &mut Self| {
            let (start, key) = (parser.start(), parser.property_key()?);
            if parser.sees_any(&[",", ")"]) {
                return Err(parser.not_allowed(start, format!("`{key}` needs a value.")));
            }
            parser.eat("=");
            match properties.insert(key.clone(), parser.property_value()?) {
                Some(_) => Err(parser.error_from(start, "DUPLICATE_KEY", format!("`{key}` is given twice."))),
                None => Ok(()),
            }
        };
        self.parenthesized_list(property)?;
        Ok(properties)
    }

    pub(super) fn properties_of(&mut self, owner: Owner) -> Result<Properties> {
        let (start, properties) = (self.start(), self.properties()?);
        self.check_keys(start, properties.keys(), owner).map(|()| properties)
    }

    /// `[SET keyword (properties) | UNSET keyword [IF EXISTS] (keys)]`, with one of `keywords`.
    pub(super) fn property_change(
        &mut self,
        keywords: &[&str],
        owner: Owner,
    ) -> Result<Option<PropertyChange>> {
        if !self.sees_any(&["SET", "UNSET"]) || !self.ahead(1).is_any(keywords) {
            return Ok(None);
        }
        let (verb, _) = (self.advance(), self.advance());
        if verb.is("SET") {
            return Ok(Some(PropertyChange::Set(self.properties_of(owner)?)));
        }
        self.eat("IF EXISTS");
        let keys = self.parenthesized_list(Self::property_key)?;
        self.check_keys(verb.start, &keys, owner).map(|()| Some(PropertyChange::Unset(keys)))
    }

    pub(super) fn property_key(&mut self) -> Result<String> {
        if self.sees_string() { self.single_string() } else { Ok(self.qualified_name()?.join(".")) }
    }

    /// A number keeps its spelling. Any other constant is computed.
    fn property_value(&mut self) -> Result<String> {
        if self.peek().kind == TokenKind::Number && self.ahead(1).is_any(&[",", ")"]) {
            return Ok(self.advance().text.to_ascii_lowercase());
        }
        let start = self.start();
        let Literal { value, data_type, zone } = self.constant()?;
        if value.is_null() {
            return Err(self.not_allowed(start, "The value of an option cannot be NULL."));
        }
        Ok(value_text(&value, &data_type, Style::Cast, zone))
    }

    fn check_keys<'k>(
        &self,
        start: usize,
        keys: impl IntoIterator<Item = &'k String>,
        owner: Owner,
    ) -> Result<()> {
        let (reserved, condition): (&[&str], _) = match owner {
            Owner::Database => (&["location", "owner"], "UNSUPPORTED_FEATURE.SET_NAMESPACE_PROPERTY"),
            Owner::Table => {
                (&["location", "owner", "provider", "external"], "UNSUPPORTED_FEATURE.SET_TABLE_PROPERTY")
            }
        };
        match keys.into_iter().find(|key| reserved.contains(&key.as_str())) {
            Some(key) => Err(self.error_from(start, condition, format!("The property `{key}` is reserved."))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use catalyst_logical::Command;

    use crate::testing::*;

    #[test]
    fn a_value_is_any_constant() {
        let sql = "CREATE TABLE t (n INT) OPTIONS (a 1.50, b = -2, c TRUE, d 'x' 'y', e DATE '2024-1-2')";
        let Command::CreateTable(table) = command(sql) else { unreachable!() };
        assert_eq!(
            Vec::from_iter(table.storage.properties.values()),
            ["1.50", "-2", "true", "xy", "2024-01-02"]
        );
        assert_eq!(refusal("CREATE TABLE t (n INT) OPTIONS (a NULL)"), "OPERATION_NOT_ALLOWED");
    }
}
