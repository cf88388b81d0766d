//! Writing an operation once, and running it on both rows and columns.
//!
//! An operation's body is a plain typed closure, such as `|(a, b): (i32, i32)| a.checked_add(b)`. The adapters
//! here wrap it in a [`Kernel`], which has one method for the interpreter and one that loops over Arrow arrays.
//! That loop is compiled for each closure, so the body is inlined into it.
//!
//! The adapters deal with NULL arguments, so the body never sees one. Its return type says the rest: an
//! `Option` can be NULL, and a `Result` can fail.

mod adapters;
mod arguments;
mod choose;
mod results;

use std::sync::Arc;

pub use arguments::{Arguments, Bytes, Text};
use arrow_array::ArrayRef;
use arrow_buffer::NullBuffer;
use catalyst_types::{DataType, Dialect, Error, Result, Value};
pub use choose::choose;
pub use results::{Native, Outcome};

use crate::Expr;

/// One operation, ready to run on arguments that are already computed.
pub trait Kernel: Send + Sync {
    /// Computes one row. If the kernel [is strict](Self::is_strict), no argument is NULL.
    fn call(&self, args: &[Value]) -> Result<Value>;

    /// Computes a column. Rows that are not selected must cause no error, and their results are never used.
    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef>;

    /// Whether any NULL argument makes the result NULL, so that later arguments need not be computed.
    fn is_strict(&self) -> bool {
        true
    }

    /// Whether it can return an error.
    fn can_fail(&self) -> bool;

    /// What it makes of an error in one of its arguments, if it does not simply pass it on.
    fn recovery(&self) -> Option<fn(Error) -> Result<Value>> {
        None
    }
}

/// The rows of a batch whose results are wanted.
///
/// In `CASE WHEN b <> 0 THEN a / b END`, the division is given whole columns, but only the rows where `b` is
/// not zero are selected. Nothing is copied, and nothing fails.
#[derive(Clone)]
pub struct Selection {
    /// How many rows the batch has.
    pub len: usize,
    /// `None` if every row is selected.
    mask: Option<NullBuffer>,
}

impl Selection {
    /// Every one of `len` rows.
    pub fn all(len: usize) -> Selection {
        Selection { len, mask: None }
    }

    /// The selected rows that are also set in `mask`.
    pub fn narrowed(&self, mask: Option<&NullBuffer>) -> Selection {
        Selection {
            len: self.len,
            mask: NullBuffer::union(self.mask.as_ref(), mask).filter(|mask| mask.null_count() > 0),
        }
    }

    /// The selected rows in which no argument is NULL.
    pub fn without_nulls(&self, args: &[ArrayRef]) -> Selection {
        args.iter().fold(self.clone(), |rows, arg| rows.narrowed(arg.logical_nulls().as_ref()))
    }

    /// Calls `visit` with each selected row, in order.
    #[inline(always)]
    pub fn try_for_each(&self, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        match &self.mask {
            None => {
                for row in 0..self.len {
                    visit(row)?;
                }
            }
            Some(mask) => {
                for row in mask.valid_indices() {
                    visit(row)?;
                }
            }
        }
        Ok(())
    }
}

/// A particular call of a function: what is known about it before any row is seen.
pub struct Binding<'a> {
    /// They are resolved, so their types and any constants can be read.
    pub args: &'a [Expr],
    /// The type of the result.
    pub output: &'a DataType,
    /// The settings in force when the call was resolved.
    pub dialect: Dialect,
}

impl Binding<'_> {
    /// The type of one argument.
    pub fn input(&self, index: usize) -> &DataType {
        self.args[index].data_type()
    }

    /// The value of one argument, if it is the same for every row.
    pub fn constant(&self, index: usize) -> Option<Value> {
        self.args.get(index).filter(|arg| arg.is_foldable())?.eval(&[]).ok()
    }

    /// A kernel from a body that takes `A` and returns a number, a boolean or a [`Value`].
    pub fn kernel<A: Arguments, R: Outcome<Value: Native>>(
        &self,
        body: impl Fn(A::Values<'_>) -> R + Send + Sync + 'static,
    ) -> Result<Arc<dyn Kernel>> {
        Ok(Arc::new(adapters::Typed::<A, R, _>::new(body, self.output)))
    }

    /// A kernel from a body that takes `A` and writes a string or binary result to an empty buffer.
    pub fn text_kernel<A: Arguments, R: Outcome<Value = ()>>(
        &self,
        body: impl Fn(A::Values<'_>, &mut Vec<u8>) -> R + Send + Sync + 'static,
    ) -> Result<Arc<dyn Kernel>> {
        Ok(Arc::new(adapters::Writing::<A, R, _>::new(body, self.output)))
    }

    /// A kernel from a body that takes any number of values, NULLs included. It is the slowest kind.
    pub fn row_kernel(
        &self,
        body: impl Fn(&[Value]) -> Result<Value> + Send + Sync + 'static,
    ) -> Result<Arc<dyn Kernel>> {
        Ok(Arc::new(adapters::Untyped { body: Box::new(body), output: self.output.clone() }))
    }
}

/// Runs `$body` with `$native` standing for the Rust type of an integral SQL type. Any other type is taken to
/// be stored as a `BIGINT` is.
#[macro_export]
macro_rules! with_integer_type {
    ($data_type:expr, $native:ident => $body:expr) => {
        match $data_type {
            catalyst_types::DataType::Byte => {
                type $native = i8;
                $body
            }
            catalyst_types::DataType::Short => {
                type $native = i16;
                $body
            }
            catalyst_types::DataType::Int
            | catalyst_types::DataType::Date
            | catalyst_types::DataType::YearMonthInterval(_) => {
                type $native = i32;
                $body
            }
            _ => {
                type $native = i64;
                $body
            }
        }
    };
}

/// Runs `$body` with `$native` standing for the Rust type of `FLOAT` or `DOUBLE`.
#[macro_export]
macro_rules! with_float_type {
    ($data_type:expr, $native:ident => $body:expr) => {
        match $data_type {
            catalyst_types::DataType::Float => {
                type $native = f32;
                $body
            }
            _ => {
                type $native = f64;
                $body
            }
        }
    };
}
