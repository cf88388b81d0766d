//! The analyzer's batches, and what its rules can consult.

use std::sync::Arc;

use catalyst_catalog::Catalog;
use catalyst_logical::Plan;
use catalyst_logical::limits::check_extent;
use catalyst_tree::{Batch, Phase, Trace, TreeNode};
use catalyst_types::{Dialect, Error, Result, SqlConf};

use crate::Environment;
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

/// Resolves one statement against a catalog, under one set of settings.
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
    /// Shared with the analyzers of the views inside this statement.
    pub(crate) large_views: LargeViews,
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
        Analyzer {
            catalog,
            environment,
            conf,
            dialect,
            database,
            view_depth: 0,
            sees_session: true,
            large_views: LargeViews::default(),
        }
    }

    /// The resolved plan, or the first mistake in `plan`. Each change is recorded in `trace`.
    pub fn analyze(&self, plan: &Plan, trace: &mut Trace<Plan>) -> Result<Plan> {
        self.admit(plan)?;
        let plan = Batch::run_all(SUBSTITUTION, plan, self, trace)?;
        let mut plan = self.resolve_traced(&plan, trace)?;
        // A name is read as a variable only when nothing else can be done, and that may let the rules go on.
        while let with_variables = Batch::run_all(LAST_RESORT, &plan, self, trace)?
            && with_variables != plan
        {
            plan = self.resolve_traced(&with_variables, trace)?;
        }
        // Each insert of `FROM t INSERT ... INSERT ...` is finished as if it stood alone.
        let mut finish = |statement: &Plan| Batch::run_all(FINISHING, statement, self, trace);
        let plan =
            if plan.as_several_inserts().is_some() { plan.try_map_children(finish)? } else { finish(&plan)? };
        check_analysis(&plan, self)?;
        plan.set_finished();
        Ok(plan)
    }

    /// This analyzer under other settings, as for SQL that was stored with them.
    pub(crate) fn with_conf(&self, conf: SqlConf) -> Analyzer {
        Analyzer { dialect: conf.dialect(), conf, ..self.clone() }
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
