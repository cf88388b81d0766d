//! Aggregates over frames whose start moves, such as a moving average.
//!
//! A row cannot be taken back out of a `max`. Instead a tree holds the state of every 16 rows, of every 16 of
//! those, and so on. Any frame is a few nodes from each level, so it costs the logarithm of its width. The nodes
//! are merged from left to right, which suits functions that mind the order of their rows.

use arrow_array::ArrayRef;
use catalyst_expressions::AggregateCall;
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::aggregates::{Parts, Wanted, add_spans, empty_groups, joined_columns};
use super::sorted_rows::Span;

const FANOUT: u32 = if cfg!(test) { 2 } else { 16 };
/// A level is built only if some frame is as wide as this many of its nodes.
const NODES_WORTH_BUILDING: usize = 4;

/// The result for each of `frames`.
pub fn results(call: &AggregateCall, args: &Batch, frames: &[Span], wanted: Wanted) -> Result<Vec<ArrayRef>> {
    let results = |widest| {
        let tree = Tree::build(call, args, widest)?;
        joined_columns(
            &frames
                .chunks(BATCH_ROWS)
                .map(|frames| tree.results(frames, wanted))
                .collect::<Result<Vec<_>>>()?,
        )
    };
    // A node may overflow though no frame does. Without nodes, the only errors are those of the frames.
    results(frames.iter().map(Span::len).max().unwrap_or(0)).or_else(|_| results(0))
}

struct Tree<'a> {
    call: &'a AggregateCall,
    /// Level 0.
    rows: &'a Batch,
    /// The levels above it.
    states: Vec<Batch>,
}

impl<'a> Tree<'a> {
    fn build(call: &'a AggregateCall, rows: &'a Batch, widest_frame: usize) -> Result<Tree<'a>> {
        let mut tree = Tree { call, rows, states: Vec::new() };
        let mut node_rows = FANOUT as usize;
        while node_rows * NODES_WORTH_BUILDING <= widest_frame {
            let count = rows.rows / node_rows;
            let mut nodes = empty_groups(call, count)?;
            let children = (0..count as u32).map(|node| (node, node * FANOUT..(node + 1) * FANOUT));
            add_spans(&mut *nodes, tree.level(tree.states.len()), children)?;
            tree.states.push(Batch::new(nodes.buffers(0..count)?, count));
            node_rows *= FANOUT as usize;
        }
        Ok(tree)
    }

    fn level(&self, level: usize) -> Parts<'_> {
        level.checked_sub(1).map_or(Parts::Rows(self.rows), |above| Parts::States(&self.states[above]))
    }

    /// Covers each frame from its start. On the way up the tree, a level adds nodes until the rest of the frame
    /// starts at a node of the next. On the way down, it adds as many as fit.
    fn results(&self, frames: &[Span], wanted: Wanted) -> Result<Vec<ArrayRef>> {
        let mut groups = empty_groups(self.call, frames.len())?;
        let mut rests = frames.to_vec();
        let top = self.states.len();
        let up = (0..top).map(|level| (level, true));
        let down = (0..=top).rev().map(|level| (level, false));
        for (level, is_going_up) in up.chain(down) {
            let node_rows = FANOUT.pow(level as u32);
            let nodes = rests.iter_mut().map(|rest| {
                let (first, fitting) = (rest.start / node_rows, rest.len() as u32 / node_rows);
                let count =
                    if is_going_up { fitting.min(first.next_multiple_of(FANOUT) - first) } else { fitting };
                rest.start += count * node_rows;
                first..first + count
            });
            add_spans(&mut *groups, self.level(level), (0..).zip(nodes))?;
        }
        wanted.of(&*groups, frames.len())
    }
}
