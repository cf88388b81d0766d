//! Small logical plans for tests, and short ways to look at what they are planned as.

use std::sync::{Arc, LazyLock};

pub use catalyst_expressions::lit;
use catalyst_expressions::{Attribute, Expr, Function, SortOrder, Subquery, SubqueryKind, WindowFunction};
use catalyst_logical::{
    CatalogTable, FileSource, JoinType, Plan, PlanKind, Range, Storage, TableName, TableType,
};
use catalyst_tree::{Trace, join};
use catalyst_types::{DataType, Dialect, SqlConf};
use regex::Regex;

use crate::SparkPlan;

pub const NO_BROADCAST: (&str, &str) = ("spark.sql.autoBroadcastJoinThreshold", "-1");
pub const NO_REUSE: (&str, &str) = ("spark.sql.exchange.reuse", "false");

/// One row of `k INT, v BIGINT, s STRING, d DOUBLE`, with fresh ids.
pub fn table() -> Plan {
    let columns =
        [("k", DataType::Int), ("v", DataType::Long), ("s", DataType::String), ("d", DataType::Double)];
    let row = vec![1.into(), 2i64.into(), "x".into(), 0.5.into()];
    Plan::local(&columns.map(|(name, data_type)| Attribute::new(name, data_type, true)), vec![row])
}

/// Files with the columns of [`table`].
pub fn files(provider: &str) -> Plan {
    let like = table();
    let source = FileSource {
        provider: provider.into(),
        location: "/data".into(),
        schema: like.schema(),
        size_in_bytes: Some(1000),
        ..FileSource::default()
    };
    PlanKind::Relation { source: Arc::new(source), output: like.output().to_vec() }.into()
}

/// A Hive table with the columns of [`table`].
pub fn hive_table() -> Plan {
    let like = table();
    let name = TableName { database: "default".into(), table: "t".into() };
    let table = Arc::new(CatalogTable::new(name, TableType::Managed, Storage::default(), like.schema()));
    PlanKind::HiveTableRelation {
        table,
        size_in_bytes: None,
        partitioned_by: None,
        output: like.output().to_vec(),
    }
    .into()
}

pub fn range(end: i64, splits: usize) -> Plan {
    let output = Attribute::new("id", DataType::Long, false);
    PlanKind::Range(Range { start: 0, end, step: 1, splits: Some(splits), output }).into()
}

/// The first column of `plan` with this name.
pub fn col(plan: &Plan, name: &str) -> Expr {
    plan.output().iter().find(|column| &*column.name == name).expect("the column exists").into()
}

pub fn call(function: &'static Function, arg: Expr) -> Expr {
    function.call(vec![arg], Dialect::default())
}

/// `SELECT DISTINCT keys`.
pub fn grouped(plan: &Plan, keys: &[&str]) -> Plan {
    let keys: Vec<Expr> = keys.iter().map(|key| col(plan, key)).collect();
    plan.aggregate(keys.clone(), keys)
}

pub fn sorted(plan: &Plan, keys: &[&str], global: bool) -> Plan {
    let order = keys.iter().map(|key| SortOrder::ascending(col(plan, key))).collect();
    PlanKind::Sort { order, global, child: plan.clone() }.into()
}

pub fn joined(left: &Plan, right: &Plan, join_type: JoinType, keys: &[&str]) -> Plan {
    left.join(right, join_type, Expr::all_of(keys.iter().map(|key| col(left, key).equals(&col(right, key)))))
}

pub fn union(first: &Plan, second: &Plan) -> Plan {
    PlanKind::Union(vec![first.clone(), second.clone()]).into()
}

/// The one value of `plan`.
pub fn scalar(plan: &Plan) -> Expr {
    Subquery::new(SubqueryKind::SCALAR, plan.clone()).into()
}

/// The rows that rank first by `v` among those with the same `k`.
pub fn top_ranked(plan: &Plan) -> Plan {
    let partition = vec![col(plan, "k")];
    let order = vec![SortOrder::ascending(col(plan, "v"))];
    PlanKind::WindowGroupLimit {
        partition,
        order,
        function: WindowFunction::Rank,
        limit: 1,
        child: plan.clone(),
    }
    .into()
}

/// A window operator that adds no column.
pub fn windowed(plan: &Plan, keys: &[&str]) -> Plan {
    let partition = keys.iter().map(|key| col(plan, key)).collect();
    PlanKind::Window { list: Vec::new(), partition, order: Vec::new(), child: plan.clone() }.into()
}

pub fn distributed(plan: &Plan, keys: &[&str], partitions: usize) -> Plan {
    let keys = keys.iter().map(|key| col(plan, key)).collect();
    PlanKind::RepartitionByExpression {
        keys,
        by_range: false,
        partitions: Some(partitions),
        child: plan.clone(),
    }
    .into()
}

pub fn offset(plan: &Plan, rows: i32) -> Plan {
    PlanKind::Offset { offset: lit(rows), child: plan.clone() }.into()
}

/// Four shuffle partitions, and `settings`.
pub fn conf(settings: &[(&str, &str)]) -> SqlConf {
    let mut conf = SqlConf::default();
    for (key, value) in [("spark.sql.shuffle.partitions", "4")].iter().chain(settings) {
        conf.set(key, value).unwrap();
    }
    conf
}

pub fn planned_with(query: &Plan, settings: &[(&str, &str)]) -> SparkPlan {
    crate::plan(query, &conf(settings), &mut Trace::default()).unwrap()
}

pub fn planned(query: &Plan) -> SparkPlan {
    planned_with(query, &[])
}

/// The plan as it is printed, but with no ids.
pub fn text(plan: &impl ToString) -> String {
    static IDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"#\d+L?|(, ENSURE_REQUIREMENTS)?, \[plan_id=\d+\]").unwrap());
    IDS.replace_all(&plan.to_string(), "").into()
}

/// The names of the operators that `query` is planned as, parents first.
pub fn shape(query: &Plan) -> String {
    let name = Regex::new(r"(?m)^[^A-Z]*(\w+)").unwrap();
    join(name.captures_iter(&planned(query).to_string()).map(|found| found[1].to_string()), " ")
}
