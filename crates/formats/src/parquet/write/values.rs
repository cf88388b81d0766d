//! Turns a column's values into Parquet's plain form, or into their codes in a dictionary.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, BinaryViewArray};
use arrow_buffer::ScalarBuffer;
use arrow_data::MAX_INLINE_VIEW_LEN;
use catalyst_types::columnar::as_integers;
use hashbrown::HashMap;
use parquet::basic::Type as Physical;
use parquet::data_type::ByteArray;
use parquet::file::statistics::{Statistics, ValueStatistics};

/// A longer string is no use as a bound, and would bloat the footer.
const LONGEST_BOUND: usize = 512;

/// Some values, none of which is NULL.
pub enum Values {
    /// A float is held as its bits.
    Numbers(ScalarBuffer<i64>),
    Strings(BinaryViewArray),
}

impl Values {
    /// `None` for a type that is left to the library.
    pub fn of(array: &ArrayRef) -> Option<Values> {
        let numbers = |numbers| Some(Values::Numbers(numbers));
        if let Some(floats) = array.as_primitive_opt::<Float32Type>() {
            return numbers(floats.values().iter().map(|float| float.to_bits().into()).collect());
        }
        if let Some(doubles) = array.as_primitive_opt::<Float64Type>() {
            return numbers(doubles.values().inner().clone().into());
        }
        let text = array.as_string_view_opt().map(|text| text.clone().to_binary_view());
        text.or_else(|| array.as_binary_view_opt().cloned())
            .map(Values::Strings)
            .or_else(|| numbers(as_integers(array)?))
    }
}

/// Values one after another, and the least and the greatest that there have been.
pub struct Plain {
    pub bytes: Vec<u8>,
    physical: Physical,
    numbers: Option<[i64; 2]>,
    strings: Option<[Vec<u8>; 2]>,
}

impl Plain {
    pub fn new(physical: Physical) -> Plain {
        Plain { bytes: Vec::new(), physical, numbers: None, strings: None }
    }

    pub fn extend(&mut self, values: &Values) {
        match values {
            Values::Numbers(numbers) => self.add_numbers(numbers),
            Values::Strings(strings) => {
                self.bytes.reserve(4 * strings.len() + strings.total_bytes_len());
                strings.bytes_iter().for_each(|string| self.add_string(string));
            }
        }
    }

    fn add_numbers(&mut self, numbers: &[i64]) {
        let Some(&first) = numbers.first() else { return };
        let widen = |[least, greatest]: [i64; 2], number: &i64| [least.min(*number), greatest.max(*number)];
        self.numbers = Some(numbers.iter().fold(self.numbers.unwrap_or([first; 2]), widen));
        match self.physical {
            Physical::INT32 | Physical::FLOAT => {
                self.bytes.extend(numbers.iter().flat_map(|number| (*number as i32).to_le_bytes()))
            }
            _ => self.bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes())),
        }
    }

    #[inline]
    fn add_string(&mut self, string: &[u8]) {
        self.bytes.extend_from_slice(&(string.len() as u32).to_le_bytes());
        self.bytes.extend_from_slice(string);
        let [least, greatest] = self.strings.get_or_insert_with(|| [string.to_vec(), string.to_vec()]);
        // The first byte usually settles it.
        if string.first() <= least.first() && string < &least[..] {
            string.clone_into(least);
        } else if string.first() >= greatest.first() && string > &greatest[..] {
            string.clone_into(greatest);
        }
    }

    /// Floats get no bounds, since readers disagree on what those say of NaN.
    pub fn statistics(&self, nulls: u64) -> Statistics {
        fn of<T>(bounds: Option<[T; 2]>, nulls: u64) -> ValueStatistics<T> {
            let (least, greatest) = bounds.map(Into::into).unzip();
            ValueStatistics::new(least, greatest, None, Some(nulls), false)
        }
        match self.physical {
            Physical::INT32 => of(self.numbers.map(|bounds| bounds.map(|bound| bound as i32)), nulls).into(),
            Physical::INT64 => of(self.numbers, nulls).into(),
            Physical::FLOAT => of::<f32>(None, nulls).into(),
            Physical::DOUBLE => of::<f64>(None, nulls).into(),
            _ => {
                let bounds = self
                    .strings
                    .clone()
                    .filter(|bounds| bounds.iter().all(|bound| bound.len() <= LONGEST_BOUND));
                of(bounds.map(|bounds| bounds.map(ByteArray::from)), nulls).into()
            }
        }
    }
}

/// Numbers distinct values in the order that they come.
#[derive(Default)]
pub struct Dictionary {
    numbers: HashMap<i64, u32>,
    /// A short string is all in its view.
    short_strings: HashMap<u128, u32>,
    long_strings: HashMap<Vec<u8>, u32>,
    pub entries: u32,
}

impl Dictionary {
    /// Appends the code of each of `values` to `codes`, and each new value to `entries`.
    pub fn encode(&mut self, values: &Values, codes: &mut Vec<u32>, entries: &mut Plain) {
        let mut next_code = || {
            self.entries += 1;
            self.entries - 1
        };
        match values {
            Values::Numbers(numbers) => {
                let mut new = Vec::new();
                codes.extend(numbers.iter().map(|number| match self.numbers.get(number) {
                    Some(code) => *code,
                    None => {
                        new.push(*number);
                        *self.numbers.entry(*number).or_insert(next_code())
                    }
                }));
                entries.add_numbers(&new);
            }
            Values::Strings(strings) => {
                codes.extend(strings.views().iter().enumerate().map(|(row, view)| {
                    let add = || {
                        entries.add_string(strings.value(row));
                        next_code()
                    };
                    match *view as u32 {
                        ..=MAX_INLINE_VIEW_LEN => *self.short_strings.entry(*view).or_insert_with(add),
                        _ => *self.long_strings.entry_ref(strings.value(row)).or_insert_with(add),
                    }
                }))
            }
        }
    }
}
