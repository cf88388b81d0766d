//! Compiles an expression into a tree of vector kernels. This is what code generation means here.

use std::sync::{Arc, OnceLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, UInt32Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use catalyst_tree::{TreeNode, with_stack};
use catalyst_types::columnar::{array_of, bytes_in, rename_fields, value_at};
use catalyst_types::limits::{MOST_BYTES, check_length};
use catalyst_types::{BATCH_ROWS, Batch, DataType, Error, Result, Span, Value};

use super::closure;
use crate::kernel::{Kernel, Selection, choose};
use crate::operators::{is_computed, present};
use crate::{Attribute, Expr, ExprKind};

/// A constant is repeated anew for a batch of fewer rows. A query can have thousands of constants and few rows.
const ROWS_WORTH_KEEPING: usize = BATCH_ROWS / 32;
/// The most bytes in a column that is computed in parts.
const MOST_COLUMN_BYTES: usize = 4 * MOST_BYTES;

/// Computes an expression for a whole batch. One evaluator can serve many threads.
pub struct Evaluator {
    step: Step,
    data_type: DataType,
    can_fail: bool,
}

enum Step {
    Column(usize),
    /// A column that repeats one value. It is made once and then sliced.
    Constant(Value, OnceLock<ArrayRef>),
    Call(Arc<dyn Kernel>, Vec<Evaluator>, Span),
    /// `AND` or `OR`, with the value that settles the answer.
    Logic(Vec<Evaluator>, bool),
    /// Conditions and their values in turn, and last the value for the remaining rows.
    Case(Vec<Evaluator>),
    Coalesce(Vec<Evaluator>),
    /// `IN` with a list that must be computed: the kernel of `=`, the value, and then the items.
    Search(Arc<dyn Kernel>, Vec<Evaluator>),
    /// Runs the row interpreter on the columns at these positions.
    Interpreted(Expr, Vec<usize>),
}

impl Evaluator {
    /// Compiles `expr`, whose columns come from `input`. Only the parts that have no vector form are interpreted.
    pub fn compiled(expr: &Expr, input: &[Attribute]) -> Result<Evaluator> {
        Evaluator::compile(&expr.bind(input)?)
    }

    /// Runs all of `expr` in the row interpreter.
    pub fn interpreted(expr: &Expr, input: &[Attribute]) -> Result<Evaluator> {
        Ok(Evaluator::interpret(&expr.bind(input)?))
    }

    /// The expression's value for each row.
    pub fn evaluate(&self, batch: &Batch) -> Result<ArrayRef> {
        match self.run(batch, &Selection::all(batch.rows)) {
            Err(error) if error.is_about_size() && batch.rows > 1 => self.evaluate_halves(batch, error),
            outcome => outcome,
        }
    }

    /// A kernel limits the size of all that it makes, so large values are made a few rows at a time.
    fn evaluate_halves(&self, batch: &Batch, too_large: Error) -> Result<ArrayRef> {
        let half = batch.rows / 2;
        let first = self.evaluate(&batch.slice(0, half))?;
        let second = self.evaluate(&batch.slice(half, batch.rows - half))?;
        if bytes_in(&first) + bytes_in(&second) > MOST_COLUMN_BYTES {
            return Err(too_large);
        }
        Ok(arrow_select::concat::concat(&[&first, &second])?)
    }

    /// The rows for which a condition is true: neither false nor NULL.
    pub fn matches(&self, batch: &Batch) -> Result<BooleanBuffer> {
        Ok(rows_equal_to(true, &self.evaluate(batch)?))
    }

    /// Whether some row could make it fail.
    pub fn can_fail(&self) -> bool {
        self.can_fail
    }

    fn interpret(expr: &Expr) -> Evaluator {
        let ordinals = expr.nodes().filter_map(|node| match node.kind() {
            ExprKind::BoundReference { ordinal, .. } => Some(*ordinal),
            _ => None,
        });
        Evaluator {
            step: Step::Interpreted(expr.clone(), ordinals.collect()),
            data_type: expr.data_type().clone(),
            can_fail: true,
        }
    }

    pub(super) fn compile(expr: &Expr) -> Result<Evaluator> {
        let children =
            || with_stack(|| expr.children().into_iter().map(Evaluator::compile).collect::<Result<Vec<_>>>());
        let step = match expr.kind() {
            _ if expr.is_codegen_fallback() => return Ok(Evaluator::interpret(expr)),
            _ if let Some((_, args)) = expr.as_higher_order() => with_stack(|| {
                let inputs = closure::kernel_inputs(args).into_iter().map(Evaluator::compile);
                Ok::<_, Error>(Step::Call(
                    closure::kernel(expr, true)?,
                    inputs.collect::<Result<_>>()?,
                    expr.span(),
                ))
            })?,
            ExprKind::Alias { child, .. } | ExprKind::Replaceable { replacement: child, .. } => {
                return Evaluator::compile(child);
            }
            ExprKind::BoundReference { ordinal, .. } => Step::Column(*ordinal),
            ExprKind::Literal(literal) => Step::Constant(literal.value.clone(), OnceLock::new()),
            ExprKind::And(..) => Step::Logic(children()?, false),
            ExprKind::Or(..) => Step::Logic(children()?, true),
            ExprKind::Coalesce(_) => Step::Coalesce(children()?),
            ExprKind::In { value, list } if is_computed(list) => {
                Step::Search(value.equals(value).kernel()?.clone(), children()?)
            }
            // A column fails as a whole, so only the interpreter can tell which rows to recover.
            ExprKind::Call { .. } if expr.kernel()?.recovery().is_some() => {
                return Ok(Evaluator::interpret(expr));
            }
            ExprKind::If { .. } | ExprKind::CaseWhen { .. } => {
                let mut parts = children()?;
                if parts.len() % 2 == 0 {
                    parts.push(Evaluator::compile(&Expr::null(expr.data_type().clone()))?);
                }
                Step::Case(parts)
            }
            _ => Step::Call(expr.kernel()?.clone(), children()?, expr.span()),
        };
        let can_fail = match &step {
            Step::Call(kernel, parts, _) => kernel.can_fail() || parts.iter().any(Evaluator::can_fail),
            Step::Logic(parts, _) | Step::Search(_, parts) | Step::Case(parts) | Step::Coalesce(parts) => {
                parts.iter().any(Evaluator::can_fail)
            }
            _ => false,
        };
        Ok(Evaluator { step, data_type: expr.data_type().clone(), can_fail })
    }

    /// Only the selected rows of the result mean anything.
    fn run(&self, batch: &Batch, rows: &Selection) -> Result<ArrayRef> {
        with_stack(|| match &self.step {
            Step::Column(ordinal) => Ok(batch.columns[*ordinal].clone()),
            Step::Constant(value, kept) => {
                if kept.get().is_none() && (ROWS_WORTH_KEEPING..=BATCH_ROWS).contains(&rows.len) {
                    _ = kept.set(self.repeat(value, BATCH_ROWS).or_else(|_| self.repeat(value, rows.len))?);
                }
                match kept.get().filter(|column| column.len() >= rows.len) {
                    Some(column) => Ok(column.slice(0, rows.len)),
                    None => self.repeat(value, rows.len),
                }
            }
            Step::Call(kernel, args, span) => {
                let mut columns = Vec::with_capacity(args.len());
                for arg in args {
                    // The interpreter stops at the first NULL argument, so a later one must not fail there.
                    let needed =
                        if arg.can_fail && kernel.is_strict() { &rows.without_nulls(&columns) } else { rows };
                    columns.push(arg.run(batch, needed)?);
                }
                kernel.call_batch(&columns, rows).map_err(|error| error.at(*span))
            }
            Step::Logic(sides, decisive) => logic(&sides[0], &sides[1], *decisive, batch, rows),
            Step::Search(equals, parts) => search(equals.as_ref(), &parts[0], &parts[1..], batch, rows),
            Step::Case(parts) => self.first_taken(parts.chunks(2), batch, rows),
            Step::Coalesce(args) => self.first_taken(args.chunks(1), batch, rows),
            Step::Interpreted(expr, ordinals) => {
                let mut row = vec![Value::Null; batch.columns.len()];
                rows.map_values(&self.data_type, |index| {
                    ordinals
                        .iter()
                        .for_each(|ordinal| row[*ordinal] = value_at(&batch.columns[*ordinal], index));
                    expr.eval(&row)
                })
            }
        })
    }

    fn repeat(&self, value: &Value, rows: usize) -> Result<ArrayRef> {
        // The copies of a string share its bytes.
        if self.data_type.is_nested() && rows > 1 {
            check_length(value.bytes() * rows)?;
        }
        Ok(arrow_select::take::take(
            &array_of(&[value], &self.data_type),
            &UInt32Array::from(vec![0; rows]),
            None,
        )?)
    }

    /// Gives each row the value of the first branch that takes it. `[condition, value]` takes the rows where
    /// the condition is true, and a lone `[value]` those where it is not NULL. No branch is computed for a row
    /// that an earlier one took.
    fn first_taken<'a>(
        &self,
        branches: impl Iterator<Item = &'a [Evaluator]>,
        batch: &Batch,
        rows: &Selection,
    ) -> Result<ArrayRef> {
        let (mut remaining, mut taken) = (rows.clone(), Vec::new());
        for branch in branches {
            let first = branch[0].run(batch, &remaining)?;
            let (takes, values) = match branch.get(1) {
                Some(value) => {
                    let takes = rows_equal_to(true, &first);
                    (takes.clone(), value.run(batch, &remaining.narrowed(Some(&takes.into())))?)
                }
                None => (present(&first), first),
            };
            remaining = remaining.narrowed(Some(&(!&takes).into()));
            taken.push((takes, rename_fields(&values, &self.data_type)));
        }
        let Some((_, last)) = taken.pop() else { return self.repeat(&Value::Null, rows.len) };
        taken.iter().rev().try_fold(last, |later, (takes, values)| choose(takes, values, &later))
    }
}

impl Drop for Evaluator {
    fn drop(&mut self) {
        with_stack(|| self.step = Step::Column(0));
    }
}

fn rows_equal_to(wanted: bool, column: &ArrayRef) -> BooleanBuffer {
    let values = column.as_boolean().values();
    let values = if wanted { values.clone() } else { !values };
    column.nulls().map_or_else(|| values.clone(), |nulls| &values & nulls.inner())
}

fn logic(
    left: &Evaluator,
    right: &Evaluator,
    decisive: bool,
    batch: &Batch,
    rows: &Selection,
) -> Result<ArrayRef> {
    let left = left.run(batch, rows)?;
    let settled = rows_equal_to(decisive, &left);
    let right = right.run(batch, &rows.narrowed(Some(&(!&settled).into())))?;
    let settled = &settled | &rows_equal_to(decisive, &right);
    let nulls = NullBuffer::union(left.nulls(), right.nulls()).map(|both| (both.inner() | &settled).into());
    Ok(Arc::new(BooleanArray::new(if decisive { settled } else { !&settled }, nulls)))
}

/// No item is computed for a row whose value is NULL, or that an earlier item matched.
fn search(
    equals: &dyn Kernel,
    value: &Evaluator,
    list: &[Evaluator],
    batch: &Batch,
    rows: &Selection,
) -> Result<ArrayRef> {
    let wanted = value.run(batch, rows)?;
    let mut found = BooleanBuffer::new_unset(rows.len);
    let mut known = present(&wanted);
    let rows = rows.narrowed(wanted.logical_nulls().as_ref());
    for item in list {
        let remaining = rows.narrowed(Some(&(!&found).into()));
        let item = item.run(batch, &remaining)?;
        known = &known & &present(&item);
        found = &found | &rows_equal_to(true, &equals.call_batch(&[wanted.clone(), item], &remaining)?);
    }
    let known = &known | &found;
    Ok(Arc::new(BooleanArray::new(found, Some(known.into()))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ArithmeticOp, lit};

    #[test]
    fn a_guarded_division_never_sees_a_zero() {
        let input = [Attribute::new("n", DataType::Long, true)];
        let n = Expr::from(&input[0]);
        let quotient = lit(12i64).arithmetic(ArithmeticOp::IntegralDivide, &n, true);
        let is_zero = n.equals(&lit(0i64));
        let batch =
            Batch::from_rows(&[vec![4i64.into()], vec![0i64.into()], vec![Value::Null]], [&DataType::Long]);
        let results = |expr: Expr| {
            let [compiled, interpreted] = [Evaluator::compiled, Evaluator::interpreted].map(|make| {
                let column = make(&expr, &input)?.evaluate(&batch)?;
                Ok::<_, catalyst_types::Error>([0, 1, 2].map(|row| value_at(&column, row)))
            });
            assert_eq!(compiled, interpreted);
            compiled.map_err(|error| error.condition())
        };
        assert_eq!(
            results(is_zero.then_else(&lit(-1i64), &quotient)),
            Ok([3i64.into(), (-1i64).into(), Value::Null])
        );
        assert_eq!(results(is_zero.or(&quotient.equals(&n))), Ok([false.into(), true.into(), Value::Null]));
        let among = |value: &Expr, list: &[&Expr]| {
            results(
                ExprKind::In { value: value.clone(), list: list.iter().copied().cloned().collect() }.into(),
            )
        };
        assert_eq!(among(&lit(0i64), &[&n, &quotient]), Ok([false.into(), true.into(), Value::Null]));
        assert_eq!(among(&Expr::null(DataType::Long), &[&quotient]), Ok([const { Value::Null }; 3]));
        assert_eq!(among(&lit(4i64), &[&n, &quotient]), Err("DIVIDE_BY_ZERO"));
        assert_eq!(
            results(ExprKind::Coalesce(vec![n, quotient.clone()]).into()),
            Ok([4i64.into(), 0i64.into(), Value::Null])
        );
        assert_eq!(results(quotient), Err("DIVIDE_BY_ZERO"));
    }
}
