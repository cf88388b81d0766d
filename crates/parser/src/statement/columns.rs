//! The columns that `CREATE TABLE` and `ADD COLUMNS` declare.

use catalyst_logical::command::Columns;
use catalyst_types::{Field, Result};

use super::Clauses;
use crate::parser::Parser;

/// `name type [NOT NULL] [DEFAULT value] [COMMENT 'text']`, with the last three in any order.
pub(super) struct Column {
    pub field: Field,
    pub comment: Option<String>,
    pub default: Option<String>,
}

impl Parser<'_> {
    /// `[(column, ...)]`.
    pub(super) fn column_definitions(&mut self) -> Result<Vec<Column>> {
        // `(from STRING)` could also be a query, but is far likelier to be a column.
        if !self.sees("(") || self.sees_any(&["( SELECT", "( ("]) {
            return Ok(Vec::new());
        }
        self.parenthesized_list(Self::column_definition)
    }

    pub(super) fn column_definition(&mut self) -> Result<Column> {
        self.refuse(&["CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK ("], "constraints")?;
        let mut column = Column { field: self.declared_column()?, comment: None, default: None };
        let mut clauses = Clauses::with_condition("CREATE_TABLE_COLUMN_DESCRIPTOR_DUPLICATE");
        loop {
            self.refuse(&["CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "REFERENCES"], "constraints")?;
            let first = self.peek();
            if self.eat("NOT NULL") {
                column.field.nullable = false;
            } else if self.eat("COMMENT") {
                column.comment = Some(self.string()?);
            } else if self.eat("DEFAULT") {
                column.default = Some(self.expression_text()?);
            } else if self.eat("GENERATED") {
                return Err(self.unsupported_operation(first.start, "generated columns"));
            } else {
                return Ok(column);
            }
            clauses.add(first)?;
        }
    }

    /// An expression as it was written, to be parsed again where it is used.
    pub(super) fn expression_text(&mut self) -> Result<String> {
        let start = self.start();
        self.expression().map(|_| self.text_from(start).into())
    }
}

/// The columns in the form that a command has them.
pub(super) fn gathered(columns: &[Column]) -> Columns {
    let by_name = |part: fn(&Column) -> &Option<String>| {
        columns
            .iter()
            .filter_map(|column| Some((column.field.name.to_string(), part(column).clone()?)))
            .collect()
    };
    Columns {
        schema: columns.iter().map(|column| column.field.clone()).collect(),
        comments: by_name(|column| &column.comment),
        defaults: by_name(|column| &column.default),
    }
}
