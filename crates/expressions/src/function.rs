//! The description of a function: everything about it, in one place.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use catalyst_types::{DataType, Dialect, Result};

use crate::{
    Accumulator, AggregateCall, Binding, CodegenFallback, Expr, ExprKind, Generator, HigherOrder, Input,
    Kernel, Shown, Signature, WindowFunction, WithinGroup, lit,
};

/// A scalar or aggregate function.
///
/// ```
/// use catalyst_expressions::kernel::Text;
/// use catalyst_expressions::{Body, Function, Input, lit};
/// use catalyst_types::{DataType, Dialect};
///
/// static WORDS: Function = Function::new(
///     "words",
///     &[Input::Exact(DataType::String)],
///     |_| Ok(DataType::Int),
///     Body::Scalar(|call| call.kernel::<Text, _>(|text| text.split_whitespace().count() as i32)),
/// )
/// .doc("Counts the words in a string.", "words('to be or not')", "4");
///
/// assert_eq!(WORDS.call(vec![lit("to be or not")], Dialect::default()).eval(&[])?, 4.into());
/// # Ok::<(), catalyst_types::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Function {
    /// What SQL calls it.
    pub name: &'static str,
    /// Its first name, if `name` is a synonym.
    pub original_name: &'static str,
    /// What it does, in one line.
    pub description: &'static str,
    /// A SQL expression that uses it, and what `spark-sql` prints for that.
    pub example: (&'static str, &'static str),
    /// The arguments that it takes, and the type that it gives for them.
    pub signature: Signature,
    /// Adds the casts that its arguments need, where the signature alone cannot say which they are.
    pub coercion: Option<Coercion>,
    /// Present if it is an aggregate that understands `WITHIN GROUP`.
    pub within_group: Option<WithinGroup>,
    /// Present if it understands `IGNORE NULLS` and `RESPECT NULLS`.
    pub null_treatment: Option<NullTreatment>,
    /// Whether a call with these arguments takes only a window that has no order and no frame.
    pub needs_whole_partition: fn(&[Expr]) -> bool,
    /// How it is computed, which also says what kind of function it is.
    pub body: Body,
    /// When its result is NULL.
    pub nulls: Nulls,
    /// Whether the same arguments always give the same result. If not, rules may not freely move or copy a call.
    pub deterministic: bool,
    /// Whether a call with constant arguments may be computed before the query runs.
    pub foldable: bool,
    /// Present if its calls run a row at a time, outside compiled stages.
    pub fallback: Option<CodegenFallback>,
    /// Writes a call, for a plan or for a column's name.
    pub show: fn(&Shown) -> String,
}

/// Takes a call's arguments, and gives them back with casts.
pub type Coercion = fn(&[Expr], Dialect) -> Vec<Expr>;

/// Changes a call's arguments to say `IGNORE NULLS`, or else `RESPECT NULLS`.
pub type NullTreatment = fn(&mut Vec<Expr>, bool);

/// The [`NullTreatment`] of a function whose last argument is whether to ignore NULLs.
pub fn as_last_argument(args: &mut Vec<Expr>, ignores_nulls: bool) {
    args.pop();
    args.push(lit(ignores_nulls));
}

/// What a function does.
#[derive(Clone, Copy)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Body {
    /// Computes a value from each row. This step sees the arguments' types and constants, and picks a kernel.
    Scalar(fn(&Binding) -> Result<Arc<dyn Kernel>>),
    /// Computes a value from each row, with the help of lambdas.
    HigherOrder(HigherOrder),
    /// Computes a value from each group of rows.
    Aggregate(fn(&Binding) -> Result<Box<dyn Accumulator>>),
    /// Is computed by the window operator, and needs `OVER`.
    Window(WindowFunction),
    /// Makes rows. If it is `outer`, an input that makes none gives one row of NULLs.
    Generator { generator: &'static dyn Generator, outer: bool },
    /// Is the spelling of another kind of expression, as `if(a, b, c)` is.
    Syntax(fn(Vec<Expr>, Dialect) -> Expr),
    /// Stands for another expression, but keeps its own name in plans until the optimizer replaces it.
    Replaced(fn(&[Expr], Dialect) -> Expr),
}

/// When a function gives NULL. The optimizer relies on this.
#[derive(Clone, Copy)]
pub enum Nulls {
    /// When an argument is NULL, and only then.
    Propagate,
    /// When an argument is NULL, and perhaps at other times.
    PropagateOrProduce,
    /// When an argument is NULL, and at other times only in the calls that this is true of.
    PropagateOrProduceIf(fn(&[Expr]) -> bool),
    /// It looks at NULL arguments itself. This says whether a call can be NULL.
    Handle(fn(&[Expr], Dialect) -> bool),
}

impl Function {
    /// A deterministic function that needs all of `inputs`, and is NULL exactly when one of them is. An aggregate
    /// can be NULL in any case.
    pub const fn new(
        name: &'static str,
        inputs: &'static [Input],
        output: fn(&[Expr]) -> Result<DataType>,
        body: Body,
    ) -> Function {
        Function {
            name,
            original_name: name,
            description: "",
            example: ("", ""),
            signature: Signature {
                inputs,
                names: &[],
                required: inputs.len(),
                defaults: &[],
                repeated: &[],
                output,
            },
            coercion: None,
            within_group: None,
            null_treatment: None,
            needs_whole_partition: |_| false,
            body,
            // An aggregate of no rows is NULL.
            nulls: if matches!(body, Body::Aggregate(_)) {
                Nulls::PropagateOrProduce
            } else {
                Nulls::Propagate
            },
            deterministic: true,
            foldable: true,
            fallback: None,
            show: |call| call.plain(),
        }
    }

    /// Gives it a description, and an example with its result.
    pub const fn doc(
        self,
        description: &'static str,
        example: &'static str,
        result: &'static str,
    ) -> Function {
        Function { description, example: (example, result), ..self }
    }

    /// Makes the inputs after the first `required` optional.
    pub const fn optional_after(self, required: usize, defaults: &'static [fn() -> Expr]) -> Function {
        Function { signature: Signature { required, defaults, ..self.signature }, ..self }
    }

    /// Lets it take any number of further arguments.
    pub const fn repeating(self, repeated: &'static [Input]) -> Function {
        Function { signature: Signature { repeated, ..self.signature }, ..self }
    }

    /// Names its inputs, so that a call can give them in any order, as `name => value`.
    pub const fn with_parameters(self, names: &'static [&'static str]) -> Function {
        Function { signature: Signature { names, ..self.signature }, ..self }
    }

    /// Lets it take `WITHIN GROUP (ORDER BY ...)`. Every call passes through `arguments`, with the clause or
    /// without, and the signature describes what comes out.
    pub const fn within_group(self, arguments: WithinGroup) -> Function {
        Function { within_group: Some(arguments), ..self }
    }

    /// Lets it take `IGNORE NULLS` and `RESPECT NULLS`.
    pub const fn with_null_treatment(self, treatment: NullTreatment) -> Function {
        Function { null_treatment: Some(treatment), ..self }
    }

    /// Refuses a window with an order or a frame, for the calls that `when` is true of.
    pub const fn over_whole_partitions(self, when: fn(&[Expr]) -> bool) -> Function {
        Function { needs_whole_partition: when, ..self }
    }

    /// Has `coercion` choose the casts of its arguments.
    pub const fn coerced_by(self, coercion: Coercion) -> Function {
        Function { coercion: Some(coercion), ..self }
    }

    /// Keeps a call from being computed before the query runs, even with constant arguments.
    pub const fn never_folded(self) -> Function {
        Function { foldable: false, ..self }
    }

    /// Says when its result is NULL.
    pub const fn with_nulls(self, nulls: Nulls) -> Function {
        Function { nulls, ..self }
    }

    /// Has `show` spell its calls in plans and column names, in place of `name(args)`.
    pub const fn shown_as(self, show: fn(&Shown) -> String) -> Function {
        Function { show, ..self }
    }

    /// Has its calls run a row at a time, outside compiled stages.
    pub const fn marked(self, marker: CodegenFallback) -> Function {
        Function { fallback: Some(marker), ..self }
    }

    /// The same function under another name.
    pub const fn synonym(self, name: &'static str) -> Function {
        Function { name, ..self }
    }

    /// Whether both are the same function, under any of its names.
    pub fn is(&self, other: &Function) -> bool {
        self.original_name == other.original_name
    }

    /// A call with these arguments, which must be [complete](Signature::complete).
    pub fn call(&'static self, args: Vec<Expr>, dialect: Dialect) -> Expr {
        match self.body {
            // A generator is an ordinary call until the analyzer moves it into a `Generate`.
            Body::Scalar(_) | Body::Generator { .. } => {
                ExprKind::Call { function: self, args, dialect }.into()
            }
            Body::Aggregate(_) | Body::Window(_) => ExprKind::Aggregate(AggregateCall {
                function: self,
                args,
                distinct: false,
                filter: None,
                dialect,
            })
            .into(),
            Body::HigherOrder(body) => {
                // The lambdas take their types from the other arguments, so those cannot wait for their casts.
                let mut args = self.coercion.map(|coerce| coerce(&args, dialect)).unwrap_or(args);
                body.fit_lambdas(&mut args);
                ExprKind::Call { function: self, args, dialect }.into()
            }
            Body::Syntax(build) => build(args, dialect),
            Body::Replaced(build) => {
                // The analyzer adds casts only to the replacement, so those of the written form are added now.
                let coercion = self.coercion.filter(|_| args.iter().all(Expr::is_resolved));
                let written = coercion.map(|coerce| coerce(&args, dialect)).unwrap_or(args);
                let replacement = build(&written, dialect);
                ExprKind::Replaceable { function: self, replacement, written, dialect }.into()
            }
        }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Function) -> bool {
        self.is(other)
    }
}

impl Eq for Function {}

impl Hash for Function {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.original_name.hash(state);
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
