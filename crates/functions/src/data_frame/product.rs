//! `product`: all of a group's values, multiplied together.

use catalyst_expressions::{Binding, Body, Function};
use catalyst_types::{DataType, Field, Result};

use crate::Fold;
use crate::describe::*;

pub(super) static PRODUCT: Function =
    Function::new("product", &[DOUBLE], same_as_first, Body::Aggregate(|call| Product.accumulator(call)));

struct Product;

impl Fold for Product {
    type Input = f64;
    type State = Option<f64>;
    type Buffer = (Option<f64>,);
    type Output = f64;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        vec![Field::new("product", DataType::Double, true)]
    }

    fn add(&self, product: &mut Option<f64>, value: f64) -> Result<()> {
        *product = Some(product.unwrap_or(1.0) * value);
        Ok(())
    }

    fn save(&self, product: &Option<f64>) -> Self::Buffer {
        (*product,)
    }

    fn merge(&self, product: &mut Option<f64>, (other,): Self::Buffer) -> Result<()> {
        other.map_or(Ok(()), |other| self.add(product, other))
    }

    fn finish(&self, product: &Option<f64>) -> Result<Option<f64>> {
        Ok(*product)
    }
}
