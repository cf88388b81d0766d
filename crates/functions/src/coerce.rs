//! Pieces for the functions that choose their own casts, because one argument's type depends on another's.

use catalyst_expressions::Expr;
use catalyst_types::{DataType, Dialect};

/// `arg`, cast to `to` unless it has that type already.
pub(crate) fn cast_to(to: &DataType, arg: &Expr, dialect: Dialect) -> Expr {
    if arg.data_type().same_type(to) { arg.clone() } else { arg.cast(to.clone(), dialect) }
}

/// Each argument cast to `to`, or left alone if no such type was found.
pub(crate) fn cast_all(to: Option<DataType>, args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    args.iter().map(|arg| to.as_ref().map_or_else(|| arg.clone(), |to| cast_to(to, arg, dialect))).collect()
}

/// `arg`, cast to `to` if it is a string, a bare NULL, or of a type that is `related` to `to`.
pub(crate) fn read_as(to: &DataType, related: fn(&DataType) -> bool, arg: &Expr, dialect: Dialect) -> Expr {
    let from = arg.data_type();
    if matches!(from, DataType::String | DataType::Null) || related(from) {
        cast_to(to, arg, dialect)
    } else {
        arg.clone()
    }
}
