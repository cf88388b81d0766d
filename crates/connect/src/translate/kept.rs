//! What a session remembers about a client's DataFrames between calls, such as the rows of a checkpoint.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

use catalyst_session::logical::{Plan, PlanKind};
use catalyst_session::tree::{Pattern, TreeNode};
use catalyst_session::types::{Result, Row};
use catalyst_session::{DataFrame, Session, functions};
use prost::Message;

use crate::lock;
use crate::proto::{Relation, StorageLevel, invalid};

#[derive(Default)]
pub struct Kept {
    checkpoints: Mutex<HashMap<String, Plan>>,
    /// Held while a statement has temporary views of its own, whose names are the same each time that it is sent.
    pub(super) lending_views: Mutex<()>,
    created_tables: Mutex<HashSet<(i64, String)>>,
    /// By plan id.
    persisted: Mutex<HashMap<Option<i64>, Persisted>>,
}

#[derive(Clone)]
struct Persisted {
    /// Two processes that share a session number their plans alike, and this tells those apart.
    digest: u64,
    level: StorageLevel,
    rows: Option<Arc<[Row]>>,
}

impl Kept {
    /// Runs the query, and gives a name for its rows.
    pub(super) fn add_checkpoint(&self, rows: &DataFrame) -> Result<String> {
        let id = uuid::Uuid::new_v4().to_string();
        let plan = Plan::local(rows.rows().output(), rows.collect()?);
        lock(&self.checkpoints).insert(id.clone(), plan);
        Ok(id)
    }

    pub(super) fn checkpoint(&self, id: &str) -> Result<Plan> {
        lock(&self.checkpoints)
            .get(id)
            .cloned()
            .ok_or_else(|| invalid(format!("This session has no checkpoint {id}.")))
    }

    pub(super) fn remove_checkpoint(&self, id: &str) {
        lock(&self.checkpoints).remove(id);
    }

    /// Only a query that could give other rows the next time, by chance or by the clock, has its rows kept.
    pub fn persist(&self, relation: &Relation, level: StorageLevel, rows: &DataFrame) -> Result<()> {
        let plan = rows.rows();
        let reads_clock =
            || plan.nodes().flat_map(Plan::expressions).flat_map(TreeNode::nodes).any(functions::reads_clock);
        let may_change = plan.contains(Pattern::Nondeterministic) || reads_clock();
        let rows = may_change.then(|| rows.collect()).transpose()?.map(Arc::from);
        lock(&self.persisted).insert(relation.plan_id(), Persisted { digest: digest(relation), level, rows });
        Ok(())
    }

    pub fn unpersist(&self, relation: &Relation) {
        if self.persisted(relation).is_some() {
            lock(&self.persisted).remove(&relation.plan_id());
        }
    }

    pub(super) fn unpersist_all(&self) {
        lock(&self.persisted).clear();
    }

    /// `spark.catalog.createTable` gives a DataFrame, which makes the same call again each time that it is used. This
    /// does `create` only for the first.
    pub(super) fn once(
        &self,
        plan_id: Option<i64>,
        name: &str,
        create: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let key = plan_id.map(|id| (id, name.to_string()));
        if key.as_ref().is_none_or(|key| !lock(&self.created_tables).contains(key)) {
            create()?;
            lock(&self.created_tables).extend(key);
        }
        Ok(())
    }

    pub fn storage_level(&self, relation: &Relation) -> StorageLevel {
        self.persisted(relation)
            .map_or(StorageLevel { replication: 1, ..Default::default() }, |found| found.level)
    }

    /// The rows that are kept for `relation`, or else its `query`.
    pub(super) fn as_persisted(
        &self,
        relation: &Relation,
        query: DataFrame,
        session: &Session,
    ) -> Result<DataFrame> {
        let Some(rows) = self.persisted(relation).and_then(|found| found.rows) else { return Ok(query) };
        session.data_frame(PlanKind::LocalRelation { output: query.rows().output().to_vec(), rows }.into())
    }

    fn persisted(&self, relation: &Relation) -> Option<Persisted> {
        let found = lock(&self.persisted).get(&relation.plan_id()).cloned();
        found.filter(|found| found.digest == digest(relation))
    }
}

fn digest(relation: &Relation) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(relation.encode_to_vec())
}
