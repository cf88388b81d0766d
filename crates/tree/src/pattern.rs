//! A summary of what a subtree contains, so that a rule can skip subtrees that it cannot touch.

use std::ops::{BitOr, BitOrAssign};

/// A kind of node that some rule looks for. A plan's patterns include those of its expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    // Expressions
    AggregateCall,
    Alias,
    AndOr,
    Arithmetic,
    Attribute,
    Call,
    Cast,
    Coalesce,
    /// An expression that has no vector kernel and runs in the row interpreter.
    CodegenFallback,
    Comparison,
    /// `if` or `CASE`.
    Conditional,
    /// A generator, whether or not a `Generate` holds it yet.
    Generator,
    GetStructField,
    /// `ROLLUP`, `CUBE`, `GROUPING SETS`, `grouping()` or `grouping_id()`.
    Grouping,
    In,
    /// A lambda, or one of its parameters.
    Lambda,
    LateralAlias,
    Literal,
    /// An expression that can give another answer for the same row, such as `rand()`.
    Nondeterministic,
    Not,
    /// `IS NULL` or `IS NOT NULL`.
    NullCheck,
    NullLiteral,
    OuterReference,
    PipeItem,
    Replaceable,
    Star,
    Subquery,
    /// `function OVER window`, resolved or not.
    WindowCall,
    UnresolvedAlias,
    /// A column name or a field access that is not resolved yet.
    UnresolvedAttribute,
    UnresolvedFunction,
    UnresolvedOrdinal,

    // Logical operators
    Aggregate,
    Command,
    /// A `WITH` clause, or a definition or reference that comes from one.
    Cte,
    Distinct,
    Except,
    Expand,
    Hint,
    /// `PIVOT` or `UNPIVOT`.
    Pivot,
    Repartition,
    Window,
    Filter,
    Generate,
    Intersect,
    Join,
    Limit,
    LocalRelation,
    Project,
    /// A table, a set of files, or `range()`.
    Relation,
    Sort,
    SubqueryAlias,
    Union,
    /// A recursive CTE, or its reference to itself.
    UnionLoop,
    UnresolvedHaving,
    /// A name, an inline table or a table function that is not resolved yet.
    UnresolvedRelation,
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
