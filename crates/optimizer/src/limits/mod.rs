//! Rules for `LIMIT` and `OFFSET`.

mod eliminate_limits;
mod eliminate_offsets;
mod limit_push_down;
mod row_count;

pub(crate) use eliminate_limits::EliminateLimits;
pub(crate) use eliminate_offsets::EliminateOffsets;
pub(crate) use limit_push_down::LimitPushDown;
pub(crate) use row_count::{as_limit, as_local_limit, row_count};
