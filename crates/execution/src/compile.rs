//! Chooses how expressions are computed.

use catalyst_expressions::{Attribute, Evaluator, Expr};
use catalyst_functions::normalize_floats;
use catalyst_types::settings::WHOLE_STAGE_CODEGEN;
use catalyst_types::{Batch, Result, SqlConf};

/// Makes evaluators: vector kernels, or the row interpreter if code generation is off.
#[derive(Clone, Copy)]
pub struct Compiler {
    pub vectorises: bool,
}

impl Compiler {
    pub fn new(conf: &SqlConf) -> Compiler {
        Compiler { vectorises: conf.get(&WHOLE_STAGE_CODEGEN) }
    }

    pub fn expression(self, expr: &Expr, input: &[Attribute]) -> Result<Evaluator> {
        if self.vectorises { Evaluator::compiled(expr, input) } else { Evaluator::interpreted(expr, input) }
    }

    pub fn list(self, list: &[Expr], input: &[Attribute]) -> Result<Projection> {
        list.iter().map(|expr| self.expression(expr, input)).collect::<Result<_>>().map(Projection)
    }

    /// Like [`list`](Self::list), but values that SQL calls equal come out with equal bits: there is one NaN and
    /// no -0.0.
    pub fn keys(self, keys: &[Expr], input: &[Attribute]) -> Result<Projection> {
        self.list(&keys.iter().map(normalize_floats).collect::<Vec<_>>(), input)
    }
}

/// Computes a list of expressions.
pub struct Projection(Vec<Evaluator>);

impl Projection {
    /// A column for each expression.
    pub fn evaluate(&self, batch: &Batch) -> Result<Batch> {
        let columns = self.0.iter().map(|evaluator| evaluator.evaluate(batch));
        Ok(Batch::new(columns.collect::<Result<_>>()?, batch.rows))
    }
}
