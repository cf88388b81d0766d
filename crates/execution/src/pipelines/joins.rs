//! Starts the two sides of a join, and chooses which of them is built.
//!
//! A side that is sure to be built is built before the other starts, so that its keys can filter all of that.
//! Otherwise both start, and a sample of each shows which is smaller.

use std::sync::Arc;

use catalyst_planner::BuildSide::{self, Left, Right};
use catalyst_planner::{Join, JoinStrategy};
use catalyst_types::Result;

use super::RunningQuery;
use crate::operators::join::{self, Built, RuntimeFilter};
use crate::profile;
use crate::schedule::{Morsel, sampled_rows};

impl RunningQuery<'_> {
    /// The morsels of the side that probes.
    pub(super) fn join(&mut self, both: &Join) -> Result<Vec<Morsel>> {
        let filters = [Left, Right].map(|side| RuntimeFilter::on(both, side).map(Arc::new));
        let fixed = join::fixed_build_side(both).filter(|_| both.strategy != JoinStrategy::SortMerge);
        for side in [Left, Right].into_iter().filter(|side| fixed != Some(*side)) {
            self.runtime_filters.extend(filters[side as usize].clone());
        }
        let build = |this: &mut Self, side: BuildSide, rows| {
            let built = join::build(both, side, rows, this.compiler, this.memory.store())?;
            if let Built::Table(table) = &built
                && let Some(keys) = table.key_bits()
            {
                filters[side.other() as usize].iter().for_each(|filter| _ = filter.keys.set(keys.clone()));
                this.built_keys.add(both, side, keys);
            }
            Result::<_>::Ok(built)
        };
        let (side, rows, probing) = match fixed {
            Some(side) => (side, self.start(join::input(both, side).0)?, None),
            None => {
                let mut left = self.start(&both.left)?;
                self.runtime_filters.extend(self.built_keys.filter_for_right(both).map(Arc::new));
                let mut right = self.start(&both.right)?;
                let sizes = [sampled_rows(&mut left)?, sampled_rows(&mut right)?];
                let side = join::side_to_build(both, sizes);
                // A far smaller side that may not be the built one can still thin that out with its keys.
                if side == Right && filters[Right as usize].is_some() && sizes[0] < sizes[1] / 8 {
                    left = build(self, Left, left)?.into_morsels();
                }
                if side == Left { (side, left, Some(right)) } else { (side, right, Some(left)) }
            }
        };
        profile::streams_input(usize::from(fixed.is_some() || side == Left));
        let built = build(self, side, rows)?;
        let probing = probing.map_or_else(|| self.start(join::input(both, side.other()).0), Ok)?;
        join::probe(both, side, built, probing, self.compiler)
    }
}
