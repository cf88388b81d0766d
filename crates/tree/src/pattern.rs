//! A summary of what a subtree contains, so that a rule can skip subtrees that it cannot touch.

use std::ops::{BitOr, BitOrAssign};

/// A kind of node that some rule looks for. A plan's patterns include those of its expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    // Expressions
    /// A resolved call such as `sum(x)`.
    AggregateCall,
    /// `expression AS name`.
    Alias,
    /// `AND` or `OR`.
    AndOr,
    /// `+`, `-`, `*`, `/`, `DIV` or `%`.
    Arithmetic,
    /// A resolved column.
    Attribute,
    /// A resolved call of a scalar function that has no node of its own.
    Call,
    /// A cast that was written, or that the analyzer added.
    Cast,
    /// `coalesce(...)`.
    Coalesce,
    /// An expression that has no vector kernel and runs in the row interpreter.
    CodegenFallback,
    /// `=`, `<=>`, `<`, `<=`, `>` or `>=`.
    Comparison,
    /// `if` or `CASE`.
    Conditional,
    /// A generator, whether or not a `Generate` holds it yet.
    Generator,
    /// `column.field`, once it is resolved.
    GetStructField,
    /// `ROLLUP`, `CUBE`, `GROUPING SETS`, `grouping()` or `grouping_id()`.
    Grouping,
    /// `IN` with a list, rather than a subquery.
    In,
    /// A lambda, or one of its parameters.
    Lambda,
    /// A use of an earlier item of the same select list.
    LateralAlias,
    /// Any constant, `NULL` included.
    Literal,
    /// An expression that can give another answer for the same row, such as `rand()`.
    Nondeterministic,
    /// `NOT`, which `<>` and `NOT IN` also give.
    Not,
    /// `IS NULL` or `IS NOT NULL`.
    NullCheck,
    /// The constant `NULL`, of any type.
    NullLiteral,
    /// A column of the query around a subquery.
    OuterReference,
    /// An item of a pipe operator such as `|> SELECT`.
    PipeItem,
    /// A function that is another way to write some expression, such as `nvl`.
    Replaceable,
    /// `*`, `* EXCEPT (...)`, or a pattern of column names.
    Star,
    /// A query inside an expression.
    Subquery,
    /// `function OVER window`, resolved or not.
    WindowCall,
    /// An item of a select list that has no name yet.
    UnresolvedAlias,
    /// A column name or a field access that is not resolved yet.
    UnresolvedAttribute,
    /// A call whose function is not looked up yet.
    UnresolvedFunction,
    /// A position in the select list, as in `GROUP BY 1`.
    UnresolvedOrdinal,

    // Logical operators
    /// `GROUP BY`, or an aggregation of all rows.
    Aggregate,
    /// A statement that is not a query.
    Command,
    /// A `WITH` clause, or a definition or reference that comes from one.
    Cte,
    /// `SELECT DISTINCT`, or `UNION` without `ALL`.
    Distinct,
    /// `EXCEPT`, with or without `ALL`.
    Except,
    /// The operator that repeats rows, as for grouping sets.
    Expand,
    /// `/*+ ... */`, resolved or not.
    Hint,
    /// `PIVOT` or `UNPIVOT`.
    Pivot,
    /// `DISTRIBUTE BY`, or a hint such as `REPARTITION`.
    Repartition,
    /// A window operator, its group limit, or a `WINDOW` clause.
    Window,
    /// `WHERE`, or a resolved `HAVING`.
    Filter,
    /// `LATERAL VIEW`, or the operator that runs a select list's generator.
    Generate,
    /// `INTERSECT`, with or without `ALL`.
    Intersect,
    /// A join of any kind, lateral and domain joins included.
    Join,
    /// `LIMIT` or `OFFSET`.
    Limit,
    /// Rows that are held in the plan, as from `VALUES`.
    LocalRelation,
    /// A select list.
    Project,
    /// A table, a set of files, or `range()`.
    Relation,
    /// `ORDER BY` or `SORT BY`.
    Sort,
    /// A name for a relation, or the boundary between the steps of a pipe.
    SubqueryAlias,
    /// `UNION ALL`.
    Union,
    /// A recursive CTE, or its reference to itself.
    UnionLoop,
    /// `HAVING` or `QUALIFY`, before it becomes a filter.
    UnresolvedHaving,
    /// A name, an inline table or a table function that is not resolved yet.
    UnresolvedRelation,
    /// A view's query, in the place of its name.
    View,

    /// Every node has this pattern: with it, a traversal skips nothing.
    Any,
}

/// A set of [`Pattern`]s, written `Pattern::Filter | Pattern::Join`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patterns(u128);

impl Patterns {
    /// Whether the two sets share a pattern.
    pub fn intersects(self, other: impl Into<Patterns>) -> bool {
        self.0 & other.into().0 != 0
    }
}

impl From<Pattern> for Patterns {
    fn from(pattern: Pattern) -> Self {
        Patterns(1 << pattern as u32)
    }
}

impl<P: Into<Patterns>> BitOr<P> for Patterns {
    type Output = Patterns;

    fn bitor(self, other: P) -> Patterns {
        Patterns(self.0 | other.into().0)
    }
}

impl<P: Into<Patterns>> BitOr<P> for Pattern {
    type Output = Patterns;

    fn bitor(self, other: P) -> Patterns {
        Patterns::from(self) | other
    }
}

impl<P: Into<Patterns>> BitOrAssign<P> for Patterns {
    fn bitor_assign(&mut self, other: P) {
        *self = *self | other;
    }
}
