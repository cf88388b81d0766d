//! A join whose built side does not fit in memory.
//!
//! Both sides are radix-partitioned by their keys, so each pair of partitions is a small join of its own. No hash can
//! split the rows of one key, or of a join with no keys, so a partition may still be too large. It is then built a
//! *block* at a time, and the probing rows are read again for each block. One bit for each of those remembers whether
//! it has matched, and the rows that never did come last.

use std::sync::{Arc, Mutex, PoisonError};

use arrow_buffer::BooleanBuffer;
use catalyst_expressions::{Attribute, SortOrder};
use catalyst_logical::JoinType;
use catalyst_planner::{BuildSide, Join, JoinStrategy, SparkPlan, SparkPlanKind};
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::{JoinTable, Probe, input};
use crate::compile::Compiler;
use crate::gather::filter;
use crate::memory::{Spool, Store, StoredPage};
use crate::operators::sort::Sorter;
use crate::packed::{Keys, Layout, Partition, Partitioner, Rows};
use crate::pipelines::too_many_rows;
use crate::schedule::{Batches, Morsel, Operator, Order, chain, fold};

/// A table fills this many times as much as its packed rows.
const UNPACKED_GROWTH: usize = 4;

struct SpilledJoin {
    join: Join,
    built: BuildSide,
    compiler: Compiler,
    store: Arc<Store>,
    /// Of the built rows, and of the probing ones.
    layouts: [Layout; 2],
}

/// The rows of `join`. `rows` are those of the `built` side, and `probing` those of the other.
pub fn join(
    join: &Join,
    built: BuildSide,
    rows: Spool,
    probing: Vec<Morsel>,
    compiler: Compiler,
) -> Result<Vec<Morsel>> {
    let [built_layout, probing_layout] =
        [built, built.other()].map(|side| Layout::of_columns(input(join, side).0.output()));
    let (store, layouts) = (rows.store.clone(), [built_layout?, probing_layout?]);
    let join = Arc::new(SpilledJoin { join: join.clone(), built, compiler, store, layouts });
    let built_rows = rows.morsels();
    drop(rows);
    let pairs = join.partition(built_rows, built)?.into_iter().zip(join.partition(probing, built.other())?);
    let morsel = |(built, probing): (Partition<()>, Partition<()>)| {
        let join = join.clone();
        Morsel::new((built.rows() + probing.rows()) as u64, move || {
            let pieces = built.bytes().div_ceil(join.block_bytes()).min(built.rows());
            let pairs =
                built.split(pieces, &join.store)?.into_iter().zip(probing.split(pieces, &join.store)?);
            Ok(chain(pairs.map(move |(built, probing)| Ok(join.clone().block_by_block(built, probing)))))
        })
    };
    join.in_promised_order(
        pairs.filter(|(built, probing)| built.rows() + probing.rows() > 0).map(morsel).collect(),
    )
}

impl SpilledJoin {
    /// Partitioning loses the order of the probing side, which the plan may rely on.
    fn in_promised_order(&self, rows: Vec<Morsel>) -> Result<Vec<Morsel>> {
        let plan = SparkPlan::from(SparkPlanKind::Join(self.join.clone()));
        let order = Vec::from_iter(plan.output_ordering().iter().map(|by| SortOrder {
            child: by.spellings[0].clone(),
            ascending: by.ascending,
            nulls_first: by.nulls_first,
        }));
        // Lowering has put a sort above a merge join if one is needed.
        if order.is_empty() || self.join.strategy == JoinStrategy::SortMerge {
            return Ok(rows);
        }
        Sorter::new(&[], &order, plan.output(), self.compiler)?.sort(rows, &self.store)
    }

    fn block_bytes(&self) -> usize {
        self.store.working_bytes().div_ceil(UNPACKED_GROWTH)
    }

    fn layout(&self, side: BuildSide) -> &Layout {
        &self.layouts[usize::from(side != self.built)]
    }

    fn columns(&self, side: BuildSide) -> &[Attribute] {
        input(&self.join, side).0.output()
    }

    fn partition(&self, rows: Vec<Morsel>, side: BuildSide) -> Result<Vec<Partition<()>>> {
        // For `NOT IN`, a NULL matches every key, so all keys must stay together.
        let keys_of = |side| if self.join.null_aware { &[] } else { input(&self.join, side).1 };
        let key_layout = Layout::new(keys_of(self.built).iter().map(|key| (key.data_type(), true)))?;
        let keys = self.compiler.keys(keys_of(side), self.columns(side))?;
        let threads = fold(rows, Order::Any, |share| {
            let mut partitioner = Partitioner::new(&self.store);
            let mut packed = Keys::default();
            let mut rows = Rows::default();
            for batch in share {
                packed.load(&key_layout, &keys.evaluate(&batch)?)?;
                self.layout(side).pack(&batch, &mut rows)?;
                partitioner.add((), &packed.rows, &packed.hashes, &rows)?;
            }
            partitioner.finish()
        })?;
        Ok(Partition::combine(threads))
    }

    fn block_by_block(self: Arc<Self>, built: Partition<()>, probing: Partition<()>) -> Batches {
        let blocks = bunches(built, |page| page.bytes, self.block_bytes());
        let probing = Arc::new(bunches(probing, |page| page.rows, BATCH_ROWS));
        let matched = Arc::new(Mutex::new(vec![None; probing.len()]));
        // With no more than one block, a row's first try is its last. Otherwise an empty block follows the others.
        let is_only = blocks.len() == 1;
        let blocks = blocks.into_iter().chain((!is_only).then(Vec::new));
        chain(blocks.map(move |block| {
            let is_last = is_only || block.is_empty();
            let probe = Arc::new(self.probe(&block)?);
            let join = self.clone();
            let probing = probing.clone();
            let matched = matched.clone();
            let ending = probe.clone();
            let joined = (0..probing.len()).map(move |index| {
                let batch = join.load(&probing[index], join.built.other())?;
                let before = &mut matched.lock().unwrap_or_else(PoisonError::into_inner)[index];
                let rows = due(&probe, &batch, before, is_last)?;
                probe.clone().process(filter(&batch, rows)?)
            });
            let leftovers = std::iter::once_with(|| ending.finish()).flatten().flatten();
            Ok(Box::new(chain(joined).chain(leftovers)) as Batches)
        }))
    }

    fn probe(&self, block: &[StoredPage]) -> Result<Probe> {
        let keys = input(&self.join, self.built).1;
        let table = JoinTable::of(
            self.load(block, self.built)?,
            self.columns(self.built),
            keys,
            self.compiler,
            &self.store,
        )?;
        Probe::new(&self.join, self.built, table, 1, self.compiler)
    }

    fn load(&self, pages: &[StoredPage], side: BuildSide) -> Result<Batch> {
        let mut rows = self.layout(side).no_rows();
        for page in pages {
            page.load()?.append_values_to(&mut rows);
        }
        self.layout(side).unpack_all(&rows)
    }
}

/// The rows of `batch` that must pass through `probe`. Before the last block, those all have a match in it, so none
/// comes out as lonely too soon. `matched` has those that found one in an earlier block.
fn due(
    probe: &Probe,
    batch: &Batch,
    matched: &mut Option<BooleanBuffer>,
    is_last: bool,
) -> Result<BooleanBuffer> {
    let before = matched.take().unwrap_or_else(|| BooleanBuffer::new_unset(batch.rows));
    if is_last {
        return Ok(!&before);
    }
    let now = probe.have_matches(batch)?;
    *matched = Some(&before | &now);
    match probe.join_type {
        JoinType::LeftSingle if (&before & &now).count_set_bits() > 0 => Err(too_many_rows()),
        _ if probe.asks_only_existence() && !probe.builds_left => Ok(&now & &!&before),
        _ => Ok(now),
    }
}

/// The pages of `partition`, in bunches whose `size` is at most `most`, or that have just one.
fn bunches(
    partition: Partition<()>,
    size: impl Fn(&StoredPage) -> usize,
    most: usize,
) -> Vec<Vec<StoredPage>> {
    let (mut bunches, mut filled) = (Vec::<Vec<StoredPage>>::new(), 0);
    for ((), page) in partition.0 {
        filled += size(&page);
        match bunches.last_mut() {
            Some(last) if filled <= most => last.push(page),
            _ => {
                filled = size(&page);
                bunches.push(vec![page]);
            }
        }
    }
    bunches
}
