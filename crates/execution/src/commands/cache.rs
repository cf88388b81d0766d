//! `CACHE TABLE`, `UNCACHE TABLE` and `REFRESH`.
//!
//! Nothing is kept between queries: each lists its files again, and reads them through the operating system's own
//! cache. So there is never anything stale to refresh, and these commands only do what a script can observe.

use std::ops::ControlFlow;

use catalyst_expressions::Name;
use catalyst_logical::command::ViewQuery;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result};

use super::{CommandContext, create_view};
use crate::run_query;

/// With a `query`, it makes a temporary view. Unless it is lazy, it reads every row, so that a bad one fails now.
pub(super) fn cache(
    name: &[Name],
    is_lazy: bool,
    query: Option<&ViewQuery>,
    cx: &CommandContext,
) -> Result<()> {
    let rows = match query {
        Some(query) => query.plan.clone(),
        None => (cx.analyze_query)(&format!("TABLE {}", quote_parts(name)))?,
    };
    if rows.contains(Pattern::Nondeterministic) {
        return Err(Error::not_implemented("caching a query that can give other rows each time"));
    }
    if !is_lazy && !cx.is_draft() {
        run_query(&(cx.plan_query)(&rows)?, cx.conf, cx.plan_query, &mut |_| Ok(ControlFlow::Continue(())))?;
    }
    query.map_or(Ok(()), |query| create_view::name_query(name.to_vec(), query, false, cx))
}

pub(super) fn uncache(name: Option<&[Name]>, if_exists: bool, cx: &CommandContext) -> Result<()> {
    name.filter(|_| !if_exists).map_or(Ok(()), |name| cx.catalog().require(name).map(drop))
}
