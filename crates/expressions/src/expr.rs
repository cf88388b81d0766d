//! The expression tree.

use std::sync::{Arc, OnceLock};

use catalyst_tree::{Extent, Node};
use catalyst_types::{DataType, Dialect, Result, Span, TimeZone, Value};

use crate::{
    AggregateCall, ArithmeticMode, ArithmeticOp, Attribute, Cast, ComparisonOp, ExprId, Function, Generator,
    GroupingKind, Kernel, Lambda, Name, SortOrder, Subquery, WindowCall, WindowSpec,
};

/// An immutable expression. Cloning one is cheap. It displays as it does in a plan.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expr(pub(crate) Node<ExprKind, Facts>);

/// What an expression is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum ExprKind {
    // What the parser leaves for the analyzer to resolve.
    /// A name such as `price`, `orders.price` or `address.city`.
    UnresolvedAttribute(Vec<Name>),
    /// `df.price`: a column of one `DataFrame`, whatever else has its name. It has an id for each use of that
    /// `DataFrame` in the plan, and exactly one of them must be in sight.
    DataFrameColumn { name: Name, ids: Vec<ExprId> },
    /// A name that starts with the parameter `id` of an enclosing [`Lambda`], before that has a type.
    UnresolvedLambdaVariable { id: ExprId, parts: Vec<Name> },
    /// `*`, or `orders.*` with a qualifier.
    Star(Vec<Name>),
    /// `name(args)`, before the function is looked up.
    UnresolvedFunction {
        name: Vec<Name>,
        args: Vec<Expr>,
        distinct: bool,
        /// The condition of `FILTER (WHERE ...)`.
        filter: Option<Expr>,
        /// The keys of `WITHIN GROUP (ORDER BY ...)`.
        order: Vec<SortOrder>,
        /// `IGNORE NULLS` is true, and `RESPECT NULLS` is false.
        ignores_nulls: Option<bool>,
    },
    /// `name => value` among a call's arguments.
    NamedArgument { name: Name, value: Expr },
    /// `child.key` or `child[key]`, before the type of `child` is known.
    UnresolvedExtractValue { child: Expr, key: Expr },
    /// An item of a select list that has no name yet.
    UnresolvedAlias(Expr),
    /// A position in the select list, as in `GROUP BY 1`.
    UnresolvedOrdinal(i32),
    /// The columns of the table `target`, or of all tables, whose whole names match a regular expression.
    StarLike { target: Vec<Name>, pattern: Name },
    /// `target.* EXCEPT (except)`. With a `replacement`, that takes the place of the one excepted column.
    StarExcept { target: Vec<Name>, except: Vec<Vec<Name>>, replacement: Option<Expr> },
    /// `generator(...) AS (a, b)`.
    MultiAlias { child: Expr, names: Vec<Name> },
    /// `function OVER (spec)`, or `function OVER name` with an empty spec, before the function is looked up.
    UnresolvedWindow { function: Expr, name: Option<Name>, spec: WindowSpec },
    /// An item of `GROUP BY` that stands for several groupings.
    GroupingSets { kind: GroupingKind, sets: Vec<Vec<Expr>> },
    /// An item of a pipe operator such as `|> SELECT`. Only those of `AGGREGATE` may, and must, hold aggregates.
    PipeItem { child: Expr, clause: &'static str },

    // Leaves.
    /// A constant, such as `1` or `DATE '2020-01-01'`.
    Literal(Literal),
    /// A column of the operator's input, which is what a name resolves to.
    Attribute(Attribute),
    /// A column by its position in the input row. [`Expr::bind`] turns attributes into these.
    BoundReference { ordinal: usize, data_type: DataType, nullable: bool },
    /// A parameter of an enclosing [`Lambda`].
    LambdaVariable(Attribute),
    /// A column of the query around the subquery that this is in.
    OuterReference(Attribute),
    /// An earlier item of the same select list, until the analyzer has put that in a projection below.
    LateralAlias(Attribute),

    /// Gives the value of `child` a name and an identity, so that operators above can refer to it.
    Alias { child: Expr, name: Name, id: ExprId },
    /// `CAST(x AS type)`, as it was written or as the analyzer added it.
    Cast(Cast),
    /// `left + right` and the like, on numbers.
    Arithmetic { op: ArithmeticOp, left: Expr, right: Expr, mode: ArithmeticMode },
    /// `left < right` and the like. Once it is resolved, both sides have one type.
    Comparison { op: ComparisonOp, left: Expr, right: Expr },
    /// `a AND b`: false if either is false, even if the other is NULL.
    And(Expr, Expr),
    /// `a OR b`: true if either is true, even if the other is NULL.
    Or(Expr, Expr),
    /// `NOT a`, which is NULL if `a` is.
    Not(Expr),
    /// `a IS NULL`, which is never NULL itself.
    IsNull(Expr),
    /// `a IS NOT NULL`. The optimizer also infers these from filters and join keys.
    IsNotNull(Expr),
    /// `value IN (list)`. With no match it is NULL, rather than false, if either side holds a NULL.
    In { value: Expr, list: Vec<Expr> },
    /// `IN` with a long list of literals, which are not children: no rule needs to visit them.
    InSet { value: Expr, set: Arc<[Expr]> },
    /// `if(condition, then, otherwise)`. A NULL condition counts as false.
    If { condition: Expr, then: Expr, otherwise: Expr },
    /// `CASE WHEN ... THEN ... END`. Each branch is a condition and a value. With no `otherwise`, the rest is NULL.
    CaseWhen { branches: Vec<(Expr, Expr)>, otherwise: Option<Expr> },
    /// The first of these that is not NULL. Those after it are not computed.
    Coalesce(Vec<Expr>),
    /// `child.name`, once that is known to be the field at `ordinal`, from 0.
    GetStructField { child: Expr, ordinal: usize, name: Name },
    /// An argument of a higher-order function.
    Lambda(Lambda),

    /// A call of any other scalar function.
    Call { function: &'static Function, args: Vec<Expr>, dialect: Dialect },
    /// A function that is only another way to write `replacement`, as `nvl` is for `coalesce`. It is shown as
    /// `written` until the optimizer removes it.
    Replaceable { function: &'static Function, written: Vec<Expr>, replacement: Expr, dialect: Dialect },
    /// A call such as `sum(x)`, which gives one value for a group of rows.
    Aggregate(AggregateCall),
    /// `grouping(column)`, or `grouping_id(columns)` if `is_id`. The analyzer turns it into bits of a column.
    Grouping { columns: Vec<Expr>, is_id: bool },
    /// `function OVER (spec)`, which gives each row a value from the rows around it.
    Window(WindowCall),
    /// A query inside an expression, as in `(SELECT max(x) FROM t)` or `EXISTS (...)`.
    Subquery(Subquery),
    /// `(values) IN query`, where `query` is a [`Subquery`] of the kind `List`.
    InSubquery { values: Vec<Expr>, query: Expr },
    /// Makes any number of rows from one. Only a `Generate` operator can hold it.
    Generator { generator: &'static dyn Generator, args: Vec<Expr> },
}

/// A constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    /// It can be NULL, whatever the type.
    pub value: Value,
    /// What the value alone does not say, such as a decimal's precision or the type of a NULL.
    pub data_type: DataType,
    /// The zone that a timestamp is shown in. It is UTC for every other type.
    pub zone: TimeZone,
}

/// What follows from an expression's kind and children, worked out once.
#[derive(Default)]
pub(crate) struct Facts {
    /// `None` until every name below is resolved and every type checks.
    pub data_type: Option<DataType>,
    pub nullable: bool,
    pub foldable: bool,
    pub span: Span,
    pub extent: Extent,
    /// `None` inside if the expression is its own canonical form.
    pub canonical: OnceLock<Option<Expr>>,
    pub kernel: OnceLock<Result<Arc<dyn Kernel>>>,
}

impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Expr {
        Expr::new(kind, Span::default())
    }
}

impl Expr {
    /// An expression that was written at `span`.
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        let mut facts = Facts { span, ..Facts::default() };
        if let Some(Ok(data_type)) = kind.check_types() {
            facts.data_type = Some(data_type);
            facts.nullable = kind.nullable();
            facts.foldable = kind.foldable();
        }
        let patterns;
        (patterns, facts.extent) = kind.summary();
        Expr(Node::new(kind, patterns, facts))
    }

    /// What this expression is.
    pub fn kind(&self) -> &ExprKind {
        self.0.kind()
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        self.0.cache().span
    }

    /// How large it is, with the plans of its subqueries.
    pub fn extent(&self) -> Extent {
        self.0.cache().extent
    }

    /// The same expression, written at `span`.
    pub fn at(&self, span: Span) -> Expr {
        Expr::new(self.kind().clone(), span)
    }

    /// Whether every name in it is resolved and every type checks.
    pub fn is_resolved(&self) -> bool {
        self.0.cache().data_type.is_some()
    }

    /// The type of its values. It means nothing until the expression [is resolved](Self::is_resolved).
    pub fn data_type(&self) -> &DataType {
        self.0.cache().data_type.as_ref().unwrap_or(&DataType::Null)
    }

    /// Whether it can be NULL.
    pub fn is_nullable(&self) -> bool {
        self.0.cache().nullable
    }

    /// Whether it can be computed before the query runs.
    pub fn is_foldable(&self) -> bool {
        self.0.cache().foldable
    }
}
