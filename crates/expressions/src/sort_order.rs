//! One key of an `ORDER BY`.

use std::fmt::{self, Display};

use crate::Expr;

/// What to sort by, and which way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SortOrder {
    /// The key, which is computed for each row.
    pub child: Expr,
    /// `ASC`, rather than `DESC`.
    pub ascending: bool,
    /// `NULLS FIRST`, which is the default for an ascending key.
    pub nulls_first: bool,
}

impl SortOrder {
    /// Smallest first, and NULL before everything.
    pub fn ascending(child: Expr) -> SortOrder {
        SortOrder { child, ascending: true, nulls_first: true }
    }

    /// Largest first, and NULL after everything.
    pub fn descending(child: Expr) -> SortOrder {
        SortOrder { child, ascending: false, nulls_first: false }
    }

    /// Such as `ASC NULLS FIRST`.
    pub fn direction(&self) -> String {
        format!(
            "{} NULLS {}",
            if self.ascending { "ASC" } else { "DESC" },
            if self.nulls_first { "FIRST" } else { "LAST" }
        )
    }

    /// The same direction for another key.
    pub fn with_child(&self, child: Expr) -> SortOrder {
        SortOrder { child, ..*self }
    }
}

impl Display for SortOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.child, self.direction())
    }
}
