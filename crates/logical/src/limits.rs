//! How large a plan may be.

use catalyst_tree::Extent;
use catalyst_types::{Result, bail};

/// Rules spend about as long on an operator as on so many nodes of an expression.
pub(crate) const OPERATOR_WEIGHT: u32 = 25;
const MOST_SIZE: u32 = 5_000_000;
/// A plan's text grows with the square of its depth.
const MOST_DEPTH: u32 = 10_000;

/// Refuses a plan, or an expression, that is too large or too deep.
pub fn check_extent(extent: Extent) -> Result<()> {
    if extent.depth > MOST_DEPTH {
        bail!(
            "PLAN_TOO_COMPLEX",
            "The statement chains more than {MOST_DEPTH} operations, one upon another."
        );
    }
    check_size(extent.size)
}

/// Refuses a plan whose [size](Extent::size) is too great.
pub fn check_size(size: u32) -> Result<()> {
    if size > MOST_SIZE {
        bail!(
            "PLAN_TOO_COMPLEX",
            "Written out, the statement has more than {} operators or {MOST_SIZE} parts of expressions. A view, a CTE \
             or an operand that is read twice counts twice. Store a part of it in a table.",
            MOST_SIZE / OPERATOR_WEIGHT
        );
    }
    Ok(())
}
