//! Kernels whose body works on whole columns.
//!
//! Building a struct or taking a map's keys only rearranges buffers, and a loop over rows would copy them.
//! Such a body is written for columns, and the interpreter runs it on columns of one row.

use std::sync::Arc;

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::Selection;
use catalyst_expressions::{Binding, Kernel};
use catalyst_types::columnar::{array_of, bytes_in, elements_in, value_at};
use catalyst_types::limits::{check_elements, check_length};
use catalyst_types::{DataType, Result, Value};

use crate::describe::Bound;

/// What the evaluators must know about a body.
#[derive(Clone, Copy)]
pub(crate) struct Columnar {
    is_strict: bool,
    can_fail: bool,
}

impl Columnar {
    /// The body gives NULL wherever an argument is NULL.
    pub const STRICT: Columnar = Columnar { is_strict: true, can_fail: false };
    /// The body makes something of NULL arguments.
    pub const LENIENT: Columnar = Columnar { is_strict: false, can_fail: false };

    /// The body may fail, though only on a selected row.
    pub fn fallible(self) -> Columnar {
        Columnar { can_fail: true, ..self }
    }

    pub fn kernel(
        self,
        call: &Binding,
        body: impl Fn(&[ArrayRef], &Selection) -> Result<ArrayRef> + Send + Sync + 'static,
    ) -> Bound {
        let inputs = call.args.iter().map(|arg| arg.data_type().clone()).collect();
        let can_grow = call.output.is_nested() && call.args.len() > 1;
        Ok(Arc::new(Adapter { traits: self, inputs, can_grow, body }))
    }
}

/// The kernel of a function that gives its first argument.
pub(crate) fn unchanged(call: &Binding) -> Bound {
    Columnar::STRICT.kernel(call, |args, _| Ok(args[0].clone()))
}

struct Adapter<F> {
    traits: Columnar,
    inputs: Vec<DataType>,
    /// Whether its result may hold several of its arguments, as that of `array(a, a)` does.
    can_grow: bool,
    body: F,
}

impl<F: Fn(&[ArrayRef], &Selection) -> Result<ArrayRef> + Send + Sync> Kernel for Adapter<F> {
    fn call(&self, args: &[Value]) -> Result<Value> {
        let columns: Vec<_> = args.iter().zip(&self.inputs).map(|(arg, of)| array_of(&[arg], of)).collect();
        Ok(value_at(&self.call_batch(&columns, &Selection::all(1))?, 0))
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        if !self.can_grow {
            return (self.body)(args, rows);
        }
        check_length(args.iter().map(|arg| bytes_in(arg)).sum())?;
        let result = (self.body)(args, rows)?;
        check_elements(elements_in(&result)).map(|()| result)
    }

    fn is_strict(&self) -> bool {
        self.traits.is_strict
    }

    fn can_fail(&self) -> bool {
        self.traits.can_fail
    }
}
