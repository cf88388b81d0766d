//! Running a higher-order function.
//!
//! A lambda's body reads its own parameters, and *captures* columns of the row around it. Here it is turned into
//! an ordinary expression over a row of its own: the parameters, and then the captured columns. The call becomes
//! an ordinary kernel, which takes those columns as extra arguments. So neither evaluator knows about variables,
//! and a lambda inside another needs nothing more: by then, the outer one's parameters are just columns.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, UInt32Array, new_empty_array};
use arrow_select::concat::concat;
use arrow_select::take::take;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::columnar::{array_of, arrow_type, rename_fields, value_at};
use catalyst_types::limits::Growth;
use catalyst_types::{BATCH_ROWS, Batch, DataType, Dialect, Error, Result, Row, Value};
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::Evaluator;
use crate::kernel::Selection;
use crate::{Apply, Binding, Expr, ExprKind, Kernel, Lambda};

/// What the kernel of a bound higher-order call takes: its plain arguments, and then what its lambdas capture.
pub(super) fn kernel_inputs(args: &[Expr]) -> Vec<&Expr> {
    args.iter().filter(|arg| arg.as_lambda().is_none()).chain(captured(args)).collect()
}

fn captured(args: &[Expr]) -> IndexSet<&Expr> {
    let parts = args.iter().filter_map(Expr::as_lambda).flat_map(|lambda| lambda.body.nodes());
    parts.filter(|part| matches!(part.kind(), ExprKind::BoundReference { .. })).collect()
}

/// The kernel of a bound higher-order `call`. Its lambdas are `compiled`, or else interpreted.
pub(super) fn kernel(call: &Expr, compiled: bool) -> Result<Arc<dyn Kernel>> {
    let (Some((function, args)), ExprKind::Call { dialect, .. }) = (call.as_higher_order(), call.kind())
    else {
        return Err(Error::internal(format!("{call} takes no lambda.")));
    };
    let captured = captured(args);
    // A compiled lambda gets a copy of each captured value for each element, which is too much for an array.
    let is_collection = |part: &DataType| matches!(part, DataType::Array(_) | DataType::Map(_));
    let compiled = compiled && !captured.iter().any(|column| column.data_type().any(&is_collection));
    let lambdas = args.iter().filter_map(Expr::as_lambda);
    Ok(Arc::new(HigherOrderKernel {
        apply: function.apply,
        closures: lambdas.map(|lambda| Closure::new(lambda, &captured, compiled)).collect::<Result<_>>()?,
        inputs: kernel_inputs(args).into_iter().map(|input| input.data_type().clone()).collect(),
        args: args.to_vec(),
        output: call.data_type().clone(),
        dialect: *dialect,
    }))
}

/// A lambda, as an expression over its parameters and the captured columns.
struct Closure {
    parameters: Vec<DataType>,
    body: Expr,
    compiled: Option<Evaluator>,
}

impl Closure {
    fn new(lambda: &Lambda, captured: &IndexSet<&Expr>, compiled: bool) -> Result<Closure> {
        let body = lambda.body.transform_up(Pattern::Any, |part| {
            let ordinal = match part.kind() {
                ExprKind::LambdaVariable(variable) => {
                    lambda.variables().position(|own| own.id == variable.id)?
                }
                ExprKind::BoundReference { .. } => lambda.parameters.len() + captured.get_index_of(part)?,
                _ => return None,
            };
            let (data_type, nullable) = (part.data_type().clone(), part.is_nullable());
            Some(ExprKind::BoundReference { ordinal, data_type, nullable }.into())
        });
        Ok(Closure {
            parameters: lambda.variables().map(|variable| variable.data_type.clone()).collect(),
            compiled: compiled.then(|| Evaluator::compile(&body)).transpose()?,
            body,
        })
    }
}

struct HigherOrderKernel {
    apply: Apply,
    closures: Vec<Closure>,
    inputs: Vec<DataType>,
    args: Vec<Expr>,
    output: DataType,
    dialect: Dialect,
}

impl HigherOrderKernel {
    /// The plain arguments, and then the captured columns.
    fn split<'a, T>(&self, inputs: &'a [T]) -> (&'a [T], &'a [T]) {
        inputs.split_at(self.args.len() - self.closures.len())
    }
}

impl Kernel for HigherOrderKernel {
    fn call(&self, inputs: &[Value]) -> Result<Value> {
        let (args, captured) = self.split(inputs);
        match self.apply {
            Apply::Rows(_) if args.iter().any(Value::is_null) => Ok(Value::Null),
            Apply::Rows(body) => {
                let call = Binding { args: &self.args, output: &self.output, dialect: self.dialect };
                let lambda = &self.closures[0].body;
                let growth = RefCell::new(Growth::default());
                body(&call, args, &|parameters| {
                    let row: SmallVec<[Value; 4]> = parameters.iter().chain(captured).cloned().collect();
                    let result = lambda.eval(&row)?;
                    // Results of a fixed width cannot outgrow the arguments, and a comparator's are not kept.
                    if let Value::String(_)
                    | Value::Binary(_)
                    | Value::Array(_)
                    | Value::Map(_)
                    | Value::Struct(_) = result
                    {
                        growth.borrow_mut().add(&result)?;
                    }
                    Ok(result)
                })
            }
            Apply::Columns(body) => {
                let args: Vec<_> =
                    args.iter().zip(&self.inputs).map(|(arg, of)| array_of(&[arg], of)).collect();
                let call = Invocation {
                    args: &args,
                    rows: &Selection::all(1),
                    closures: &self.closures,
                    captured: &[],
                    captured_rows: vec![captured.to_vec()].into(),
                };
                Ok(value_at(&body(&call)?, 0))
            }
        }
    }

    fn call_batch(&self, inputs: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let Apply::Columns(body) = self.apply else {
            return rows.map_values(&self.output, |row| self.call(&row_of(inputs, row)));
        };
        let (args, captured) = self.split(inputs);
        body(&Invocation { args, rows, closures: &self.closures, captured, captured_rows: OnceCell::new() })
    }

    fn is_strict(&self) -> bool {
        false
    }

    fn can_fail(&self) -> bool {
        self.closures.iter().any(|closure| closure.compiled.as_ref().is_none_or(Evaluator::can_fail))
    }
}

fn row_of(columns: &[ArrayRef], row: usize) -> Row {
    columns.iter().map(|column| value_at(column, row)).collect()
}

/// One batch of a higher-order call, as its body sees it.
pub struct Invocation<'a> {
    /// The arguments that are not lambdas.
    pub args: &'a [ArrayRef],
    /// No lambda may be applied on behalf of a row that is not selected.
    pub rows: &'a Selection,
    closures: &'a [Closure],
    captured: &'a [ArrayRef],
    /// The same values for the interpreter, which shares them between a row's elements.
    captured_rows: OnceCell<Vec<Row>>,
}

impl Invocation<'_> {
    /// How many parameters a lambda has. Lambdas are numbered from zero.
    pub fn arity(&self, lambda: usize) -> usize {
        self.closures[lambda].parameters.len()
    }

    /// Applies a lambda to columns of `parameters`. Their row `i` comes from the row `owners[i]` of the batch.
    pub fn apply(&self, lambda: usize, parameters: &[ArrayRef], owners: &UInt32Array) -> Result<ArrayRef> {
        let closure = &self.closures[lambda];
        let Some(evaluator) = &closure.compiled else { return self.interpret(closure, parameters, owners) };
        let parameters: Vec<ArrayRef> = parameters
            .iter()
            .zip(&closure.parameters)
            .map(|(column, of)| rename_fields(column, of))
            .collect();
        // A batch of arrays holds many batches of elements. One at a time stays in the cache.
        let mut growth = Growth::default();
        let compute = |start: usize| {
            let rows = BATCH_ROWS.min(owners.len() - start);
            let own = parameters.iter().map(|column| Ok(column.slice(start, rows)));
            let captured =
                self.captured.iter().map(|column| Ok(take(column, &owners.slice(start, rows), None)?));
            let part = evaluator.evaluate(&Batch::new(own.chain(captured).collect::<Result<_>>()?, rows))?;
            growth.add_copies(&part, 1).map(|()| part)
        };
        match &(0..owners.len()).step_by(BATCH_ROWS).map(compute).collect::<Result<Vec<_>>>()?[..] {
            [] => Ok(new_empty_array(&arrow_type(closure.body.data_type()))),
            [only] => Ok(only.clone()),
            parts => Ok(concat(&parts.iter().map(AsRef::as_ref).collect::<Vec<&dyn Array>>())?),
        }
    }

    fn interpret(
        &self,
        closure: &Closure,
        parameters: &[ArrayRef],
        owners: &UInt32Array,
    ) -> Result<ArrayRef> {
        let captured = self
            .captured_rows
            .get_or_init(|| (0..self.rows.len).map(|row| row_of(self.captured, row)).collect());
        let mut row = Row::new();
        Selection::all(owners.len()).map_values(closure.body.data_type(), |index| {
            row.clear();
            row.extend(parameters.iter().map(|column| value_at(column, index)));
            row.extend_from_slice(&captured[owners.value(index) as usize]);
            closure.body.eval(&row)
        })
    }
}
