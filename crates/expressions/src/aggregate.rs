//! Calls of aggregate functions, and what computes them.

use std::ops::Range;

use arrow_array::ArrayRef;
use catalyst_types::{Dialect, Error, Field, Result};

use crate::{Binding, Body, Expr, ExprKind, Function};

/// `function([DISTINCT] args) [FILTER (WHERE filter)]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AggregateCall {
    /// An aggregate, or a window function inside a [`WindowCall`](crate::WindowCall).
    pub function: &'static Function,
    /// They are computed for each input row.
    pub args: Vec<Expr>,
    /// Whether rows with equal arguments count only once.
    pub distinct: bool,
    /// Only the rows for which this is true are aggregated.
    pub filter: Option<Expr>,
    /// The settings in force when the call was resolved.
    pub dialect: Dialect,
}

impl AggregateCall {
    /// The call that this one stands for, if its function is replaced by an aggregate, as `every` is by `min`.
    pub fn replacement(&self) -> Option<AggregateCall> {
        let Body::Replaced(build) = self.function.body else { return None };
        let ExprKind::Aggregate(call) = build(&self.args, self.dialect).kind().clone() else { return None };
        Some(AggregateCall { distinct: self.distinct, filter: self.filter.clone(), ..call })
    }

    /// An accumulator with no groups. `DISTINCT` and `FILTER` are not its business: the operators around it
    /// decide which rows it sees.
    pub fn accumulator(&self) -> Result<Box<dyn Accumulator>> {
        let Body::Aggregate(create) = self.function.body else {
            return Err(Error::internal(format!("{} is not an aggregate function.", self.function.name)));
        };
        create(&Binding {
            args: &self.args,
            output: &self.function.signature.check(&self.args)?,
            dialect: self.dialect,
        })
    }
}

/// The running state of one aggregate, for many groups at once. Groups are numbered from zero.
///
/// An aggregate is computed in two steps, so that the first can run in parallel. Each task
/// [`update`](Self::update)s its own accumulator and hands over its [`buffers`](Self::buffers). Another
/// accumulator [`merge`](Self::merge)s those and gives the [`results`](Self::results).
pub trait Accumulator: Send + Sync {
    /// The columns that a group's state is handed over in, such as `sum` and `count` for an average.
    fn buffer_fields(&self) -> Vec<Field>;

    /// Makes room for `groups` groups in all. The new ones have seen no rows.
    fn resize(&mut self, groups: usize);

    /// Adds row `i` of `args` to the group `groups[i]`.
    fn update(&mut self, groups: &[u32], args: &[ArrayRef]) -> Result<()>;

    /// Adds the state in row `i` of `buffers` to the group `groups[i]`.
    fn merge(&mut self, groups: &[u32], buffers: &[ArrayRef]) -> Result<()>;

    /// The states of some groups, with one array for each buffer field.
    fn buffers(&self, groups: Range<usize>) -> Result<Vec<ArrayRef>>;

    /// The final values of some groups.
    fn results(&self, groups: Range<usize>) -> Result<ArrayRef>;

    /// About how much memory the states fill, which counts towards the query's limit.
    fn bytes(&self) -> usize {
        0
    }
}
