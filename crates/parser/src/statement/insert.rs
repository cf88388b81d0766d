//! `INSERT` into a table, and `INSERT OVERWRITE DIRECTORY` in its two forms.
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'out' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT ...
//! INSERT OVERWRITE DIRECTORY 'out' USING csv OPTIONS (header true) SELECT ...
//! ```

use catalyst_logical::command::{InsertIntoDir, InsertIntoStatement};
use catalyst_logical::{Command, HiveFormat, Plan, PlanKind, Storage};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// What can follow `WITH`. Hive lets the `FROM` clause come first, even before one or more `INSERT`s.
    pub(super) fn query_or_insert(&mut self) -> Result<Plan> {
        let start = self.start();
        self.refuse_keywords(&["DELETE", "UPDATE", "MERGE"])?;
        let Some(from) = self.after("FROM", Self::relations)? else {
            return if self.sees("INSERT") { self.insert(Self::query) } else { self.query_body() };
        };
        if !self.sees("INSERT") {
            let first = self.selects_after_from(from)?;
            return self.rest_of_query(start, first);
        }
        let mut inserts = Vec::new();
        while self.sees("INSERT") {
            inserts.push(self.insert(|parser| {
                parser.select(Some(from.clone())).and_then(|select| parser.order_and_limit(select))
            })?);
        }
        Ok(if inserts.len() == 1 {
            inserts.remove(0)
        } else {
            self.plan_from(start, PlanKind::Union(inserts))
        })
    }

    fn insert(&mut self, query: impl FnOnce(&mut Self) -> Result<Plan>) -> Result<Plan> {
        let start = self.start();
        self.expect("INSERT")?;
        self.refuse_keywords(&["WITH SCHEMA EVOLUTION"])?;
        let command = if self.sees_any(&["OVERWRITE DIRECTORY", "OVERWRITE LOCAL DIRECTORY"]) {
            self.insert_into_directory(query)?
        } else {
            self.insert_into_table(query)?
        };
        Ok(self.plan_from(start, PlanKind::Command(command)))
    }

    fn insert_into_table(&mut self, query: impl FnOnce(&mut Self) -> Result<Plan>) -> Result<Command> {
        let overwrite = self.eat("OVERWRITE");
        if !overwrite {
            self.expect("INTO")?;
        }
        self.eat("TABLE");
        let table = self.qualified_name()?;
        self.refuse(&["WITH ("], "options on a table")?;
        let (start, partition) = (self.start(), self.open_partition_spec()?);
        let if_partition_not_exists = !partition.is_empty() && self.eat("IF NOT EXISTS");
        if if_partition_not_exists && !(overwrite && partition.open.is_empty()) {
            let message = "IF NOT EXISTS is for an overwrite that gives every partition column a value.";
            return Err(self.not_allowed(start, message));
        }
        let by_name = self.eat("BY NAME");
        let columns = if by_name { Vec::new() } else { self.column_names()? };
        self.refuse(&["REPLACE", "AS"], "INSERT ... REPLACE")?;
        Ok(Command::InsertIntoStatement(InsertIntoStatement {
            table,
            partition,
            if_partition_not_exists,
            columns,
            by_name,
            query: query(self)?,
            overwrite,
        }))
    }

    fn insert_into_directory(&mut self, query: impl FnOnce(&mut Self) -> Result<Plan>) -> Result<Command> {
        let start = self.advance().start;
        let mut is_local = self.eat("LOCAL");
        self.expect("DIRECTORY")?;
        let location = self.sees_string().then(|| self.string()).transpose()?;
        let mut storage = Storage { location, ..Storage::default() };
        let provider = if self.eat("USING") {
            let provider = self.qualified_name()?.join(".");
            storage.properties = self.after("OPTIONS", Self::properties)?.unwrap_or_default();
            self.move_path_option(start, &mut storage)?;
            // In this form Spark says that an absolute path is local by giving it a scheme.
            if let Some(path) = storage.location.as_mut().filter(|path| is_local && path.starts_with('/')) {
                (*path, is_local) = (format!("file:/{}", path.trim_start_matches('/')), false);
            }
            provider
        } else {
            self.hive_format(&mut storage)?;
            storage = storage.or_format(HiveFormat::TEXT);
            "hive".into()
        };
        if is_local && storage.location.as_deref().is_some_and(is_remote) {
            let message = "A LOCAL directory's path can have no scheme but `file:`.";
            return Err(self.error_from(start, "LOCAL_MUST_WITH_SCHEMA_FILE", message));
        }
        if storage.location.is_none() {
            let message = "Give the directory's path, as in INSERT OVERWRITE DIRECTORY 'out'.";
            return Err(self.error_from(start, "MISSING_DIRECTORY_PATH", message));
        }
        Ok(Command::InsertIntoDir(InsertIntoDir {
            is_local,
            storage,
            provider,
            query: query(self)?,
            overwrite: true,
        }))
    }
}

fn is_remote(path: &str) -> bool {
    path.split_once("://")
        .is_some_and(|(scheme, _)| !scheme.contains('/') && !scheme.eq_ignore_ascii_case("file"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn storage(clauses: &str) -> Storage {
        match command(&format!("INSERT OVERWRITE DIRECTORY {clauses} TABLE t")) {
            Command::InsertIntoDir(insert) => insert.storage,
            _ => unreachable!(),
        }
    }

    #[test]
    fn delimiters_become_serde_properties() {
        let storage = storage(r"'out' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' NULL DEFINED AS ''");
        assert_eq!(storage.serde.as_deref(), Some(HiveFormat::TEXT.serde));
        assert_eq!(storage.properties["field.delim"], "\t");
        assert_eq!(storage.properties["serialization.null.format"], "");
    }

    #[test]
    fn the_path_can_be_an_option() {
        let storage = storage("USING csv OPTIONS (PATH 'out', header = TRUE)");
        assert_eq!(storage.to_string(), "Storage(Location: out, Storage Properties: [header=true])");
    }

    #[test]
    fn five_or_more_properties_print_in_sparks_order() {
        let storage = storage(
            "'out' USING csv OPTIONS (a 1, b 2, d 3, e 4, f 5, gg 6, hh 7, iii 8, jjj 9, field.delim ',')",
        );
        assert!(
            storage
                .to_string()
                .ends_with("[e=4, f=5, field.delim=,, a=1, iii=8, b=2, jjj=9, hh=7, gg=6, d=3])")
        );
    }

    #[test]
    fn clauses_that_contradict_each_other_are_refused() {
        let refused = |clauses| refusal(&format!("INSERT OVERWRITE DIRECTORY {clauses} TABLE t"));
        assert_eq!(
            refusal("INSERT OVERWRITE LOCAL DIRECTORY 's3://b/a' USING csv TABLE t"),
            "LOCAL_MUST_WITH_SCHEMA_FILE"
        );
        assert_eq!(refused("USING csv"), "MISSING_DIRECTORY_PATH");
        assert_eq!(refused("'a' USING csv OPTIONS (path 'b')"), "DUPLICATE_LOCATION");
        assert_eq!(refused("'a' USING csv OPTIONS (sep ',', sep ';')"), "DUPLICATE_KEY");
        assert_eq!(refused("'a' ROW FORMAT DELIMITED STORED AS PARQUET"), "INCOMPATIBLE_ROW_FORMAT");
        assert_eq!(refused("'a' ROW FORMAT DELIMITED LINES TERMINATED BY '|'"), "INVALID_SQL_SYNTAX");
    }

    #[test]
    fn a_column_list_is_told_from_a_query_in_parentheses() {
        assert_eq!(operators("INSERT INTO t (a) (TABLE u)"), "InsertIntoStatement [t], [a], false / [u]");
        assert_eq!(
            operators("FROM u INSERT OVERWRITE t SELECT a"),
            "InsertIntoStatement [t], [], true / Project ['a] / [u]"
        );
    }
}
