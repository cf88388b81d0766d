//! The statements that look after a table: `TRUNCATE`, `LOAD DATA`, `ANALYZE`, `REPAIR`, `CACHE` and `REFRESH`.

use catalyst_logical::Command;
use catalyst_logical::command::{LoadData, Measure, TableChange};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn truncate(&mut self) -> Result<Command> {
        self.expect("TABLE")?;
        Ok(Command::TruncateTable { name: self.qualified_name()?, partition: self.partition_spec()? })
    }

    pub(super) fn load_data(&mut self) -> Result<Command> {
        self.expect("DATA")?;
        let is_local = self.eat("LOCAL");
        self.expect("INPATH")?;
        let (path, overwrite) = (self.string()?, self.eat("OVERWRITE"));
        self.expect("INTO TABLE")?;
        let (table, partition) = (self.qualified_name()?, self.partition_spec()?);
        Ok(Command::LoadData(LoadData { table, partition, path, is_local, overwrite }))
    }

    pub(super) fn analyze(&mut self) -> Result<Command> {
        if self.eat("TABLES") {
            return Ok(Command::AnalyzeTables {
                database: self.in_database()?,
                measure: self.measure(false)?,
            });
        }
        self.expect("TABLE")?;
        let (name, partition) = (self.qualified_name()?, self.open_partition_spec()?);
        Ok(Command::AnalyzeTable { name, partition, measure: self.measure(true)? })
    }

    fn measure(&mut self, allows_columns: bool) -> Result<Measure> {
        self.expect("COMPUTE STATISTICS")?;
        if self.eat("NOSCAN") {
            Ok(Measure::Size)
        } else if allows_columns && self.eat("FOR ALL COLUMNS") {
            Ok(Measure::Columns(Vec::new()))
        } else if allows_columns && self.eat("FOR COLUMNS") {
            self.list(Self::name).map(Measure::Columns)
        } else if self.peek().is_name() && self.ahead(1).is("") {
            let start = self.advance().start;
            let condition = "INVALID_SQL_SYNTAX.ANALYZE_TABLE_UNEXPECTED_NOSCAN";
            Err(self.error_from(start, condition, "The only word that can stand here is NOSCAN."))
        } else {
            Ok(Measure::Rows)
        }
    }

    /// What follows `MSCK` or `REPAIR`.
    pub(super) fn repair(&mut self) -> Result<Command> {
        self.eat("REPAIR");
        self.expect("TABLE")?;
        let name = self.qualified_name()?;
        let modes = [
            ("ADD PARTITIONS", true, false),
            ("DROP PARTITIONS", false, true),
            ("SYNC PARTITIONS", true, true),
        ];
        let (_, add, drop) = modes.into_iter().find(|(words, ..)| self.eat(words)).unwrap_or(modes[0]);
        Ok(Command::AlterTable { name, is_view: false, change: TableChange::Repair { add, drop } })
    }

    pub(super) fn cache(&mut self) -> Result<Command> {
        let is_lazy = self.eat("LAZY");
        self.expect("TABLE")?;
        let (start, name) = (self.start(), self.qualified_name()?);
        // The one option, `storageLevel`, changes no result.
        self.after("OPTIONS", Self::properties)?;
        let query = (self.eat("AS") || !self.is_at_end()).then(|| self.view_query()).transpose()?;
        if query.is_some() && name.len() > 1 {
            return Err(self.not_allowed(start, "This makes a temporary view, so its name has one part."));
        }
        Ok(Command::CacheTable { name, is_lazy, query })
    }

    pub(super) fn uncache(&mut self) -> Result<Command> {
        self.expect("TABLE")?;
        Ok(Command::Uncache { if_exists: self.eat("IF EXISTS"), name: Some(self.qualified_name()?) })
    }

    pub(super) fn clear_cache(&mut self) -> Result<Command> {
        self.expect("CACHE").map(|()| Command::Uncache { name: None, if_exists: true })
    }

    pub(super) fn refresh(&mut self) -> Result<Command> {
        self.refuse(&["FUNCTION"], "REFRESH FUNCTION")?;
        let name = self.after("TABLE", Self::qualified_name)?;
        if name.is_none() {
            if self.is_at_end() {
                return Err(self.expected("TABLE or a path"));
            }
            self.skip_to_end();
        }
        Ok(Command::Uncache { name, if_exists: false })
    }
}
