//! Writing an aggregate for one group and one row, and running it on many of both.
//!
//! A [`Fold`] says how a single state changes. The adapter here keeps a vector of states and supplies the
//! loops over Arrow arrays, which are compiled anew for each fold so that its methods are inlined.

use std::ops::Range;

use arrow_array::{Array, ArrayRef};
use arrow_buffer::{NullBuffer, NullBufferBuilder};
use catalyst_expressions::kernel::{Arguments, Native, Selection};
use catalyst_expressions::{Accumulator, Binding};
use catalyst_types::columnar::bytes_in;
use catalyst_types::{DataType, Field, Result, Value};

/// An aggregate, as it looks to one group.
pub trait Fold: Send + Sync + Sized + 'static {
    /// What it reads from a row.
    type Input: Arguments;
    /// What is kept for each group. The default is a group that has seen no rows.
    type State: Default + Send + Sync;
    /// The state as it is handed from one accumulator to another: a tuple with an item for each field.
    type Buffer: Buffer;
    /// The Rust type of its result.
    type Output: Native;

    /// The names and types of the buffer's items. Plans show them.
    fn fields(&self, call: &Binding) -> Vec<Field>;

    /// Whether rows with a NULL argument are left out.
    fn skips_nulls(&self) -> bool {
        true
    }

    /// Turns the arguments' columns into those that `Input` reads, for work that is best done a column at a time.
    fn prepare(&self, args: &[ArrayRef]) -> Vec<ArrayRef> {
        args.to_vec()
    }

    /// Takes in one row.
    fn add(&self, state: &mut Self::State, input: <Self::Input as Arguments>::Values<'_>) -> Result<()>;
    /// A state, ready to be handed over.
    fn save(&self, state: &Self::State) -> Self::Buffer;
    /// Takes in the rows behind a state that was handed over.
    fn merge(&self, state: &mut Self::State, other: Self::Buffer) -> Result<()>;
    /// A group's result, or `None` for NULL.
    fn finish(&self, state: &Self::State) -> Result<Option<Self::Output>>;

    /// Runs this fold for any number of groups.
    fn accumulator(self, call: &Binding) -> Result<Box<dyn Accumulator>> {
        let (fields, output) = (self.fields(call), call.output.clone());
        Ok(Box::new(Groups { fold: self, states: Vec::new(), kept_bytes: 0, fields, output }))
    }
}

struct Groups<F: Fold> {
    fold: F,
    states: Vec<F::State>,
    /// The most that the states can have kept of what they were given.
    kept_bytes: usize,
    fields: Vec<Field>,
    output: DataType,
}

impl<F: Fold> Groups<F> {
    /// A state that owns memory, such as a list, may keep a value for each row.
    fn note_kept(&mut self, columns: &[ArrayRef]) {
        if std::mem::needs_drop::<F::State>() {
            let as_values = |column: &ArrayRef| column.len() * size_of::<Value>() + bytes_in(column);
            self.kept_bytes += columns.iter().map(as_values).sum::<usize>();
        }
    }
}

impl<F: Fold> Accumulator for Groups<F> {
    fn buffer_fields(&self) -> Vec<Field> {
        self.fields.clone()
    }

    fn resize(&mut self, groups: usize) {
        self.states.resize_with(groups, Default::default);
    }

    fn update(&mut self, groups: &[u32], args: &[ArrayRef]) -> Result<()> {
        self.note_kept(args);
        let (args, rows) = (&self.fold.prepare(args), Selection::all(groups.len()));
        let rows = if self.fold.skips_nulls() { rows.without_nulls(args) } else { rows };
        let columns = F::Input::of_length(F::Input::columns(args), rows.len);
        let states = &mut self.states[..];
        if let [only] = states {
            // Out of its vector, a lone state can stay in registers.
            let mut state = std::mem::take(only);
            let added = rows.try_for_each(|row| self.fold.add(&mut state, F::Input::at(columns, row)));
            *only = state;
            return added;
        }
        rows.try_for_each(|row| self.fold.add(&mut states[groups[row] as usize], F::Input::at(columns, row)))
    }

    fn merge(&mut self, groups: &[u32], buffers: &[ArrayRef]) -> Result<()> {
        self.note_kept(buffers);
        let (read, states) = (F::Buffer::reader(buffers), &mut self.states[..]);
        let mut rows = groups.iter().enumerate();
        rows.try_for_each(|(row, group)| self.fold.merge(&mut states[*group as usize], read(row)))
    }

    fn buffers(&self, groups: Range<usize>) -> Result<Vec<ArrayRef>> {
        Ok(F::Buffer::write(self.states[groups].iter().map(|state| self.fold.save(state)), &self.fields))
    }

    fn results(&self, groups: Range<usize>) -> Result<ArrayRef> {
        let mut column = Column::new(groups.len());
        for state in &self.states[groups] {
            column.push(self.fold.finish(state)?);
        }
        Ok(column.finish(&self.output))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.states[..]) + self.kept_bytes
    }
}

/// A type that can be both read from a column and written to one.
pub trait Cell: Native + for<'a> Arguments<Values<'a> = Self> {}

impl<T: Native + for<'a> Arguments<Values<'a> = T>> Cell for T {}

/// A tuple of optional [`Cell`]s, which is one row of some columns.
pub trait Buffer: Sized {
    /// Reads any row of `columns`.
    fn reader(columns: &[ArrayRef]) -> impl Fn(usize) -> Self;
    /// A column for each of `fields`.
    fn write(rows: impl ExactSizeIterator<Item = Self>, fields: &[Field]) -> Vec<ArrayRef>;
}

macro_rules! tuple_buffer {
    ($($cell:ident $index:tt),+) => {
        impl<$($cell: Cell),+> Buffer for ($(Option<$cell>,)+) {
            fn reader(columns: &[ArrayRef]) -> impl Fn(usize) -> Self {
                let columns = ($(($cell::columns(&columns[$index..]), columns[$index].nulls()),)+);
                move |row| ($(is_valid(columns.$index.1, row).then(|| $cell::at(columns.$index.0, row)),)+)
            }

            fn write(rows: impl ExactSizeIterator<Item = Self>, fields: &[Field]) -> Vec<ArrayRef> {
                let mut columns = ($(Column::<$cell>::new(rows.len()),)+);
                rows.for_each(|row| { $(columns.$index.push(row.$index);)+ });
                vec![$(columns.$index.finish(&fields[$index].data_type)),+]
            }
        }
    };
}

tuple_buffer!(A 0);
tuple_buffer!(A 0, B 1);
tuple_buffer!(A 0, B 1, C 2);

/// Doubles that are never NULL.
impl<const N: usize> Buffer for [f64; N] {
    fn reader(columns: &[ArrayRef]) -> impl Fn(usize) -> Self {
        let columns: [&[f64]; N] = std::array::from_fn(|index| f64::columns(&columns[index..]));
        move |row| columns.map(|column| column[row])
    }

    fn write(rows: impl ExactSizeIterator<Item = Self>, _: &[Field]) -> Vec<ArrayRef> {
        let rows: Vec<Self> = rows.collect();
        let column = |index: usize| rows.iter().map(|row| row[index]).collect();
        (0..N).map(|index| f64::into_array(column(index), None, &DataType::Double)).collect()
    }
}

#[inline]
fn is_valid(nulls: Option<&NullBuffer>, row: usize) -> bool {
    nulls.is_none_or(|nulls| nulls.is_valid(row))
}

/// A column that is being written.
struct Column<T> {
    values: Vec<T>,
    nulls: NullBufferBuilder,
}

impl<T: Native> Column<T> {
    fn new(rows: usize) -> Column<T> {
        Column { values: Vec::with_capacity(rows), nulls: NullBufferBuilder::new(rows) }
    }

    #[inline]
    fn push(&mut self, value: Option<T>) {
        self.nulls.append(value.is_some());
        self.values.push(value.unwrap_or(T::BLANK));
    }

    fn finish(mut self, data_type: &DataType) -> ArrayRef {
        T::into_array(self.values, self.nulls.finish(), data_type)
    }
}
