//! Makes the operators that take a batch at a time, and adds them to a pipeline.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr};
use catalyst_planner::SparkPlan;
use catalyst_planner::SparkPlanKind::*;
use catalyst_types::{Error, Result};

use crate::compile::Compiler;
use crate::operators::{explode, filter, generate, partitioned, replicate};
use crate::schedule::{Morsel, Operator};

/// Adds the streaming part of `plan` to the `morsels` that feed it.
pub fn add(morsels: Vec<Morsel>, plan: &SparkPlan, compiler: Compiler) -> Result<Vec<Morsel>> {
    if partitioned::is_nondeterministic(plan) {
        return partitioned::through_each(morsels, plan, |copy| streaming_part(copy, compiler));
    }
    Ok(through(morsels, streaming_part(plan, compiler)?))
}

/// Adds `operator` to each of `morsels`.
pub fn through(mut morsels: Vec<Morsel>, operator: Arc<dyn Operator>) -> Vec<Morsel> {
    morsels.iter_mut().for_each(|morsel| morsel.push(operator.clone()));
    morsels
}

/// All of a projection, a filter or a generator, and the select list of a breaker that has one.
fn streaming_part(plan: &SparkPlan, compiler: Compiler) -> Result<Arc<dyn Operator>> {
    Ok(match plan.kind() {
        Project { list, child } | TakeOrderedAndProject { list, child, .. } => {
            Arc::new(compiler.list(list, child.output())?)
        }
        Aggregate(groups) => Arc::new(compiler.list(&groups.list, &groups.group_columns())?),
        Filter { condition, child } => {
            Arc::new(filter::Filter(compiler.expression(condition, child.output())?))
        }
        Generate { generator, required, generated, outer, child } => {
            generating(generator, required, generated, *outer, child.output(), compiler)?
        }
        _ => return Err(Error::internal("The operator has no streaming part.")),
    })
}

fn generating(
    generator: &Expr,
    required: &[Attribute],
    generated: &[Attribute],
    outer: bool,
    input: &[Attribute],
    compiler: Compiler,
) -> Result<Arc<dyn Operator>> {
    let mut columns = Expr::columns(required);
    if let Some([count, copied @ ..]) =
        replicate::replicated(generator).filter(|_| compiler.vectorises && !outer)
    {
        columns.extend_from_slice(copied);
        let count = compiler.expression(count, input)?;
        let columns = compiler.list(&columns, input)?;
        return Ok(Arc::new(replicate::Replicate { count, columns }));
    }
    let required = compiler.list(&columns, input)?;
    if let Some((shape, collection)) = explode::exploded(generator).filter(|_| compiler.vectorises) {
        let collection = compiler.expression(collection, input)?;
        return Ok(Arc::new(explode::Explode { shape, collection, required, outer }));
    }
    let generator = generator.bind(input)?;
    Ok(Arc::new(generate::Generate { generator, required, generated: generated.to_vec(), outer }))
}
