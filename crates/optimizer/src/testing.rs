//! Runs the optimizer on SQL text, for the tests beside each rule.
//!
//! The tables are `t(a INT, b INT, s STRING)` and `u(x INT, y INT, z STRING)`.

use std::sync::Arc;

use catalyst_analyzer::{Analyzer, Environment};
use catalyst_catalog::{Catalog, Warehouse};
use catalyst_logical::{
    CatalogTable, FileSource, HiveFormat, PartitionedBy, Properties, Storage, TableName, TableType,
};
use catalyst_tree::Trace;
use catalyst_types::{Field, Schema, SqlConf};

use crate::optimize;
use crate::prelude::*;
use crate::preparation::finish_analysis::without_scopes;

struct OnlyTables;

impl Environment for OnlyTables {
    fn parse_view(&self, _: &str, _: &SqlConf) -> Result<Plan> {
        unreachable!("there are no views")
    }

    fn parse_schema(&self, text: &str, conf: &SqlConf) -> Result<DataType> {
        catalyst_parser::parse_schema(text, conf)
    }

    fn check_provider(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn open_files(
        &self,
        _: &str,
        path: &str,
        _: &Properties,
        _: Option<Schema>,
        _: &SqlConf,
    ) -> Result<FileSource> {
        unreachable!("there is no file {path}")
    }

    fn survey(&self, _: &str, _: &Schema) -> Result<(u64, Option<PartitionedBy>)> {
        Ok((0, None))
    }

    fn partitions_of(&self, table: &CatalogTable) -> PartitionedBy {
        unreachable!("{} has no partitions", table.name)
    }
}

pub(crate) fn analyzed(sql: &str) -> Plan {
    let tables = [("t", ["a", "b", "s"]), ("u", ["x", "y", "z"])].map(|(table, columns)| {
        let columns = columns.into_iter().zip([DataType::Int, DataType::Int, DataType::String]);
        let schema = columns.map(|(name, data_type)| Field::new(name, data_type, true)).collect();
        let name = TableName { database: "default".into(), table: table.into() };
        let table = CatalogTable::new(
            name,
            TableType::Managed,
            Storage::default().or_format(HiveFormat::TEXT),
            schema,
        );
        CatalogTable { provider: Some("hive".into()), ..table }
    });
    let catalog = Catalog::new(Warehouse::in_memory(tables));
    let parsed = catalyst_parser::parse_statement(sql, &SqlConf::default()).unwrap();
    let analyzer = Analyzer::new(Arc::new(catalog), Arc::new(OnlyTables), SqlConf::default());
    analyzer.analyze(&parsed, &mut Trace::default()).unwrap()
}

/// What a rule made of a plan, if it changed it.
pub(crate) struct Outcome(Option<Plan>);

/// The plan just after `rule` first changes it, in a run of the whole optimizer.
pub(crate) fn after(rule: impl Rule<Optimizer>, sql: &str) -> Outcome {
    let mut trace = Trace::default();
    optimize(&analyzed(sql), &SqlConf::default(), &mut trace).unwrap();
    Outcome(
        trace.firings().iter().find(|firing| firing.rule == rule.name()).map(|firing| firing.after.clone()),
    )
}

/// The plan after `rule` alone, for a rule whose work another normally does first.
pub(crate) fn after_alone(rule: impl Rule<Optimizer>, sql: &str) -> Outcome {
    let before = without_scopes(&analyzed(sql));
    let after = rule.apply(&before, &Optimizer::new(&SqlConf::default())).unwrap();
    Outcome((after != before).then_some(after))
}

/// The plan that the optimizer gives under `conf`.
pub(crate) fn optimized(sql: &str, conf: &SqlConf) -> Outcome {
    Outcome(Some(optimize(&analyzed(sql), conf, &mut Trace::default()).unwrap()))
}

impl Outcome {
    /// The operators from the top down, on one line, with no ids and with each table as its bare name.
    fn text(&self) -> String {
        let line = |node: &Plan| match node.table_name() {
            Some(name) => name.table.to_string(),
            None => {
                let line = node.describe(&SqlConf::default());
                let (name, rest) = line.split_once('#').unwrap_or((&line, ""));
                let after_ids = rest
                    .split('#')
                    .map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'L'));
                std::iter::once(name).chain(after_ids).collect()
            }
        };
        catalyst_tree::join(self.0.as_ref().expect("the rule should fire").nodes().map(line), " ")
    }

    #[track_caller]
    pub fn has(&self, operators: &str) {
        assert!(self.text().contains(operators), "no `{operators}` in `{}`", self.text());
    }

    #[track_caller]
    pub fn starts_with(&self, operators: &str) {
        assert!(self.text().starts_with(operators), "`{}` does not start with `{operators}`", self.text());
    }

    #[track_caller]
    pub fn is_unchanged(&self) {
        assert_eq!(self.0, None, "the rule should not fire");
    }
}
