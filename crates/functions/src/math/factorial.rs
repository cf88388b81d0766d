//! `factorial`.

use catalyst_expressions::{Body, Function, Nulls};
use catalyst_types::DataType;

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&FACTORIAL];

static FACTORIAL: Function = Function::new(
    "factorial",
    &[INT],
    |_| Ok(DataType::Long),
    Body::Scalar(|call| {
        // 21! does not fit a BIGINT.
        let table: [i64; 21] = std::array::from_fn(|n| (1..=n as i64).product());
        call.kernel::<i32, _>(move |n| table.get(usize::try_from(n).ok()?).copied())
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.doc("The product of the numbers from 1 to n, or NULL unless n is from 0 to 20.", "factorial(6)", "720");
