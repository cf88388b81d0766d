//! A plan as text that changes only when the plan does.
//!
//! ```text
//! -- catalyst plan snapshot, format 1
//! -- spark.sql.ansi.enabled=true
//! ...
//!
//! == Physical Plan ==
//! *(1) Range (0, 9, step=1, splits=4)
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;

use catalyst_logical::Plan;
use catalyst_types::ambient::Scope;
use catalyst_types::settings::*;
use catalyst_types::{Result, bail};

use crate::{DataFrame, PlanPhase, QueryExecution, Session};

/// How every snapshot starts. The format's version follows.
pub const SNAPSHOT_HEADING: &str = "-- catalyst plan snapshot, format ";
/// Raised whenever the layout of a snapshot changes.
pub const SNAPSHOT_FORMAT: u32 = 1;

/// Defaults that come from the machine, or that would cut off part of a plan, and what a snapshot has in their place.
const STEADY_DEFAULTS: [(&str, &str); 4] = [
    (SESSION_TIME_ZONE.key, "UTC"),
    (LEAF_NODE_PARALLELISM.key, "4"),
    (MAX_METADATA_STRING_LENGTH.key, "1000000"),
    (MAX_TO_STRING_FIELDS.key, "1000000"),
];

/// These shape nearly every plan, so they are recorded even if they were never set.
const ALWAYS_RECORDED: [&str; 5] = [
    ANSI_ENABLED.key,
    AUTO_BROADCAST_JOIN_THRESHOLD.key,
    LEAF_NODE_PARALLELISM.key,
    SESSION_TIME_ZONE.key,
    SHUFFLE_PARTITIONS.key,
];

impl Session {
    /// The plan of a statement, for a golden test. Nothing is run.
    ///
    /// The text is the same on any machine, in any directory and whatever was planned before. The setting
    /// `catalyst.snapshot.phases` says which plans it has.
    ///
    /// ```
    /// # let session = catalyst_session::Session::new(Default::default())?;
    /// let plan = session.snapshot("SELECT id, 'Brand#12' AS brand FROM range(9)")?;
    /// assert!(plan.contains("Project [id#1L, Brand#12 AS brand#2]"));
    /// # Ok::<(), catalyst_session::types::Error>(())
    /// ```
    pub fn snapshot(&self, statement: &str) -> Result<String> {
        self.snapshot_of(|conf| Session::parse(statement, conf))
    }

    /// A [draft](Self::draft) whose defaults are those of a snapshot. A view keeps the settings that it was made
    /// under, so views for a snapshot are best declared here.
    pub fn for_snapshots(&self) -> Result<Session> {
        Ok(self.draft_with(steady(self.conf())?))
    }

    /// Like [`DataFrame::snapshot`], where even the seeds and the time zone that `build` picks up are a snapshot's.
    pub fn snapshot_built(&self, build: impl FnOnce(&Session) -> Result<DataFrame>) -> Result<String> {
        self.snapshot_of(|_| Ok(build(&self.for_snapshots()?)?.query_execution().parsed().clone()))
    }

    fn snapshot_of(&self, parse: impl FnOnce(&SqlConf) -> Result<Plan>) -> Result<String> {
        let conf = steady(self.conf())?;
        let (phases, mut text) = (phases(&conf)?, heading(&conf));
        let warehouse = self.workspace.catalog.warehouse().root();
        let roots =
            vec![(warehouse.into(), "spark-warehouse"), (self.workspace.working_directory.clone(), ".")];
        Scope::frozen(roots).run(|| {
            let statement = QueryExecution::under(self, conf.clone(), parse(&conf)?)?;
            let query = statement.inner_query()?;
            for (execution, whose) in
                [(&statement, "")].into_iter().chain(query.iter().map(|query| (query, " of its query")))
            {
                for phase in &phases {
                    _ = write!(text, "\n== {}{whose} ==\n{}", phase.title(), execution.outline(*phase)?);
                }
            }
            Ok(text)
        })
    }
}

impl DataFrame {
    /// Like [`Session::snapshot`], for a query that was built in Rust.
    pub fn snapshot(&self) -> Result<String> {
        let execution = self.query_execution();
        execution.session.snapshot_of(|_| Ok(execution.parsed().clone()))
    }
}

fn steady(mut conf: SqlConf) -> Result<SqlConf> {
    for (key, value) in STEADY_DEFAULTS {
        if !conf.changed().any(|(changed, _)| changed == key) {
            conf.set(key, value)?;
        }
    }
    Ok(conf)
}

fn phases(conf: &SqlConf) -> Result<Vec<PlanPhase>> {
    let phase = |name: &str| match PlanPhase::named(name) {
        Some(phase) => Ok(phase),
        None => {
            let known = PlanPhase::ALL.map(PlanPhase::name).join(", ");
            bail!(
                "INVALID_CONF_VALUE",
                "{} names '{name}', which is not one of {known}.",
                SNAPSHOT_PHASES.key
            )
        }
    };
    conf.get(&SNAPSHOT_PHASES).split(',').map(phase).collect()
}

/// Variables are left out, since they may hold secrets, and show in the plan if they matter to it.
fn heading(conf: &SqlConf) -> String {
    let shapes_plan = |(key, value): &(&str, &str)| {
        SqlConf::takes_effect(key)
            && ![WAREHOUSE_DIR.key, SNAPSHOT_PHASES.key].contains(key)
            && !STEADY_DEFAULTS.contains(&(key, value))
    };
    let keys = conf.changed().filter(shapes_plan).map(|(key, _)| key).chain(ALWAYS_RECORDED);
    let settings: BTreeMap<_, _> = keys.map(|key| (key, conf.text(key).unwrap_or_default())).collect();
    let lines = settings.iter().map(|(key, value)| format!("-- {key}={}\n", value.escape_debug()));
    format!("{SNAPSHOT_HEADING}{SNAPSHOT_FORMAT}\n{}", lines.collect::<String>())
}
