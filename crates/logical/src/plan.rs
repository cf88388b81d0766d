//! The logical operators.

use std::sync::{Arc, OnceLock};

use catalyst_expressions::{
    Attribute, AttributeSet, Expr, ExprId, ExprSet, Name, SortOrder, WindowFunction, WindowSpec,
};
use catalyst_tree::{Extent, Node};
use catalyst_types::{Row, Span};

use crate::{
    CatalogTable, Command, FileSource, JoinHint, JoinStrategyHint, JoinType, JoinUsing, PartitionedBy, Range,
    TableName,
};

/// An immutable logical plan. Cloning one is cheap. It displays as `EXPLAIN` shows it.
#[derive(Clone, PartialEq)]
pub struct Plan(pub(crate) Node<PlanKind, Facts>);

/// What an operator is.
#[derive(Clone, PartialEq)]
#[allow(clippy::large_enum_variant)] // it is only ever held behind the pointer in a `Plan`
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum PlanKind {
    // What the parser leaves for the analyzer to resolve.
    /// The name of a table, a view or a CTE, or a format and a path.
    UnresolvedRelation(Vec<Name>),
    /// `VALUES` with expressions that are not resolved yet.
    UnresolvedInlineTable { names: Vec<Name>, rows: Vec<Vec<Expr>> },
    /// A call in `FROM`, such as `range(10)`.
    UnresolvedTableValuedFunction { name: Vec<Name>, args: Vec<Expr> },
    /// The column names of `AS t(a, b)`. `function` is set if they follow a table function.
    UnresolvedColumnAliases { names: Vec<Name>, function: Option<Vec<Name>>, child: Plan },
    /// `HAVING`. It can use aggregates that `child` does not compute yet, so it is no plain filter.
    UnresolvedHaving { condition: Expr, child: Plan },
    /// `QUALIFY`, a filter on the results of window functions.
    UnresolvedQualify { condition: Expr, child: Plan },
    /// `WITH`. Each definition is a `SubqueryAlias`, and is not a child.
    /// In a `recursive` clause, `max_levels` has each definition's `MAX RECURSION LEVEL`.
    UnresolvedWith {
        definitions: Vec<(Name, Plan)>,
        recursive: bool,
        max_levels: Vec<Option<i32>>,
        child: Plan,
    },
    /// The `WINDOW` clause of the query `child`. Its specs are not expressions of this operator.
    WithWindowDefinition { windows: Vec<(Name, WindowSpec)>, in_pipe: bool, child: Plan },
    /// `LATERAL VIEW [OUTER] generator qualifier AS names`.
    UnresolvedGenerate {
        generator: Expr,
        outer: bool,
        qualifier: Option<Name>,
        names: Vec<Name>,
        child: Plan,
    },
    /// `PIVOT (aggregates FOR column IN (values))`.
    Pivot { column: Expr, values: Vec<Expr>, aggregates: Vec<Expr>, child: Plan },
    /// `UNPIVOT (value_columns FOR name_column IN (values AS aliases))`.
    Unpivot {
        values: Vec<Vec<Expr>>,
        aliases: Vec<Option<Name>>,
        name_column: Name,
        value_columns: Vec<Name>,
        child: Plan,
    },
    /// `/*+ name(args) */`. The arguments are not expressions of this operator.
    UnresolvedHint { name: Name, args: Vec<Expr>, child: Plan },
    /// `LIMIT ALL`, which lifts the row limit of a recursive CTE.
    LimitAll(Plan),
    /// A `NATURAL` join, or one with `USING`.
    UnresolvedUsingJoin { left: Plan, right: Plan, join_type: JoinType, using: JoinUsing },

    // Leaves.
    /// The one row, with no columns, that a `SELECT` without `FROM` reads.
    OneRowRelation,
    /// Rows that are held in the plan itself.
    LocalRelation { output: Vec<Attribute>, rows: Arc<[Row]> },
    /// `range(start, end, step)`.
    Range(Range),
    /// Files that are read by a data source, such as Parquet.
    Relation { source: Arc<FileSource>, output: Vec<Attribute> },
    /// A table that is read by a Hive serde. Its size is unknown if it has no data files.
    HiveTableRelation {
        table: Arc<CatalogTable>,
        size_in_bytes: Option<u64>,
        partitioned_by: Option<PartitionedBy>,
        output: Vec<Attribute>,
    },
    /// A use of the [`CteRelationDef`](PlanKind::CteRelationDef) with this id. It has no `output` until the
    /// definition is resolved.
    CteRelationRef {
        id: u64,
        output: Option<Vec<Attribute>>,
        max_rows: Option<u64>,
        /// Whether `LIMIT ALL` applies to it.
        unlimited: bool,
    },
    /// The rows that the last round of the [`UnionLoop`](PlanKind::UnionLoop) with this id gave.
    UnionLoopRef { id: u64, output: Vec<Attribute> },

    // Operators.
    /// Each item is an attribute or an alias.
    Project { list: Vec<Expr>, child: Plan },
    /// `WHERE`: keeps the rows for which `condition` is true, and not those for which it is NULL.
    Filter { condition: Expr, child: Plan },
    /// One row for each distinct value of `grouping`. `list` is like a projection's, and can hold aggregates.
    Aggregate { grouping: Vec<Expr>, list: Vec<Expr>, child: Plan },
    /// `SELECT DISTINCT`. The optimizer makes it an aggregate that groups by every column.
    Distinct(Plan),
    /// `ORDER BY` if `global`, and otherwise `SORT BY`, which orders each partition.
    Sort { order: Vec<SortOrder>, global: bool, child: Plan },
    /// At most `limit` rows in all.
    GlobalLimit { limit: Expr, child: Plan },
    /// At most `limit` rows from each partition.
    LocalLimit { limit: Expr, child: Plan },
    /// `OFFSET`: all but the first `offset` rows.
    Offset { offset: Expr, child: Plan },
    /// Keeps each row with the probability `fraction`.
    Sample { fraction: f64, seed: i64, child: Plan },
    /// `LATERAL VIEW`, or a generator such as `explode` in a select list.
    Generate(Generate),
    /// Gives each input row once for each of `projections`.
    Expand { projections: Vec<Vec<Expr>>, output: Vec<Attribute>, child: Plan },
    /// Adds a column for each item of `list`: an alias of a window call with this partitioning and order.
    Window { list: Vec<Expr>, partition: Vec<Expr>, order: Vec<SortOrder>, child: Plan },
    /// Drops the rows of each partition that `function` would rank after `limit`.
    WindowGroupLimit {
        partition: Vec<Expr>,
        order: Vec<SortOrder>,
        function: WindowFunction,
        limit: usize,
        child: Plan,
    },
    /// Deals the rows out to `partitions`. Without a `shuffle`, it only merges those that there are.
    Repartition { partitions: usize, shuffle: bool, child: Plan },
    /// `DISTRIBUTE BY keys`. Each partition has some of their hashes or, if it is `by_range`, a range of them.
    RepartitionByExpression { keys: Vec<Expr>, by_range: bool, partitions: Option<usize>, child: Plan },
    /// Pairs the rows for which `condition` is true. With no condition, every pair matches.
    Join { left: Plan, right: Plan, join_type: JoinType, condition: Option<Expr>, hint: JoinHint },
    /// Joins each row to the rows that the subquery `right` gives for it.
    LateralJoin { left: Plan, right: Expr, join_type: JoinType, condition: Option<Expr> },
    /// Inside a subquery that is being decorrelated: a join of `child` to the distinct values, `domain`, of the
    /// outer columns that it needs. `sources` has the position of each in the subquery's `outer` list.
    DomainJoin {
        domain: Vec<Attribute>,
        sources: Vec<usize>,
        join_type: JoinType,
        condition: Option<Expr>,
        child: Plan,
    },
    /// A recursive CTE: the rows of `anchor`, and then those of `step` over the rows before, until there are none.
    /// `limit` is how many rows are wanted, or -1 for any number.
    UnionLoop {
        id: u64,
        anchor: Plan,
        step: Plan,
        output_ids: Vec<ExprId>,
        limit: Option<i32>,
        max_level: Option<i32>,
    },
    /// `UNION ALL`. Its columns have the ids of the first input's.
    Union(Vec<Plan>),
    /// `EXCEPT`: the rows of `left` that are not in `right`. With `all`, each right row cancels only one.
    Except { left: Plan, right: Plan, all: bool },
    /// `INTERSECT`: the rows that both have. With `all`, each as often as the side with fewer has it.
    Intersect { left: Plan, right: Plan, all: bool },

    // Scopes, which matter only for resolving names. The optimizer removes them.
    /// Qualifies the columns of `child` with `name`.
    SubqueryAlias { name: Vec<Name>, child: Plan },
    /// The query of the view `name`, in the place where it is read.
    View { name: Vec<Name>, child: Plan },
    /// The [`CteRelationDef`](PlanKind::CteRelationDef)s that `child` can refer to.
    WithCte { definitions: Vec<Plan>, child: Plan },
    /// One resolved definition of a `WITH` clause. `max_level` is its `MAX RECURSION LEVEL`.
    CteRelationDef { id: u64, max_level: Option<i32>, child: Plan },
    /// Hides the inner workings of `child` from the next step of a pipe.
    PipeOperator(Plan),
    /// How `child` should be joined. The optimizer moves this into the join above.
    ResolvedHint { strategy: JoinStrategyHint, child: Plan },

    /// A statement that is not a query, such as `INSERT` or `SET`.
    Command(Command),
}

/// Runs a generator on each input row, and joins the rows that it makes to that row.
#[derive(Clone, PartialEq)]
pub struct Generate {
    /// A call such as `explode(items)`, over the child's columns.
    pub generator: Expr,
    /// The positions of the child's columns that are not passed on, in ascending order.
    pub unrequired: Vec<usize>,
    /// The generated columns, which follow the child's.
    pub generated: Vec<Attribute>,
    /// Whether an input row that generates nothing is kept, with NULLs.
    pub outer: bool,
    /// The name that a `LATERAL VIEW` gives. The generated columns are already qualified by it.
    pub qualifier: Option<Name>,
    /// Gives the rows that the generator runs on.
    pub child: Plan,
}

/// Where an operator came from. It is no part of what the operator means.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    pub span: Span,
    /// Set on the projection that merges the key columns of a `USING` join.
    pub merges_join_keys: bool,
    /// Set on the projection that tells apart the repeated columns of an input of a union.
    pub renames_repeats: bool,
}

/// What follows from an operator's kind and children, worked out at most once.
#[derive(Default)]
pub(crate) struct Facts {
    pub origin: Origin,
    pub extent: Extent,
    pub resolved: OnceLock<bool>,
    pub finished: OnceLock<()>,
    pub output: OnceLock<Vec<Attribute>>,
    pub output_set: OnceLock<AttributeSet>,
    pub max_rows: OnceLock<[Option<u64>; 2]>,
    pub constraints: OnceLock<ExprSet>,
    pub size_in_bytes: OnceLock<f64>,
}

impl From<PlanKind> for Plan {
    fn from(kind: PlanKind) -> Plan {
        Plan::new(kind, Span::default())
    }
}

impl Plan {
    /// An operator that was written at `span`.
    pub fn new(kind: PlanKind, span: Span) -> Plan {
        Plan::with_origin(kind, Origin { span, ..Origin::default() })
    }

    pub(crate) fn with_origin(kind: PlanKind, origin: Origin) -> Plan {
        let (patterns, extent) = kind.summary();
        Plan(Node::new(kind, patterns, Facts { origin, extent, ..Facts::default() }))
    }

    /// Another operator in the place of this one, written where this one was.
    pub fn replaced_by(&self, kind: PlanKind) -> Plan {
        Plan::with_origin(kind, self.0.cache().origin)
    }

    /// What this operator is.
    pub fn kind(&self) -> &PlanKind {
        self.0.kind()
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        self.0.cache().origin.span
    }

    /// How large it is, with its expressions and their subqueries.
    pub fn extent(&self) -> Extent {
        self.0.cache().extent
    }

    /// Whether the analyzer has finished with this very plan, and found no mistake in it.
    pub fn is_finished(&self) -> bool {
        self.0.cache().finished.get().is_some()
    }

    /// Notes that it has, so that a `DataFrame` which is built on this plan need not go through it again.
    pub fn set_finished(&self) {
        self.0.cache().finished.get_or_init(|| ());
    }

    /// The name of the table that this leaf reads, if it reads one.
    pub fn table_name(&self) -> Option<&TableName> {
        match self.kind() {
            PlanKind::Relation { source, .. } => source.table.as_ref(),
            PlanKind::HiveTableRelation { table, .. } => Some(&table.name),
            _ => None,
        }
    }
}
