//! Expressions that turn one row into any number of rows.

use std::fmt;
use std::hash::{Hash, Hasher};

use catalyst_types::{DataType, Error, Result, Row, Schema, Value};

use crate::{Body, CodegenFallback, Expr, ExprKind, Function, Input};

/// The rows that a generator makes from one input row. They are made only as they are asked for.
pub type GeneratedRows = Box<dyn Iterator<Item = Row> + Send>;

/// A function that gives rows rather than a value. The `Generate` operator runs it.
pub trait Generator: Sync {
    /// The name shown in plans.
    fn name(&self) -> &'static str;

    /// The columns of each generated row, or why `args` have the wrong types.
    fn element_schema(&self, args: &[Expr]) -> Result<Schema>;

    /// The rows for one input row, given the value of each argument. A row may leave out its trailing NULLs.
    fn eval(&self, args: Row) -> Result<GeneratedRows>;

    /// Whether the generator is marked as having no generated code.
    fn fallback(&self) -> Option<CodegenFallback> {
        None
    }
}

impl Function {
    /// The function that SQL calls `generator` by. Its arguments are cast to `inputs`.
    pub const fn generator(
        name: &'static str,
        inputs: &'static [Input],
        generator: &'static dyn Generator,
    ) -> Function {
        // A call has no type of its own: it becomes a `Generate`, whose columns the generator names.
        Function::new(name, inputs, |_| Ok(DataType::Null), Body::Generator { generator, outer: false })
    }
}

impl Expr {
    /// Interprets a [bound](Expr::bind) generator for one input row. Each argument is evaluated once.
    pub fn generate(&self, row: &[Value]) -> Result<GeneratedRows> {
        let ExprKind::Generator { generator, args } = self.kind() else {
            return Err(Error::internal(format!("{self} is not a generator.")));
        };
        let width = if let DataType::Array(rows) = self.data_type()
            && let DataType::Struct(fields) = &rows.element
        {
            fields.len()
        } else {
            generator.element_schema(args)?.len()
        };
        let rows = generator.eval(args.iter().map(|arg| arg.eval(row)).collect::<Result<_>>()?)?;
        Ok(Box::new(rows.map(move |mut row| {
            row.resize(width, Value::Null);
            row
        })))
    }
}

impl PartialEq for dyn Generator {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for dyn Generator {}

impl Hash for dyn Generator {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for dyn Generator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
