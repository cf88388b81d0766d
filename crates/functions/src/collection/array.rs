//! Searching, sorting and repeating arrays.

use arrow_array::{ArrayRef, UInt32Array};
use arrow_buffer::OffsetBuffer;
use catalyst_expressions::kernel::{Arguments, Selection};
use catalyst_expressions::{Body, Expr, Function, Input, Nulls, lit, widening};
use catalyst_types::columnar::list_array;
use catalyst_types::{DataType, Dialect, Result, Value, bail};

use super::element::{element_type, items};
use crate::coerce::{cast_to, type_nulls, void_array};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ARRAY_CONTAINS, &ARRAY_REPEAT, &SORT_ARRAY];

static ARRAY_CONTAINS: Function = Function::new(
    "array_contains",
    &[Input::Array, Input::Orderable],
    |args| match (element_type(args[0].data_type()), args[1].data_type()) {
        (_, DataType::Null) => {
            bail!("DATATYPE_MISMATCH.NULL_TYPE", "array_contains cannot look for a bare NULL.")
        }
        (element, wanted) if element.same_structure(wanted) => Ok(DataType::Boolean),
        (element, wanted) => bail!(
            "DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES",
            "An array of \"{}\" cannot hold a \"{}\".",
            element.sql(),
            wanted.sql()
        ),
    },
    Body::Scalar(|call| {
        call.kernel::<(Value, Value), _>(|(array, wanted)| {
            let found = items(&array).iter().any(|item| item.compare(&wanted).is_eq());
            (found || !items(&array).contains(&Value::Null)).then_some(found)
        })
    }),
)
.coerced_by(widen_array_and_element)
.with_nulls(Nulls::PropagateOrProduce)
.doc(
    "Whether an array holds a value. It is NULL if only a NULL might be it.",
    "array_contains(array(3, 5), 5)",
    "true",
);

fn widen_array_and_element(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let (DataType::Array(array), wanted) = (args[0].data_type(), args[1].data_type()) else {
        return args.to_vec();
    };
    match widening::wider_without_strings(&array.element, wanted, dialect.ansi) {
        Some(common) if *wanted != DataType::Null => {
            let widened = DataType::array(common.clone(), array.contains_null);
            vec![cast_to(&widened, &args[0], dialect), cast_to(&common, &args[1], dialect)]
        }
        _ => args.to_vec(),
    }
}

/// The arrays of one column share 32-bit offsets.
const MOST_ELEMENTS: usize = i32::MAX as usize - 15;

static ARRAY_REPEAT: Function = Function::new(
    "array_repeat",
    &[Input::Any, INT],
    |args| Ok(DataType::array(args[0].data_type().clone(), args[0].is_nullable())),
    Body::Scalar(|call| Columnar::LENIENT.fallible().kernel(call, repeat_each)),
)
.coerced_by(|args, dialect| type_nulls(&[DataType::Null, DataType::Int], args, dialect))
.with_nulls(Nulls::Handle(|args, _| args[1].is_nullable()))
.doc("An array of one value, so many times.", "array_repeat('ha', 2)", r#"["ha","ha"]"#);

fn repeat_each(args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
    let (counts, mut lengths) = (i32::columns(&args[1..]), vec![0; rows.len]);
    rows.without_nulls(&args[1..]).try_for_each(|row| {
        lengths[row] = counts[row].max(0) as usize;
        Ok(())
    })?;
    let total: usize = lengths.iter().sum();
    if total > MOST_ELEMENTS {
        bail!(
            "COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER",
            "array_repeat cannot make {total} elements at once."
        );
    }
    let sources =
        lengths.iter().enumerate().flat_map(|(row, length)| std::iter::repeat_n(row as u32, *length));
    let elements = arrow_select::take::take(&args[0], &UInt32Array::from(sources.collect::<Vec<_>>()), None)?;
    Ok(list_array(OffsetBuffer::from_lengths(lengths), elements, args[1].nulls().cloned()))
}

static SORT_ARRAY: Function = Function::new(
    "sort_array",
    &[Input::Array, BOOLEAN],
    |args| {
        Input::Orderable.check(0, &args[0])?;
        constant("ascendingOrder", &args[1])?;
        same_as_first(args)
    },
    Body::Scalar(|call| {
        call.kernel::<(Value, bool), _>(|(array, ascending)| {
            let mut sorted = items(&array).to_vec();
            sorted.sort_by(|a, b| if ascending { a.compare(b) } else { b.compare(a) });
            Value::Array(sorted.into())
        })
    }),
)
.optional_after(1, &[|| lit(true)])
.coerced_by(|args, dialect| type_nulls(&[void_array(), DataType::Boolean], args, dialect))
.doc(
    "Sorts an array, or with `false` in reverse. NULL is least.",
    "sort_array(array(5, NULL, 3))",
    "[null,3,5]",
);
