//! Pruning: a partition column is in no file, so a condition on it rules out whole directories unread.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use catalyst_expressions::{Attribute, AttributeSet, Expr, Name};
use catalyst_types::Result;

/// How the files of a relation are partitioned.
#[derive(Clone, Debug)]
pub struct PartitionedBy {
    /// Some of the relation's columns, outermost first.
    pub columns: Vec<Name>,
    /// Finds the partitions.
    pub index: Arc<dyn FileIndex>,
    /// What the optimizer found to be left by the filter above. A scan looks again when it runs.
    pub pruned: Option<Arc<PrunedPartitions>>,
}

/// Finds the partitions of a table or a directory. The `execution` crate lends it, since a plan opens no file.
pub trait FileIndex: Any + Debug + Send + Sync {
    /// The partitions that pass all of `conditions`, which read only the partition `columns`.
    fn prune(&self, conditions: &[Expr], columns: &[Attribute]) -> Result<PrunedPartitions>;
}

/// The partitions that are left after pruning.
#[derive(Debug, PartialEq)]
pub struct PrunedPartitions {
    /// Such as `country=se/day=2024-01-02`.
    pub names: Vec<String>,
    /// The directory of each.
    pub locations: Vec<String>,
    /// The size of all their files.
    pub size_in_bytes: u64,
}

impl PartitionedBy {
    /// The partition columns among those of the relation, outermost first.
    pub fn among(&self, output: &[Attribute]) -> Vec<Attribute> {
        let named = |name: &Name| output.iter().find(|column| column.name == *name).cloned();
        self.columns.iter().filter_map(named).collect()
    }

    /// What `terms` say about the partition `columns` alone: first the terms that read nothing else, and then what
    /// the others imply, as `(day = 1 AND id = 2) OR day = 3` implies `day = 1 OR day = 3`.
    pub fn conditions(terms: &[Expr], columns: &[Attribute]) -> Vec<Expr> {
        let columns: AttributeSet = columns.iter().collect();
        let usable =
            terms.iter().filter(|term| term.is_deterministic() && !term.references().is_disjoint(&columns));
        let (whole, mixed): (Vec<_>, Vec<_>) = usable.partition(|term| term.reads_only(&columns));
        let implied = mixed.into_iter().filter_map(|term| crate::implied_for(term, &columns));
        whole.into_iter().cloned().chain(implied).collect()
    }
}

/// Two relations that are otherwise equal read the same table or directory, whichever index they were lent.
impl PartialEq for PartitionedBy {
    fn eq(&self, other: &PartitionedBy) -> bool {
        self.columns == other.columns && self.pruned == other.pruned
    }
}
