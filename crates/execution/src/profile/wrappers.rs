//! Ties the steps of a morsel to the operator that added them, since they run long after it was started.

use std::sync::Arc;

use arrow_buffer::BooleanBuffer;
use catalyst_formats::RowTest;
use catalyst_types::{Batch, Result};

use super::{Account, Node, charge, current};
use crate::schedule::{Batches, Morsel, Operator};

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
        morsels.iter_mut().for_each(|morsel| morsel.push_test(node.clone()));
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

/// A test that passes every row, so that rows are counted even between the tests that a scan runs.
impl RowTest for Node {
    fn columns(&self) -> &[usize] {
        &[]
    }

    fn passes(&self, batch: &Batch) -> Result<BooleanBuffer> {
        self.count(batch.rows);
        Ok(BooleanBuffer::new_set(batch.rows))
    }
}
