//! Exact counts of distinct integers that can be stored, and added up later.
//!
//! Each integer has a *bucket* and a *position* in it. Grouping by the bucket gives one bitmap of positions for
//! each. Bitmaps of the same bucket can be combined, and their bits counted:
//!
//! ```sql
//! SELECT sum(bitmap_count(bits)) FROM (
//!   SELECT bitmap_construct_agg(bitmap_bit_position(id)) AS bits FROM range(99) GROUP BY bitmap_bucket_number(id))
//! ```

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Accumulator, Binding, Body, Expr, Function, Input};
use catalyst_types::{DataType, Dialect, Field, Result, Value, bail};

use super::fold::Fold;
use crate::coerce::{no_casts, read_as};
use crate::describe::*;
use crate::method::{method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&BUCKET_NUMBER, &BIT_POSITION, &COUNT, &CONSTRUCT_AGG, &OR_AGG, &AND_AGG];

const BYTES: usize = 4096;
const BITS: i64 = 8 * BYTES as i64;

fn as_long(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    vec![read_as(&DataType::Long, DataType::is_numeric, &args[0], dialect)]
}

static BUCKET_NUMBER: Function = standing_for!(
    "bitmap_bucket_number",
    method("BitmapExpressionUtils.bitmapBucketNumber", &[LONG], same_as_first, |call| {
        call.kernel::<i64, _>(|n| if n > 0 { 1 + (n - 1) / BITS } else { n / BITS })
    })
)
.coerced_by(as_long)
.doc("Which bitmap an integer belongs in.", "bitmap_bucket_number(40000)", "2");

static BIT_POSITION: Function = standing_for!(
    "bitmap_bit_position",
    method("BitmapExpressionUtils.bitmapBitPosition", &[LONG], same_as_first, |call| {
        call.kernel::<i64, _>(|n| if n > 0 { (n - 1) % BITS } else { -(n % BITS) })
    })
)
.coerced_by(as_long)
.doc("Which bit of its bitmap stands for an integer.", "bitmap_bit_position(40000)", "7231");

static COUNT: Function = standing_for!(
    "bitmap_count",
    method(
        "BitmapExpressionUtils.bitmapCount",
        &[Input::Any],
        |args| bitmap_type(args).map(|_| DataType::Long),
        |call| {
            call.kernel::<Bytes, _>(|bitmap| {
                bitmap.iter().map(|byte| i64::from(byte.count_ones())).sum::<i64>()
            })
        }
    )
)
.coerced_by(no_casts)
.doc("How many bits of a bitmap are set.", "bitmap_count(X'0F01')", "5");

static CONSTRUCT_AGG: Function = aggregate(
    "bitmap_construct_agg",
    &[LONG],
    |_| Ok(DataType::Binary),
    |call| Bitmaps::OR.accumulator(call),
)
.doc(
    "A bitmap in which these positions are set.",
    "bitmap_count(bitmap_construct_agg(n)) FROM VALUES (7), (9), (7) t(n)",
    "2",
);

static OR_AGG: Function =
    aggregate("bitmap_or_agg", &[Input::Any], bitmap_type, |call| Bitmaps::OR.accumulator(call)).doc(
        "The union of bitmaps.",
        "bitmap_count(bitmap_or_agg(b)) FROM VALUES (X'0C'), (X'0A') t(b)",
        "3",
    );

static AND_AGG: Function =
    aggregate("bitmap_and_agg", &[Input::Any], bitmap_type, |call| Bitmaps::AND.accumulator(call)).doc(
        "The intersection of bitmaps.",
        "bitmap_count(bitmap_and_agg(b)) FROM VALUES (X'0C'), (X'0A') t(b)",
        "1",
    );

const fn aggregate(
    name: &'static str,
    inputs: &'static [Input],
    output: fn(&[Expr]) -> Result<DataType>,
    bind: fn(&Binding) -> Result<Box<dyn Accumulator>>,
) -> Function {
    Function::new(name, inputs, output, Body::Aggregate(bind))
        .with_nulls(NEVER_NULL)
        .shown_as(with_buffer_offsets)
}

/// A string is not cast to a bitmap, as its bytes would mean nothing.
fn bitmap_type(args: &[Expr]) -> Result<DataType> {
    BINARY.check(0, &args[0]).map(|()| DataType::Binary)
}

/// Combines bitmaps, and positions, which stand for bitmaps of one bit.
struct Bitmaps {
    intersects: bool,
}

impl Bitmaps {
    const OR: Bitmaps = Bitmaps { intersects: false };
    const AND: Bitmaps = Bitmaps { intersects: true };

    /// The bitmap that changes no other.
    fn neutral(&self) -> Vec<u8> {
        vec![if self.intersects { u8::MAX } else { 0 }; BYTES]
    }
}

impl Fold for Bitmaps {
    type Input = Value;
    type State = Option<Vec<u8>>;
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        vec![Field::new("bitmap", DataType::Binary, true)]
    }

    fn add(&self, state: &mut Self::State, input: Value) -> Result<()> {
        let bitmap = state.get_or_insert_with(|| self.neutral());
        match input {
            Value::Binary(other) => {
                for (byte, other) in bitmap.iter_mut().zip(other.iter().chain(std::iter::repeat(&0))) {
                    *byte = if self.intersects { *byte & other } else { *byte | other };
                }
            }
            Value::Long(position @ 0..BITS) => bitmap[position as usize / 8] |= 1 << (position % 8),
            outside => bail!(
                "INVALID_BITMAP_POSITION",
                "A position in a bitmap must be from 0 to {}, but is {}.",
                BITS - 1,
                outside.as_integer().unwrap_or_default()
            ),
        }
        Ok(())
    }

    fn save(&self, state: &Self::State) -> Self::Buffer {
        (state.as_deref().map(Value::from),)
    }

    fn merge(&self, state: &mut Self::State, (other,): Self::Buffer) -> Result<()> {
        other.map_or(Ok(()), |other| self.add(state, other))
    }

    fn finish(&self, state: &Self::State) -> Result<Option<Value>> {
        Ok(self.save(state).0.or_else(|| Some(self.neutral().as_slice().into())))
    }
}
