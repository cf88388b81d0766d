//! What an aggregate function gives when it has no input: 0 for a count, and NULL for most others.

use catalyst_expressions::AggregateCall;
use catalyst_types::columnar::value_at;

use crate::prelude::*;

pub(crate) fn result_on_no_rows(call: &AggregateCall) -> Result<Value> {
    let mut accumulator = call.accumulator()?;
    accumulator.resize(1);
    Ok(value_at(&accumulator.results(0..1)?, 0))
}
