//! One query, with all that it needs to run.

use fastrand::Rng;

use super::generate::Generator;
use super::marked;
use super::tables::Tables;

/// Making tables takes longer than running a query, so this many seeds in a row share them.
const SEEDS_PER_TABLES: u64 = 50;

pub const ZONE: &str = "spark.sql.session.timeZone=UTC";

pub type Settings<'a> = &'a [(&'a str, &'a str)];

#[derive(Clone)]
pub struct Case {
    pub tables: Tables,
    pub ansi: bool,
    /// Whether this engine may broadcast a side of a join. If not, its plans are those for large tables.
    pub broadcasts: bool,
    /// The query, [marked].
    pub query: String,
}

impl Case {
    /// `large` is the size of the largest table, if they are not to be tiny.
    pub fn generate(seed: u64, large: Option<u32>) -> Case {
        let mut random = Rng::with_seed(seed);
        let (ansi, broadcasts) = (random.bool(), random.bool());
        let tables = Tables::generate(seed / SEEDS_PER_TABLES, large);
        Case { tables, ansi, broadcasts, query: Generator::generate(random, ansi, large.is_some()) }
    }

    pub fn sql(&self) -> String {
        marked::plain(&self.query)
    }

    pub fn mode(&self) -> (&'static str, &'static str) {
        ("spark.sql.ansi.enabled", if self.ansi { "true" } else { "false" })
    }

    /// What sets this engine up for it, and then applies `settings`.
    pub fn set_statements(&self, settings: Settings) -> Vec<String> {
        let threshold = ("spark.sql.autoBroadcastJoinThreshold", if self.broadcasts { "10m" } else { "-1" });
        let all = [self.mode(), threshold].into_iter().chain(settings.iter().copied());
        all.map(|(key, value)| format!("SET {key}={value}")).collect()
    }

    /// A script that runs it in this engine.
    pub fn script(&self) -> String {
        let zone = vec![format!("SET {ZONE}")];
        [zone, self.tables.statements(), self.set_statements(&[]), vec![self.sql()]].concat().join(";\n")
            + ";\n"
    }
}
