//! Theta sketches, which count distinct values and can also be intersected and subtracted.

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Body, Function, lit};
use catalyst_types::{DataType, Result, Value};
use datasketches::hash::value::raw_bytes;
use datasketches::theta::{
    CompactThetaSketch, ThetaANotB, ThetaIntersection, ThetaSketch, ThetaSketchBuilder, ThetaUnion,
    ThetaUnionBuilder,
};

use super::{Build, KEY, Merge, building, key_bytes, merging, of_two, size, unreadable};
use crate::describe::*;
use crate::registry::Family;

const INVALID: &str = "THETA_INVALID_INPUT_SKETCH_BUFFER";

pub(super) const FUNCTIONS: Family = &[
    &building::<Union>("theta_sketch_agg", &[KEY, INT]).optional_after(1, &[|| lit(12)]).doc(
        "A theta sketch of the distinct values, which keeps 2^n of their hashes.",
        "theta_sketch_estimate(theta_sketch_agg(id % 4, 10)) FROM range(9)",
        "4",
    ),
    &merging::<Union>("theta_union_agg", &[BINARY, INT]).optional_after(1, &[|| lit(12)]).doc(
        "The union of theta sketches.",
        "theta_sketch_estimate(theta_union_agg(s)) FROM (SELECT theta_sketch_agg(id) s FROM range(9) GROUP BY id % 2)",
        "9",
    ),
    &merging::<Intersection>("theta_intersection_agg", &[BINARY]).doc(
        "The intersection of theta sketches.",
        "theta_sketch_estimate(theta_intersection_agg(s)) FROM (SELECT theta_sketch_agg(id % 3) s FROM range(5) GROUP BY id % 2)",
        "2",
    ),
    &of_two::<Union>("theta_union", &[BINARY, BINARY, INT]).optional_after(2, &[|| lit(12)]).doc(
        "The union of two theta sketches.",
        "theta_sketch_estimate(theta_union(theta_sketch_agg(id), theta_sketch_agg(id + 1))) FROM range(9)",
        "10",
    ),
    &of_two::<Intersection>("theta_intersection", &[BINARY, BINARY]).doc(
        "The intersection of two theta sketches.",
        "theta_sketch_estimate(theta_intersection(theta_sketch_agg(id), theta_sketch_agg(id + 1))) FROM range(9)",
        "8",
    ),
    &Function::new("theta_difference", &[BINARY, BINARY], same_as_first, Body::Scalar(|call| call.kernel::<(Bytes, Bytes), _>(difference))).doc(
        "What is in the first theta sketch and not in the second.",
        "theta_sketch_estimate(theta_difference(theta_sketch_agg(id), theta_sketch_agg(id + 1))) FROM range(9)",
        "1",
    ),
    &Function::new(
        "theta_sketch_estimate",
        &[BINARY],
        |_| Ok(DataType::Long),
        Body::Scalar(|call| call.kernel::<Bytes, _>(|sketch| read(sketch).map(|sketch| sketch.estimate().round() as i64))),
    )
    .doc("About how many distinct values a theta sketch has seen.", "theta_sketch_estimate(theta_sketch_agg('tea'))", "1"),
];

fn read(sketch: &[u8]) -> Result<CompactThetaSketch> {
    CompactThetaSketch::deserialize(sketch).map_err(unreadable(INVALID))
}

fn written(sketch: CompactThetaSketch) -> Value {
    sketch.serialize_compressed()[..].into()
}

fn difference((first, second): (&[u8], &[u8])) -> Result<Value> {
    ThetaANotB::new().compute(&read(first)?, &read(second)?, true).map(written).map_err(unreadable(INVALID))
}

struct Union {
    lg_hashes: u8,
}

impl Union {
    fn empty(&self) -> Result<ThetaUnion> {
        ThetaUnionBuilder::default().lg_k(self.lg_hashes).build().map_err(unreadable(INVALID))
    }
}

impl Merge for Union {
    /// The values that it has seen itself, and the sketches.
    type State = (ThetaSketch, ThetaUnion);

    fn new(options: &[Value]) -> Result<Union> {
        Ok(Union { lg_hashes: size(&options[0], 4..=26)? })
    }

    fn start(&self) -> Result<Self::State> {
        Ok((
            ThetaSketchBuilder::default().lg_k(self.lg_hashes).build().map_err(unreadable(INVALID))?,
            self.empty()?,
        ))
    }

    fn absorb(&self, (_, union): &mut Self::State, sketch: &[u8]) -> Result<()> {
        union.update(&read(sketch)?).map_err(unreadable(INVALID))
    }

    fn finish(&self, (own, others): &Self::State) -> Value {
        let both = self.empty().ok().and_then(|mut both| {
            both.update(own).and(both.update(&others.to_sketch(false))).ok().map(|()| both)
        });
        both.map(|both| written(both.to_sketch(true))).into()
    }
}

impl Build for Union {
    fn add(&self, (own, _): &mut Self::State, key: &Value, _: &Value) -> Result<()> {
        key_bytes(key).into_iter().for_each(|key| own.update(raw_bytes::from_vec(key)));
        Ok(())
    }
}

struct Intersection;

impl Merge for Intersection {
    type State = ThetaIntersection;

    fn new(_: &[Value]) -> Result<Intersection> {
        Ok(Intersection)
    }

    fn start(&self) -> Result<ThetaIntersection> {
        Ok(ThetaIntersection::new())
    }

    fn absorb(&self, common: &mut ThetaIntersection, sketch: &[u8]) -> Result<()> {
        common.update(&read(sketch)?).map_err(unreadable(INVALID))
    }

    fn finish(&self, common: &ThetaIntersection) -> Value {
        common.to_sketch(true).map(written).into()
    }
}
