//! What a function takes and gives.

use catalyst_types::{DataType, Result, bail};

use crate::Expr;

/// What one argument must be. The analyzer casts an argument that is not, where an implicit cast exists.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Any,
    Exact(DataType),
    /// Any type but a map, or one that holds a map.
    Orderable,
    Integral,
    Numeric,
    Decimal,
    Interval,
    Array,
    Map,
    /// The first of these that the argument is, or else the first that it can be cast to.
    OneOf(&'static [Input]),
    /// The same type as every other argument with this number. They are widened until it is.
    Common(u8),
}

impl Input {
    /// Whether an argument of this type needs no cast.
    pub fn accepts(&self, data_type: &DataType) -> bool {
        match self {
            Input::Any | Input::Common(_) => true,
            Input::Exact(wanted) => wanted.same_type(data_type),
            Input::Orderable => data_type.is_orderable(),
            Input::Integral => data_type.is_integral(),
            Input::Numeric => data_type.is_numeric(),
            Input::Decimal => matches!(data_type, DataType::Decimal(_)),
            Input::Interval => data_type.is_interval(),
            Input::Array => matches!(data_type, DataType::Array(_)),
            Input::Map => matches!(data_type, DataType::Map(_)),
            Input::OneOf(choices) => choices.iter().any(|choice| choice.accepts(data_type)),
        }
    }

    /// Fails unless `arg`, the argument at `index`, is accepted.
    pub fn check(&self, index: usize, arg: &Expr) -> Result<()> {
        if self.accepts(arg.data_type()) {
            return Ok(());
        }
        let found = arg.data_type().sql();
        if *self == Input::Orderable {
            bail!(
                "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE",
                "Values of the type \"{found}\" cannot be compared."
            );
        }
        let (position, wanted, name) = (index + 1, self.describe(), arg.column_name());
        bail!(
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
            "Argument {position} must be {wanted}, but \"{name}\" is \"{found}\"."
        )
    }

    fn describe(&self) -> String {
        match self {
            Input::Exact(data_type) => format!("\"{}\"", data_type.sql()),
            Input::OneOf(choices) => catalyst_tree::join(choices.iter().map(Input::describe), " or "),
            family => format!("\"{family:?}\"").to_uppercase(),
        }
    }
}

/// The arguments of a function, and the type of its result.
#[derive(Clone, Copy)]
pub struct Signature {
    /// The leading arguments.
    pub inputs: &'static [Input],
    /// How many of them must be given.
    pub required: usize,
    /// The values of the optional ones, from the first on. Those with no default are simply left out.
    pub defaults: &'static [fn() -> Expr],
    /// What any further arguments must be, over and over: a map takes a key, a value, a key, a value...
    pub repeated: &'static [Input],
    /// The result's type, given arguments that are accepted. It may refuse them for reasons of its own.
    pub output: fn(&[Expr]) -> Result<DataType>,
}

impl Signature {
    /// What each argument must be, in order. It never ends if the function takes any number.
    pub fn expected(&self) -> impl Iterator<Item = &'static Input> + Clone + use<> {
        self.inputs.iter().chain(self.repeated.iter().cycle())
    }

    /// The arguments that must share a type with each other.
    pub fn group<'a>(
        &self,
        group: &'a Input,
        args: &'a [Expr],
    ) -> impl Iterator<Item = &'a Expr> + Clone + use<'a> {
        self.expected().zip(args).filter(move |(input, _)| *input == group).map(|(_, arg)| arg)
    }

    /// Checks how many arguments a call of `name` has, and fills in the defaults.
    pub fn complete(&self, name: &str, mut args: Vec<Expr>) -> Result<Vec<Expr>> {
        let (given, least, most) = (args.len(), self.required, self.inputs.len());
        if given < least || !given.saturating_sub(most).is_multiple_of(self.repeated.len()) {
            let wanted = match self.repeated.len() {
                0 if least == most => least.to_string(),
                0 => format!("{least} to {most}"),
                1 => format!("at least {least}"),
                step => format!("{most}, {}, {}...", most + step, most + 2 * step),
            };
            bail!(
                "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                "`{name}` takes {wanted} arguments, but was given {given}."
            );
        }
        args.extend(self.defaults.iter().skip(given - least).map(|default| default()));
        Ok(args)
    }

    /// The type of a call with these arguments, or why they do not fit.
    pub fn check(&self, args: &[Expr]) -> Result<DataType> {
        for (index, (input, arg)) in self.expected().zip(args).enumerate() {
            input.check(index, arg)?;
        }
        for group in self.inputs.iter().chain(self.repeated).filter(|input| matches!(input, Input::Common(_)))
        {
            Expr::common_type(self.group(group, args))?;
        }
        (self.output)(args)
    }
}
