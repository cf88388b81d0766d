//! Pieces for the functions that choose their own casts, because one argument's type depends on another's.

use catalyst_expressions::Expr;
use catalyst_types::{DataType, Dialect};

/// The coercion of a function that takes its arguments as they are.
pub(crate) fn no_casts(args: &[Expr], _: Dialect) -> Vec<Expr> {
    args.to_vec()
}

/// The coercion of a function that takes only strings, and a bare NULL for one.
pub(crate) fn nulls_as_strings(args: &[Expr], _: Dialect) -> Vec<Expr> {
    with_typed_nulls(&[DataType::String], args)
}

/// Replaces each bare NULL with a NULL of the type at its position, and casts nothing.
pub(crate) fn with_typed_nulls(types: &[DataType], args: &[Expr]) -> Vec<Expr> {
    let typed = |(arg, of): (&Expr, &DataType)| match arg.data_type() {
        DataType::Null => Expr::null(of.clone()),
        _ => arg.clone(),
    };
    args.iter().zip(types.iter().cycle()).map(typed).collect()
}

/// Each argument cast to `to`, or left alone if no such type was found.
pub(crate) fn cast_all(to: Option<DataType>, args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    args.iter()
        .map(|arg| to.as_ref().map_or_else(|| arg.clone(), |to| arg.cast_if_needed(to, dialect)))
        .collect()
}

/// Casts each bare NULL to the type at its position, and casts nothing else.
pub(crate) fn cast_nulls(types: &[DataType], args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let typed = |(arg, to): (&Expr, _)| match arg.data_type() {
        DataType::Null => arg.cast_if_needed(to, dialect),
        _ => arg.clone(),
    };
    args.iter().zip(types).map(typed).collect()
}

/// The type of a bare NULL where an array is wanted.
pub(crate) fn void_array() -> DataType {
    DataType::array(DataType::Null, true)
}

/// `arg` as a string, unless it is an array, a map or a struct, which are left to be refused.
pub(crate) fn as_string(arg: &Expr, dialect: Dialect) -> Expr {
    read_as(&DataType::String, |from| !from.is_nested(), arg, dialect)
}

/// `arg` as an `INT`, if it can be read as a number.
pub(crate) fn as_int(arg: &Expr, dialect: Dialect) -> Expr {
    read_as(&DataType::Int, DataType::is_numeric, arg, dialect)
}

/// `arg`, cast to `to` if it is a string, a bare NULL, or of a type that is `related` to `to`.
pub(crate) fn read_as(to: &DataType, related: fn(&DataType) -> bool, arg: &Expr, dialect: Dialect) -> Expr {
    let from = arg.data_type();
    if matches!(from, DataType::String | DataType::Null) || related(from) {
        arg.cast_if_needed(to, dialect)
    } else {
        arg.clone()
    }
}

/// An integer of any width as an `i64`, for a body that is compiled once for each width.
pub(crate) fn widened(value: impl Into<i64>) -> i64 {
    value.into()
}
