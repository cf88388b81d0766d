//! The physical operators.

mod aggregate;
mod join;
mod output;
mod scan;
mod subquery;
mod traverse;
mod window;

use std::sync::{Arc, OnceLock};

pub use aggregate::{Aggregate, AggregateMode, AggregateStep, AggregateStrategy};
use catalyst_expressions::{Attribute, Expr, ExprId, SortOrder};
use catalyst_logical::{Command, Plan, Range};
use catalyst_tree::{Node, TreeNode};
use catalyst_types::Row;
pub use join::{BuildSide, Join, JoinStrategy};
pub use scan::{FileScan, HiveTableScan};
pub use window::{Window, WindowGroupLimit};

use crate::{Partitioning, SortedBy};

/// An immutable physical plan. Cloning one is cheap. It displays as `EXPLAIN` shows it.
///
/// Its rows come in *partitions*. Most operators work on each partition alone, and only an exchange moves
/// rows from one to another. Expressions name their input columns by id: bind them to the child's output.
#[derive(Clone, PartialEq)]
pub struct SparkPlan(pub(crate) Node<SparkPlanKind, Facts>);

/// What an operator is.
#[derive(Clone, PartialEq)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum SparkPlanKind {
    // Leaves.
    /// One row with no columns.
    OneRowRelation,
    /// Rows that are held in the plan itself.
    LocalTableScan { output: Vec<Attribute>, rows: Arc<[Row]> },
    /// The numbers of `range`, cut into `slices` partitions of consecutive numbers.
    Range { range: Range, slices: usize },
    /// Reads the files of a data source, such as Parquet.
    FileScan(FileScan),
    /// Reads a table's files with its Hive serde.
    HiveTableScan(HiveTableScan),
    /// A recursive CTE. `anchor` and `step` stay logical, and are not children: each round plans `step` anew,
    /// over the rows of the round before. The fields are those of [`catalyst_logical::PlanKind::UnionLoop`].
    UnionLoop {
        id: u64,
        anchor: Plan,
        step: Plan,
        output: Vec<Attribute>,
        limit: Option<i32>,
        max_level: Option<i32>,
    },

    // Operators that work on each partition alone.
    /// Each item is an attribute or an alias.
    Project { list: Vec<Expr>, child: SparkPlan },
    /// Keeps the rows for which `condition` is true.
    Filter { condition: Expr, child: SparkPlan },
    /// Keeps about a `fraction` of the rows: those for which `keeps`, a random draw from `seed`, is true.
    Sample { fraction: f64, seed: i64, keeps: Expr, child: SparkPlan },
    /// Gives the `required` columns of each input row, followed by each row that `generator` makes from it.
    Generate {
        generator: Expr,
        required: Vec<Attribute>,
        generated: Vec<Attribute>,
        /// Whether an input row that generates nothing is kept, with NULLs.
        outer: bool,
        child: SparkPlan,
    },
    /// Gives each input row once for each of `projections`.
    Expand { projections: Vec<Vec<Expr>>, output: Vec<Attribute>, child: SparkPlan },
    /// Computes the calls that have `OVER`, from sorted rows.
    Window(Window),
    /// Drops early the rows that a filter on their rank would drop.
    WindowGroupLimit(WindowGroupLimit),
    /// One pass of a `GROUP BY`. Most take two, with an exchange between them.
    Aggregate(Aggregate),
    /// Orders each partition. If it is `global`, its input is partitioned by ranges of the same order, so the
    /// partitions one after another are in order too.
    Sort { order: Vec<SortOrder>, global: bool, child: SparkPlan },
    /// Pairs the rows of two inputs, in the way that the planner chose.
    Join(Join),
    /// The partitions of each input in turn, or, if all inputs are partitioned alike, their first partitions
    /// together, then their second, and so on. Columns are matched by position.
    Union(Vec<SparkPlan>),

    // Limits.
    /// The first `limit` rows of each partition.
    LocalLimit { limit: usize, child: SparkPlan },
    /// Some rows of its input, which is a single partition.
    GlobalLimit { rows: RowRange, child: SparkPlan },
    /// Some rows of its input's partitions, read one after another. It is only ever at the root of a query.
    CollectLimit { rows: RowRange, child: SparkPlan },
    /// Computes `list` for some rows of the whole input in `order`, without sorting the rest. There is a
    /// limit.
    TakeOrderedAndProject { rows: RowRange, order: Vec<SortOrder>, list: Vec<Expr>, child: SparkPlan },

    // Operators that move rows between partitions.
    /// A shuffle: sends each row to the partition that `shuffle` picks for it.
    Exchange { shuffle: Shuffle, origin: ShuffleOrigin, child: SparkPlan },
    /// Merges neighbouring partitions, with no shuffle, until there are at most `partitions`.
    Coalesce { partitions: usize, child: SparkPlan },
    /// Gives all of its input to every partition of a join: as a hash table if there are `keys`.
    BroadcastExchange {
        keys: Vec<Expr>,
        /// Whether the table also records that some key was NULL, for a [null-aware](Join::null_aware) join.
        null_aware: bool,
        child: SparkPlan,
    },
    /// The rows of `exchange`, under other column ids. That [same](catalyst_tree::TreeNode::is_same) node is
    /// elsewhere in the plan, and is not a child of this one.
    ReusedExchange { output: Vec<Attribute>, exchange: SparkPlan },

    // The roots of the plans inside expressions. See [`SparkPlan::of`].
    /// Runs `child` once, before the operator that holds it. It is `scalar`, or else the list of an `IN`.
    Subquery { id: ExprId, scalar: bool, child: SparkPlan },
    /// The result of that [same](catalyst_tree::TreeNode::is_same) `Subquery` elsewhere in the plan, which is
    /// not a child of this one.
    ReusedSubquery(SparkPlan),

    // Markers, which pass their input on as it is.
    /// Where a scan's batches of columns become rows.
    ColumnarToRow(SparkPlan),
    /// The top of a stage: the operators from here down to the next `InputAdapter`s are compiled together.
    WholeStageCodegen { stage: usize, child: SparkPlan },
    /// Where a stage reads from an operator that is not part of it.
    InputAdapter(SparkPlan),

    // Commands.
    /// Runs a [`DataWritingCommand`](catalyst_logical::command::DataWritingCommand) on the rows of `child`,
    /// which is its query, planned.
    DataWritingCommand { command: Command, child: SparkPlan },
    /// Runs any other command.
    ExecutedCommand(Command),
}

/// The rows that are left after keeping the first `limit` and then dropping the first `offset` of those.
/// `LIMIT 10 OFFSET 5` has a `limit` of 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowRange {
    /// `None` for an `OFFSET` with no `LIMIT`.
    pub limit: Option<usize>,
    /// Zero if there is no `OFFSET`.
    pub offset: usize,
}

/// How an exchange chooses the partition of each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Shuffle {
    /// All rows go to one partition.
    Single,
    /// Rows with equal keys go to the same partition.
    Hash { keys: Vec<Expr>, partitions: usize },
    /// Every row of a partition comes before every row of the next in `order`.
    Range { order: Vec<SortOrder>, partitions: usize },
    /// Rows are dealt out in turn, whatever they hold.
    RoundRobin { partitions: usize },
}

/// Why there is an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShuffleOrigin {
    /// The operator above needs it.
    EnsureRequirements,
    /// The query asks for it, and leaves the number of partitions to the engine.
    RepartitionByColumn,
    /// The query asks for it, and for that number of partitions.
    RepartitionByNumber,
    /// The query asks for even partitions, and names neither keys nor a number.
    Rebalance,
}

/// What follows from an operator's kind and children, worked out at most once.
#[derive(Default)]
pub(crate) struct Facts {
    pub output: OnceLock<Vec<Attribute>>,
    pub partitioning: OnceLock<Partitioning>,
    pub ordering: OnceLock<Vec<SortedBy>>,
}

impl From<SparkPlanKind> for SparkPlan {
    fn from(kind: SparkPlanKind) -> SparkPlan {
        let patterns = kind.patterns();
        SparkPlan(Node::new(kind, patterns, Facts::default()))
    }
}

impl SparkPlan {
    /// What this operator is.
    pub fn kind(&self) -> &SparkPlanKind {
        self.0.kind()
    }

    /// This operator over another input. It must have exactly one.
    pub(crate) fn with_child(&self, child: SparkPlan) -> SparkPlan {
        self.map_children(|_| child.clone())
    }

    /// `list` computed from each row of this plan.
    pub(crate) fn project(&self, list: Vec<Expr>) -> SparkPlan {
        SparkPlanKind::Project { list, child: self.clone() }.into()
    }

    /// This plan's rows, moved as the operator above requires.
    pub(crate) fn shuffled(&self, shuffle: Shuffle) -> SparkPlan {
        SparkPlanKind::Exchange { shuffle, origin: ShuffleOrigin::EnsureRequirements, child: self.clone() }
            .into()
    }

    /// This plan with each partition in `order`.
    pub(crate) fn sort_locally(&self, order: Vec<SortOrder>) -> SparkPlan {
        SparkPlanKind::Sort { order, global: false, child: self.clone() }.into()
    }
}
