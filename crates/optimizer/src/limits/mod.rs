//! Rules for `LIMIT` and `OFFSET`.

mod row_count;

pub(crate) use row_count::{as_limit, row_count};
