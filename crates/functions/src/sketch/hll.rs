//! HyperLogLog sketches, which count distinct values in very little space.

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Body, Function, Input, lit};
use catalyst_types::{DataType, Result, Value, bail};
use datasketches::hash::value::raw_bytes;
use datasketches::hll::{HllSketch, HllType, HllUnion};

use super::{Build, Merge, building, key_bytes, merging, of_two, size, unreadable};
use crate::describe::*;
use crate::registry::Family;

const INVALID: &str = "HLL_INVALID_INPUT_SKETCH_BUFFER";

pub(super) const FUNCTIONS: Family = &[
    &building::<Counting>("hll_sketch_agg", &[Input::OneOf(&[INT, LONG, STRING, BINARY]), INT]).optional_after(1, &[|| lit(12)]).doc(
        "A HyperLogLog sketch of the distinct values, with 2^n buckets.",
        "hll_sketch_estimate(hll_sketch_agg(id % 4, 10)) FROM range(9)",
        "4",
    ),
    &merging::<Union>("hll_union_agg", &[BINARY, BOOLEAN]).optional_after(1, &[|| lit(false)]).doc(
        "The union of HyperLogLog sketches. The flag lets their sizes differ.",
        "hll_sketch_estimate(hll_union_agg(s)) FROM (SELECT hll_sketch_agg(id) s FROM range(9) GROUP BY id % 2)",
        "9",
    ),
    &of_two::<Union>("hll_union", &[BINARY, BINARY, BOOLEAN]).optional_after(2, &[|| lit(false)]).doc(
        "The union of two HyperLogLog sketches.",
        "hll_sketch_estimate(hll_union(hll_sketch_agg(id), hll_sketch_agg(id + 1))) FROM range(9)",
        "10",
    ),
    &Function::new(
        "hll_sketch_estimate",
        &[BINARY],
        |_| Ok(DataType::Long),
        Body::Scalar(|call| call.kernel::<Bytes, _>(|sketch| read(sketch).map(|sketch| sketch.estimate().round() as i64))),
    )
    .doc("About how many distinct values a HyperLogLog sketch has seen.", "hll_sketch_estimate(hll_sketch_agg('tea'))", "1"),
];

fn read(sketch: &[u8]) -> Result<HllSketch> {
    HllSketch::deserialize_frame(sketch).map(|(sketch, _)| sketch).map_err(unreadable(INVALID))
}

fn empty(lg_buckets: u8) -> Result<HllUnion> {
    HllUnion::new(lg_buckets).map_err(unreadable(INVALID))
}

struct Counting {
    lg_buckets: u8,
}

impl Merge for Counting {
    type State = HllUnion;

    fn new(options: &[Value]) -> Result<Counting> {
        Ok(Counting { lg_buckets: size(&options[0], 4..=21)? })
    }

    fn start(&self) -> Result<HllUnion> {
        empty(self.lg_buckets)
    }

    fn absorb(&self, union: &mut HllUnion, sketch: &[u8]) -> Result<()> {
        read(sketch).map(|sketch| union.update(&sketch))
    }

    fn finish(&self, union: &HllUnion) -> Value {
        union.serialize(HllType::Hll8)[..].into()
    }
}

impl Build for Counting {
    fn add(&self, union: &mut HllUnion, key: &Value, _: &Value) -> Result<()> {
        key_bytes(key).into_iter().for_each(|key| union.update_value(raw_bytes::from_vec(key)));
        Ok(())
    }
}

/// It takes its size from the first sketch.
struct Union {
    allows_other_sizes: bool,
}

impl Merge for Union {
    type State = Option<HllUnion>;

    fn new(options: &[Value]) -> Result<Union> {
        Ok(Union { allows_other_sizes: options[0] == Value::Boolean(true) })
    }

    fn start(&self) -> Result<Self::State> {
        Ok(None)
    }

    fn absorb(&self, state: &mut Self::State, sketch: &[u8]) -> Result<()> {
        let sketch = read(sketch)?;
        let mut union = state.take().map_or_else(|| empty(sketch.lg_config_k()), Ok)?;
        let (own, other) = (union.lg_config_k(), sketch.lg_config_k());
        if own != other && !self.allows_other_sizes {
            bail!(
                "HLL_UNION_DIFFERENT_LG_K",
                "The sketches have the sizes {own} and {other}. Pass true to allow that."
            );
        }
        union.update(&sketch);
        *state = Some(union);
        Ok(())
    }

    fn finish(&self, state: &Self::State) -> Value {
        let written = |union: &HllUnion| Value::from(&union.serialize(HllType::Hll8)[..]);
        state.as_ref().map(written).or_else(|| empty(12).ok().as_ref().map(written)).into()
    }
}
