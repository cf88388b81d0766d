//! The entry point: settings, a catalog, and ways to make a [`DataFrame`].

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use catalyst_catalog::Catalog;
use catalyst_execution::Workspace;
use catalyst_expressions::{Function, Literal, Name, lit};
use catalyst_logical::Plan;
use catalyst_parser::{
    bind_parameters, parse_statement, parse_statement_with, parse_view, substitute_variables,
};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::settings::WAREHOUSE_DIR;
use catalyst_types::{Error, Result, SqlConf, Value, bail};

use crate::user_rules::UserRules;
use crate::{DataFrame, QueryExecution};

/// One user's settings, temporary views and current database. Clones share them, and can be used from any thread.
#[derive(Clone)]
pub struct Session {
    pub(crate) workspace: Arc<Workspace>,
    conf: Arc<Mutex<SqlConf>>,
    initial_conf: Arc<SqlConf>,
    fixed_settings: &'static [&'static str],
    pub(crate) user_rules: UserRules,
}

impl Session {
    /// A session in the current directory. Nothing is created on disk until a statement stores something.
    pub fn new(conf: SqlConf) -> Result<Session> {
        Session::in_directory(".", conf)
    }

    /// A session whose relative paths, that of the warehouse included, start from `directory`.
    pub fn in_directory(directory: impl AsRef<Path>, conf: SqlConf) -> Result<Session> {
        let directory = directory.as_ref();
        let unusable =
            |error| Error::new("PATH_NOT_FOUND", format!("Cannot work in {}: {error}", directory.display()));
        let workspace = Workspace::new(directory.canonicalize().map_err(unusable)?, &conf)?;
        Ok(Session::over(workspace, conf))
    }

    /// A session for planning. It starts with this one's tables, views and settings, and can write nothing.
    ///
    /// What is created or dropped in it is so only in its own memory. `CREATE TABLE ... AS` declares an empty table,
    /// and `INSERT` and `TRUNCATE` do nothing.
    pub fn draft(&self) -> Session {
        self.draft_with(self.conf())
    }

    pub(crate) fn draft_with(&self, conf: SqlConf) -> Session {
        Session { user_rules: self.user_rules.copy(), ..Session::over(self.workspace.draft(), conf) }
    }

    fn over(workspace: Workspace, conf: SqlConf) -> Session {
        Session {
            workspace: Arc::new(workspace),
            conf: Arc::new(Mutex::new(conf.clone())),
            initial_conf: Arc::new(conf),
            fixed_settings: &[],
            user_rules: UserRules::default(),
        }
    }

    /// Runs one statement. A query is only analyzed, and runs when its rows are asked for. A command runs now.
    pub fn sql(&self, statement: &str) -> Result<DataFrame> {
        self.run(self.plan(statement)?)
    }

    /// Like [`sql`](Self::sql), with values for the statement's parameters: in order for `?`, and by name for `:name`.
    /// Nothing in a value is read as SQL.
    ///
    /// ```
    /// # let session = catalyst_session::Session::new(Default::default())?;
    /// let rows = session.sql_with("SELECT upper(:item)", &[(Some("item"), "it's tea".into())])?.collect()?;
    /// assert_eq!(rows, [["IT'S TEA".into()]]);
    /// # Ok::<(), catalyst_session::types::Error>(())
    /// ```
    pub fn sql_with(&self, statement: &str, parameters: &[(Option<&str>, Value)]) -> Result<DataFrame> {
        let conf = self.conf();
        let argument = |(name, value): &(Option<&str>, Value)| {
            let data_type = lit(value.clone()).data_type().clone();
            (name.map(Into::into), Literal { value: value.clone(), data_type, zone: conf.dialect().zone })
        };
        self.sql_with_literals(statement, &Vec::from_iter(parameters.iter().map(argument)))
    }

    /// Like [`sql_with`](Self::sql_with), for values that come with their types.
    pub fn sql_with_literals(
        &self,
        statement: &str,
        parameters: &[(Option<Name>, Literal)],
    ) -> Result<DataFrame> {
        let bound = bind_parameters(&substitute_variables(statement, &self.conf())?, parameters)?;
        // Positions would be those of the bound text.
        self.plan_substituted(&bound).and_then(|execution| self.run(execution)).map_err(Error::without_span)
    }

    fn run(&self, execution: QueryExecution) -> Result<DataFrame> {
        // Several inserts have all been checked before the first runs.
        if let Some(inserts @ [earlier @ .., last]) = execution.analyzed().as_several_inserts() {
            self.workspace.check_independent(inserts, execution.conf())?;
            earlier.iter().try_for_each(|insert| self.data_frame(insert.clone()).map(drop))?;
            return self.data_frame(last.clone());
        }
        DataFrame::new(execution)
    }

    /// Parses and analyzes one statement, and runs nothing, even if it is a command.
    pub fn plan(&self, statement: &str) -> Result<QueryExecution> {
        self.plan_substituted(&substitute_variables(statement, &self.conf())?)
    }

    fn plan_substituted(&self, statement: &str) -> Result<QueryExecution> {
        QueryExecution::new(self, parse_statement_with(statement, &self.conf(), &|sql| self.constant(sql))?)
    }

    /// Computes an expression for the parser.
    pub(crate) fn constant(&self, sql: &str) -> Result<Literal> {
        let conf = self.conf();
        let query =
            self.data_frame(parse_view(&format!("SELECT ({sql})"), &conf, Some(&|sql| self.constant(sql)))?)?;
        let plan = query.query_execution().analyzed();
        if plan.contains(Pattern::Subquery | Pattern::Nondeterministic) {
            bail!("NOT_A_CONSTANT_STRING.NOT_CONSTANT", "{sql} is not a constant.");
        }
        let value = query.collect()?.into_iter().flatten().next().unwrap_or(Value::Null);
        Ok(Literal { value, data_type: plan.output()[0].data_type.clone(), zone: conf.dialect().zone })
    }

    /// Replaces a statement's variables, and parses it.
    pub fn parse(statement: &str, conf: &SqlConf) -> Result<Plan> {
        parse_statement(&substitute_variables(statement, conf)?, conf)
    }

    /// Like [`sql`](Self::sql), for a plan that was built in Rust. It may hold unresolved names.
    pub fn data_frame(&self, plan: Plan) -> Result<DataFrame> {
        DataFrame::new(QueryExecution::new(self, plan)?)
    }

    /// Lets this session's SQL call a scalar function, an aggregate or a generator of the program's own. Its name
    /// must not be taken.
    pub fn register_function(&self, function: &'static Function) -> Result<()> {
        self.workspace.catalog.functions().register(function)
    }

    /// Its databases, tables, views and functions.
    pub fn catalog(&self) -> &Catalog {
        &self.workspace.catalog
    }

    /// The settings as they are now.
    pub fn conf(&self) -> SqlConf {
        self.lock_conf().clone()
    }

    /// Changes a setting or a variable, as `SET key=value` does.
    pub fn set(&self, key: &str, value: &str) -> Result<()> {
        let mut conf = self.lock_conf();
        let mut changed = conf.clone();
        let outcome = changed.set(key, value);
        // A key can be spelled in several ways, so it is the effect that is checked.
        if let Some(key) =
            self.fixed_settings().find(|fixed| *fixed == key || changed.text(fixed) != conf.text(fixed))
        {
            bail!(
                "CANNOT_MODIFY_STATIC_CONFIG",
                "{key} is fixed once a session has started. Give it with --conf."
            );
        }
        outcome.map(|()| *conf = changed)
    }

    /// The same session, in which these settings cannot be changed either.
    pub fn with_fixed_settings(self, fixed_settings: &'static [&'static str]) -> Session {
        Session { fixed_settings, ..self }
    }

    /// The keys that [`set`](Self::set) refuses.
    pub fn fixed_settings(&self) -> impl Iterator<Item = &'static str> {
        self.fixed_settings.iter().copied().chain([WAREHOUSE_DIR.key])
    }

    /// Puts one setting, or all of them, back to what the session started with.
    pub fn reset(&self, key: Option<&str>) -> Result<()> {
        let mut conf = self.lock_conf();
        let Some(key) = key else {
            *conf = SqlConf::clone(&self.initial_conf);
            return Ok(());
        };
        conf.unset(key);
        self.initial_conf
            .changed()
            .filter(|(initial, _)| *initial == key || self.fixed_settings().any(|fixed| fixed == *initial))
            .try_for_each(|(key, value)| conf.set(key, value))
    }

    fn lock_conf(&self) -> MutexGuard<'_, SqlConf> {
        self.conf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
