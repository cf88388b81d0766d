//! The casts and checks that the functions of arrays and maps share.
//!
//! Elements meet other values by the rules from before ANSI mode, in either mode, and never become strings.

use catalyst_expressions::{Expr, Nulls, widening};
use catalyst_types::{DataType, Dialect, Result, bail};

use super::element::element_type;
use crate::coerce::{void_array, with_typed_nulls};

/// Finds the type that two others meet in.
pub(super) type Meet = fn(&DataType, &DataType) -> Option<DataType>;

/// Makes no new decimal type.
pub(super) const TIGHTEST: Meet = |a, b| widening::tightest(a, b, false);

/// May make a new decimal type.
pub(super) const WIDER: Meet = |a, b| widening::wider_without_strings(a, b, false);

/// Whether a type is that of an array that may hold NULLs.
pub(super) fn holds_nulls(array: &DataType) -> bool {
    matches!(array, DataType::Array(array) if array.contains_null)
}

/// For a function of arrays that a NULL among their elements can make NULL.
pub(super) const NULL_IF_ELEMENT_MAY_BE: Nulls =
    Nulls::PropagateOrProduceIf(|args| args.iter().any(|arg| holds_nulls(arg.data_type())));

/// The types of a map type's keys and values.
pub(super) fn entry_types(map: &DataType) -> (&DataType, &DataType) {
    if let DataType::Map(map) = map { (&map.key, &map.value) } else { (&DataType::Null, &DataType::Null) }
}

/// The coercion of a function that takes only arrays, and a bare NULL for one.
pub(super) fn nulls_as_arrays(args: &[Expr], _: Dialect) -> Vec<Expr> {
    with_typed_nulls(&[void_array()], args)
}

/// `arg`, cast to an array if it is a bare NULL.
pub(super) fn as_array(arg: &Expr, dialect: Dialect) -> Expr {
    if *arg.data_type() == DataType::Null { arg.cast(void_array(), dialect) } else { arg.clone() }
}

/// `index`, cast to `INT` if it is a narrower whole number.
pub(super) fn widened_index(index: &Expr, dialect: Dialect) -> Expr {
    match index.data_type() {
        DataType::Byte | DataType::Short => index.cast(DataType::Int, dialect),
        _ => index.clone(),
    }
}

/// `collection`, cast so that its elements, or its keys if it is a map, have the type `to`.
pub(super) fn holding(to: &DataType, collection: &Expr, dialect: Dialect) -> Expr {
    let widened = match collection.data_type() {
        DataType::Array(array) => DataType::array(to.clone(), array.contains_null),
        DataType::Map(map) => DataType::map(to.clone(), map.value.clone(), map.value_contains_null),
        other => other.clone(),
    };
    collection.cast_if_needed(&widened, dialect)
}

/// An array and a value cast to hold one type, or a map and a key. They are left alone if there is none.
pub(super) fn widen_with(meet: Meet, collection: &Expr, value: &Expr, dialect: Dialect) -> Vec<Expr> {
    let common = match collection.data_type() {
        DataType::Array(array) => meet(&array.element, value.data_type()),
        DataType::Map(map) => meet(&map.key, value.data_type()),
        _ => None,
    };
    match common {
        Some(common) => vec![holding(&common, collection, dialect), value.cast_if_needed(&common, dialect)],
        None => vec![collection.clone(), value.clone()],
    }
}

/// The coercion of a function that takes an array and a value like its elements.
pub(super) fn widen_element(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    widen_with(TIGHTEST, &args[0], &args[1], dialect)
}

/// Fails unless `value` has the type of the elements of `array`, by the test `same`.
pub(super) fn check_element(
    array: &Expr,
    value: &Expr,
    same: fn(&DataType, &DataType) -> bool,
) -> Result<()> {
    let (element, found) = (element_type(array.data_type()), value.data_type());
    if !same(element, found) {
        let (element, found) = (element.sql(), found.sql());
        bail!(
            "DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES",
            "An array of \"{element}\" cannot hold a \"{found}\"."
        );
    }
    Ok(())
}

/// Fails unless `key` has the type of the keys of `map`.
pub(super) fn check_key(map: &Expr, key: &Expr) -> Result<()> {
    let (wanted, found) = (entry_types(map.data_type()).0, key.data_type());
    if !wanted.same_structure(found) {
        let (wanted, found) = (wanted.sql(), found.sql());
        bail!(
            "DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES",
            "The map's keys are \"{wanted}\", so none can be a \"{found}\"."
        );
    }
    Ok(())
}
