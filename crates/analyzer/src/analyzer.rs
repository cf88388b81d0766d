//! The analyzer's batches, and what its rules can consult.

use std::sync::Arc;

use catalyst_catalog::Catalog;
use catalyst_expressions::Expr;
use catalyst_logical::limits::check_extent;
use catalyst_logical::{CatalogTable, FileSource, PartitionedBy, Plan, Properties};
use catalyst_tree::{Batch, Patterns, Phase, Trace, TreeNode};
use catalyst_types::{DataType, Dialect, Error, Result, Schema, SqlConf};

use crate::check::check_analysis;
use crate::coercion::*;
use crate::long_chains::resolve_links;
use crate::references::*;
use crate::relations::*;
use crate::reshaping::*;
use crate::subqueries::*;
use crate::windows::*;
use crate::writes::*;

static SUBSTITUTION: &[Batch<Analyzer>] = &[
    Batch::once("Substitution", &[&CTESubstitution, &WindowsSubstitution]),
    Batch::once("Apply Limit All", &[&ApplyLimitAll]),
    Batch::once("Hints", &[&ResolveHints]),
];

static RESOLUTION: &[Batch<Analyzer>] = &[Batch::fixed_point(
    "Resolution",
    &[
        &ResolveRelations,
        &DeduplicateRelations,
        &ResolveReferences,
        &ResolveColumnDefaultInCommandInputQuery,
        &ResolveLiteralFunctions,
        &ResolveCurrentLike,
        &ResolveGroupingAnalytics,
        &ResolvePivot,
        &ResolveUnpivot,
        &ResolveOrdinalInOrderByAndGroupBy,
        &ExtractGenerator,
        &ResolveFunctions,
        &ResolveSchemaArguments,
        &ResolveWindowFrame,
        &ValidateAndStripPipeExpressions,
        &ResolveAliases,
        &ResolveSubquery,
        &ResolveSubqueryColumnAliases,
        &ResolveNaturalAndUsingJoin,
        &ExtractWindowExpressions,
        &GlobalAggregates,
        &ResolveAggregateFunctions,
        &ResolveQualify,
        &ResolveLateralColumnAliasReference,
        &ResolveLambdaVariables,
        &TimeWindowing,
        &SessionWindowing,
        &ResolveInlineTables,
        &ResolveBinaryArithmetic,
        &ResolveUnion,
        &WidenSetOperationTypes,
        &TypeCoercion,
        &ResolveWithCTE,
        &ResolveSQLOnFile,
    ],
)];

static LAST_RESORT: &[Batch<Analyzer>] = &[Batch::once("Variables", &[&ResolveVariables])];

static FINISHING: &[Batch<Analyzer>] = &[
    Batch::once(
        "Post-Hoc Resolution",
        &[
            &ApplyCharTypePadding,
            &RelationConversions,
            &PreprocessTableInsertion,
            &DataSourceAnalysis,
            &HiveAnalysis,
        ],
    ),
    Batch::once("Nondeterministic", &[&PullOutNondeterministic]),
    Batch::once("Cleanup", &[&CleanupAliases]),
];

/// What the analyzer needs from the layers that it does not stand on.
pub trait Environment: Send + Sync {
    /// Parses the stored text of a view.
    fn parse_view(&self, text: &str, conf: &SqlConf) -> Result<Plan>;

    /// Parses a schema that is written as DDL, such as `item STRING, price DOUBLE`.
    fn parse_schema(&self, text: &str, conf: &SqlConf) -> Result<DataType>;

    /// Fails unless `provider` names a file format that is built.
    fn check_provider(&self, provider: &str) -> Result<()>;

    /// Looks at the files at `path`, which must exist, and infers their columns unless `schema` gives them.
    fn open_files(
        &self,
        provider: &str,
        path: &str,
        options: &Properties,
        schema: Option<Schema>,
        conf: &SqlConf,
    ) -> Result<FileSource>;

    /// The size of the data files at `location`, which is zero if nothing is there, and which columns of `schema` are
    /// in the names of its subdirectories.
    fn survey(&self, location: &str, schema: &Schema) -> Result<(u64, Option<PartitionedBy>)>;

    /// What will find the partitions that the catalog has for `table`. It looks at nothing yet.
    fn partitions_of(&self, table: &CatalogTable) -> PartitionedBy;
}

/// Resolves plans against one catalog, under one set of settings.
#[derive(Clone)]
pub struct Analyzer {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) environment: Arc<dyn Environment>,
    pub(crate) conf: SqlConf,
    pub(crate) dialect: Dialect,
    /// The database that a table's name is looked up in.
    pub(crate) database: String,
    /// How many views are being expanded around the plan in hand.
    pub(crate) view_depth: usize,
    /// A stored view outlives the session, so temporary views and variables must not change its meaning.
    pub(crate) sees_session: bool,
}

impl Phase for Analyzer {
    type Tree = Plan;
    type Error = Error;

    /// A pass resolves at least one level of nesting, and a query can be as deep as the parser allows.
    fn max_passes(&self) -> usize {
        100_000
    }

    fn admit(&self, plan: &Plan) -> Result<()> {
        check_extent(plan.extent())
    }

    fn did_not_settle(&self, batch: &str) -> Result<()> {
        Err(Error::internal(format!("The analyzer's batch {batch} never reached a fixed point.")))
    }
}

impl Analyzer {
    /// An analyzer that looks for unqualified names in the database that is current now.
    pub fn new(catalog: Arc<Catalog>, environment: Arc<dyn Environment>, conf: SqlConf) -> Analyzer {
        let (dialect, database) = (conf.dialect(), catalog.current_database());
        Analyzer { catalog, environment, conf, dialect, database, view_depth: 0, sees_session: true }
    }

    /// The resolved plan, or the first mistake in `plan`. Each change is recorded in `trace`.
    pub fn analyze(&self, plan: &Plan, trace: &mut Trace<Plan>) -> Result<Plan> {
        self.admit(plan)?;
        let plan = Batch::run_all(SUBSTITUTION, plan, self, trace)?;
        let mut plan = self.resolve_traced(&plan, trace)?;
        while let with_variables = Batch::run_all(LAST_RESORT, &plan, self, trace)?
            && with_variables != plan
        {
            plan = self.resolve_traced(&with_variables, trace)?;
        }
        let mut finish = |statement: &Plan| Batch::run_all(FINISHING, statement, self, trace);
        let plan =
            if plan.as_several_inserts().is_some() { plan.try_map_children(finish)? } else { finish(&plan)? };
        check_analysis(&plan, self)?;
        plan.set_finished();
        Ok(plan)
    }

    /// Resolves as much of `plan` as can be, and complains about nothing that is left.
    pub(crate) fn resolve(&self, plan: &Plan) -> Result<Plan> {
        self.resolve_traced(plan, &mut Trace::default())
    }

    fn resolve_traced(&self, plan: &Plan, trace: &mut Trace<Plan>) -> Result<Plan> {
        let mut resolve = |part: &Plan| Batch::run_all(RESOLUTION, part, self, trace);
        resolve_links(plan, &mut resolve).and_then(|plan| resolve(&plan))
    }
}

/// Rewrites the unresolved operators from the leaves up. Resolved subtrees are finished, and are skipped.
pub(crate) fn resolve_operators(
    plan: &Plan,
    patterns: impl Into<Patterns>,
    mut rewrite: impl FnMut(&Plan) -> Result<Option<Plan>>,
) -> Result<Plan> {
    fn visit(
        plan: &Plan,
        patterns: Patterns,
        rewrite: &mut dyn FnMut(&Plan) -> Result<Option<Plan>>,
    ) -> Result<Plan> {
        if !plan.contains(patterns) || plan.is_resolved() {
            return Ok(plan.clone());
        }
        let plan = plan.try_map_children(|child| visit(child, patterns, rewrite))?;
        Ok(rewrite(&plan).map_err(|error| error.at(plan.span()))?.unwrap_or(plan))
    }
    visit(plan, patterns.into(), &mut rewrite)
}

/// Rewrites the unresolved parts of expressions in the same way.
pub(crate) fn resolve_expressions(
    plan: &Plan,
    patterns: impl Into<Patterns>,
    mut rewrite: impl FnMut(&Expr) -> Result<Option<Expr>>,
) -> Result<Plan> {
    fn visit(
        expr: &Expr,
        patterns: Patterns,
        rewrite: &mut dyn FnMut(&Expr) -> Result<Option<Expr>>,
    ) -> Result<Expr> {
        if !expr.contains(patterns) || expr.is_resolved() {
            return Ok(expr.clone());
        }
        let expr = expr.try_map_children(|child| visit(child, patterns, rewrite))?;
        Ok(rewrite(&expr)?.unwrap_or(expr))
    }
    let patterns = patterns.into();
    resolve_operators(plan, patterns, |operator| {
        let mut located = |expr: &Expr| rewrite(expr).map_err(|error| error.at(expr.span()));
        operator.try_map_expressions(|expr| visit(expr, patterns, &mut located)).map(Some)
    })
}
