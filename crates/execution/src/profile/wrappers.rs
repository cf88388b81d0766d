//! Ties the steps of a morsel to the operator that added them, since they run long after it was started.

use std::sync::Arc;

use catalyst_types::{Batch, Result};

use super::{Account, Node, charge, current};
use crate::schedule::{Batches, Morsel, Operator, one_batch};

/// `batches`, whose making counts as the current operator's time.
pub fn timed_batches(batches: Batches) -> Batches {
    match current() {
        Some(node) => timed(Account::giving(node), batches),
        None => batches,
    }
}

/// `operator`, whose work counts as the current operator's time.
pub fn timed_operator(operator: Arc<dyn Operator>) -> Arc<dyn Operator> {
    match current() {
        Some(node) => Arc::new(Timed(Account::giving(node), operator)),
        None => operator,
    }
}

/// `morsels`, whose rows count as the current operator's output.
pub(super) fn counted(mut morsels: Vec<Morsel>) -> Vec<Morsel> {
    if let Some(node) = current() {
        morsels.iter_mut().for_each(|morsel| morsel.push(node.clone()));
    }
    morsels
}

fn timed(account: Account, mut batches: Batches) -> Batches {
    Box::new(std::iter::from_fn(move || charge(Some(account.clone()), || batches.next())))
}

struct Timed(Account, Arc<dyn Operator>);

impl Operator for Timed {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        let output = charge(Some(self.0.clone()), || self.1.clone().process(batch))?;
        Ok(timed(self.0.clone(), output))
    }

    fn has_state(&self) -> bool {
        self.1.has_state()
    }

    fn finish(self: Arc<Self>) -> Option<Batches> {
        let output = charge(Some(self.0.clone()), || self.1.clone().finish())?;
        Some(timed(self.0.clone(), output))
    }
}

impl Operator for Node {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        self.count(batch.rows);
        Ok(one_batch(batch))
    }
}
