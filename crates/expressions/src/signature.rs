//! What a function takes and gives.

use catalyst_types::{DataType, Error, Result, bail};

use crate::{Expr, ExprKind};

/// What one argument must be. The analyzer casts an argument that is not, where an implicit cast exists.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Every type, with no cast.
    Any,
    /// This type, though what it holds may differ in nullability.
    Exact(DataType),
    /// Any type but a map, or one that holds a map.
    Orderable,
    /// `TINYINT`, `SMALLINT`, `INT` or `BIGINT`.
    Integral,
    /// An integer, a floating-point number or a decimal.
    Numeric,
    /// A `DECIMAL` of any precision and scale.
    Decimal,
    /// A year-month or day-time interval, of any units.
    Interval,
    /// An array of any elements.
    Array,
    /// A map of any keys and values.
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
    /// Their names, if a call may give them by name.
    pub names: &'static [&'static str],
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

    /// Checks how many arguments a call of `name` has, puts named ones in their places, and fills in the defaults.
    pub fn complete(&self, name: &str, args: Vec<Expr>) -> Result<Vec<Expr>> {
        let mut args = self.by_position(name, args)?;
        let (given, least, most) = (args.len(), self.required, self.inputs.len());
        if given < least || !given.saturating_sub(most).is_multiple_of(self.repeated.len()) {
            let wanted = match self.repeated.len() {
                0 if least == most => least.to_string(),
                0 => format!("{least} to {most}"),
                1 => format!("at least {least}"),
                step => format!("{most}, {}, {}...", most + step, most + 2 * step),
            };
            return Err(wrong_count(name, &wanted, given));
        }
        args.extend(self.defaults.iter().skip(given - least).map(|default| default()));
        Ok(args)
    }

    /// `args`, with each `parameter => value` moved to its position, and defaults in any gaps.
    fn by_position(&self, name: &str, mut args: Vec<Expr>) -> Result<Vec<Expr>> {
        let is_named = |arg: &Expr| matches!(arg.kind(), ExprKind::NamedArgument { .. });
        let positional = args.iter().position(is_named).unwrap_or(args.len());
        let named = args.split_off(positional);
        if self.names.is_empty() {
            if !named.is_empty() {
                bail!("NAMED_PARAMETERS_NOT_SUPPORTED", "`{name}` takes its arguments by position only.");
            }
            return Ok(args);
        }
        let mut slots: Vec<Option<Expr>> = args.into_iter().map(Some).collect();
        slots.resize(positional.max(self.required), None);
        for arg in &named {
            let ExprKind::NamedArgument { name: parameter, value } = arg.kind() else {
                bail!(
                    "UNEXPECTED_POSITIONAL_ARGUMENT",
                    "Once an argument of `{name}` is named, the rest must be."
                );
            };
            let Some(index) = self.names.iter().position(|known| known.eq_ignore_ascii_case(parameter))
            else {
                let known = self.names.join("`, `");
                bail!(
                    "UNRECOGNIZED_PARAMETER_NAME",
                    "`{name}` has no parameter `{parameter}`, only `{known}`."
                );
            };
            slots.resize(slots.len().max(index + 1), None);
            if slots[index].replace(value.clone()).is_some() {
                let condition = if index < positional {
                    "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED"
                } else {
                    "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE"
                };
                return Err(Error::new(condition, format!("`{name}` was given `{parameter}` twice.")));
            }
        }
        let fill = |(index, slot): (usize, Option<Expr>)| {
            let default = || Some(self.defaults.get(index.checked_sub(self.required)?)?());
            slot.or_else(default).ok_or_else(|| {
                let message = format!("`{name}` needs a value for `{}`.", self.names[index]);
                Error::new("REQUIRED_PARAMETER_NOT_FOUND", message)
            })
        };
        slots.into_iter().enumerate().map(fill).collect()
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

pub(crate) fn wrong_count(name: &str, wanted: &str, given: usize) -> Error {
    let message = format!("`{name}` takes {wanted} arguments, but was given {given}.");
    Error::new("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lit;

    #[test]
    fn named_arguments_find_their_places() {
        let signature = Signature {
            inputs: &[Input::Any, Input::Any, Input::Any],
            names: &["text", "width", "fill"],
            required: 1,
            defaults: &[|| lit(8), || lit("-")],
            repeated: &[],
            output: |_| Ok(DataType::String),
        };
        let named = |name: &str| Expr::from(ExprKind::NamedArgument { name: name.into(), value: lit(name) });
        let complete = |args| match signature.complete("pad", args) {
            Ok(args) => catalyst_tree::join(args, ", "),
            Err(error) => error.condition().into(),
        };
        assert_eq!(complete(vec![named("FILL"), named("text")]), "text, 8, FILL");
        assert_eq!(complete(vec![lit(1), named("width")]), "1, width, -");
        assert_eq!(complete(vec![named("fill")]), "REQUIRED_PARAMETER_NOT_FOUND");
        assert_eq!(complete(vec![named("text"), lit(1)]), "UNEXPECTED_POSITIONAL_ARGUMENT");
        assert_eq!(complete(vec![lit(1), named("height")]), "UNRECOGNIZED_PARAMETER_NAME");
        assert!(complete(vec![lit(1), named("text")]).ends_with("BOTH_POSITIONAL_AND_NAMED"));
    }
}
