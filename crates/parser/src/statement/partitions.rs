//! `PARTITION (column = value, ...)`, and the parts of `ALTER TABLE` that add and drop partitions.

use std::collections::HashSet;

use catalyst_logical::PartitionSpec;
use catalyst_logical::command::TableChange;
use catalyst_types::Result;
use catalyst_types::text::{Style, value_text};

use crate::parser::Parser;

impl Parser<'_> {
    /// `[PARTITION (column [= value], ...)]`.
    pub(super) fn open_partition_spec(&mut self) -> Result<PartitionSpec> {
        let (mut spec, mut seen) = (PartitionSpec::default(), HashSet::new());
        if !self.eat("PARTITION (") {
            return Ok(spec);
        }
        self.list(|parser| {
            let (start, name) = (parser.start(), parser.name()?);
            if !seen.insert(name.to_lowercase()) {
                return Err(parser.error_from(start, "DUPLICATE_KEY", format!("`{name}` is given twice.")));
            }
            match parser.after("=", Self::partition_value)? {
                Some(value) => spec.values.push((name, value)),
                None => spec.open.push(name),
            }
            Ok(())
        })?;
        self.expect(")").map(|()| spec)
    }

    /// `[PARTITION (column = value, ...)]`.
    pub(super) fn partition_spec(&mut self) -> Result<PartitionSpec> {
        let (start, spec) = (self.start(), self.open_partition_spec()?);
        let Some(name) = spec.open.first() else { return Ok(spec) };
        let message = format!("The partition column `{name}` needs a value.");
        Err(self.error_from(start, "INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE", message))
    }

    pub(super) fn required_partition_spec(&mut self) -> Result<PartitionSpec> {
        if self.sees("PARTITION (") { self.partition_spec() } else { Err(self.expected("PARTITION (...)")) }
    }

    /// Whatever its type, a value is kept as text, and is later cast to the type of its column.
    fn partition_value(&mut self) -> Result<Option<String>> {
        let start = self.start();
        if self.eat("DEFAULT") {
            let condition = "REF_DEFAULT_VALUE_IS_NOT_ALLOWED_IN_PARTITION";
            return Err(self.error_from(start, condition, "A partition's value cannot be DEFAULT."));
        }
        let literal = self.literal()?.ok_or_else(|| self.expected("a constant"))?;
        let value = literal.as_literal().filter(|value| !value.is_null());
        Ok(value.map(|value| value_text(value, literal.data_type(), Style::Cast, self.dialect.zone)))
    }

    /// What follows `ADD`.
    pub(super) fn add_partitions(&mut self) -> Result<TableChange> {
        let (if_not_exists, mut partitions) = (self.eat("IF NOT EXISTS"), Vec::new());
        while partitions.is_empty() || self.sees("PARTITION") {
            partitions.push((self.required_partition_spec()?, self.after("LOCATION", Self::string)?));
        }
        Ok(TableChange::AddPartitions { partitions, if_not_exists })
    }

    /// What follows `DROP`.
    pub(super) fn drop_partitions(&mut self) -> Result<TableChange> {
        let if_exists = self.eat("IF EXISTS");
        let partitions = self.list(Self::required_partition_spec)?;
        self.eat("PURGE");
        Ok(TableChange::DropPartitions { partitions, if_exists })
    }
}

#[cfg(test)]
mod tests {
    use catalyst_logical::Command;

    use crate::testing::*;

    #[test]
    fn values_become_text() {
        let sql = "INSERT INTO t PARTITION (a = 07, b = DATE '2024-1-2', c = NULL, d) TABLE u";
        let Command::InsertIntoStatement(insert) = command(sql) else { unreachable!() };
        assert_eq!(insert.partition.to_string(), "(a=7, b=2024-01-02, c=__HIVE_DEFAULT_PARTITION__, d)");
        assert_eq!(refusal("ALTER TABLE t DROP PARTITION (a)"), "INVALID_SQL_SYNTAX");
        assert_eq!(refusal("SHOW PARTITIONS t PARTITION (a = 1, A = 2)"), "DUPLICATE_KEY");
    }
}
