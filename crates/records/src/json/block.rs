//! Reads a block of regular JSON lines through a [`Grid`]. Nested values go straight to their builders.

use catalyst_types::{BATCH_ROWS, Batch, DataType, Schema};

use super::document::{Kind, Node};
use super::members::Members;
use super::read::{JsonReader, spells};
use crate::{Builder, Extent, Grid};

impl JsonReader {
    /// The objects that start `text`, which is whole lines, as the columns of `schema` at the positions `projection`.
    /// The column `blank` is always NULL. It stops at a line that is odd, and gives `None` if a value does not fit.
    pub fn read_block(
        &self,
        text: &str,
        schema: &Schema,
        projection: &[usize],
        blank: Option<usize>,
    ) -> Option<(Batch, Extent)> {
        // A column that is wanted twice is read into the later place.
        let mut places = vec![None; schema.len()];
        projection.iter().enumerate().for_each(|(place, index)| places[*index] = Some(place));
        let mut members = Members::new(text, self.codec.grammar, |name| {
            let index = self.position_of(name).filter(|index| Some(*index) != blank)?;
            Some((places[index]?, &schema[index].data_type))
        });
        let is_nested = |place: &usize| schema[projection[*place]].data_type.is_nested();
        let nested: Vec<_> = places.iter().flatten().copied().filter(is_nested).collect();
        let mut builders: Vec<_> = projection.iter().map(|_| None).collect();
        for place in &nested {
            builders[*place] = Some(Builder::new(&schema[projection[*place]].data_type, 0));
        }

        let mut grid = Grid::new(text, projection.len(), None);
        while grid.extent.rows < BATCH_ROWS {
            let row = grid.extent.rows;
            grid.fill_row();
            let read = members.next_object(
                #[inline(always)]
                |wanted, value| match wanted {
                    None => Some(()),
                    Some((place, _)) if let Some(column) = &mut builders[place] => {
                        let is_first = column.length() == row;
                        (is_first && self.push_field(column, projection[place], Some(value)).is_none())
                            .then_some(())
                    }
                    Some((place, data_type)) => set_scalar(&mut grid, place, data_type, value),
                },
            );
            if read.is_none() {
                break;
            }
            for place in &nested {
                builders[*place]
                    .iter_mut()
                    .filter(|column| column.length() == row)
                    .for_each(Builder::push_null);
            }
            grid.end_row(members.extent.bytes);
        }

        let mut fits = true;
        let arrays = builders.into_iter().enumerate().map(|(place, builder)| match builder {
            Some(builder) => builder.finish().slice(0, grid.extent.rows),
            None => {
                grid.column(place, &schema[projection[place]].data_type, &self.codec.spelling, &mut |_| {
                    fits = false
                })
            }
        });
        let arrays: Vec<_> = arrays.collect();
        let columns = projection.iter().filter_map(|index| Some(arrays[places[*index]?].clone()));
        fits.then(|| (Batch::new(columns.collect(), grid.extent.rows), grid.extent))
    }
}

#[inline(always)]
fn set_scalar(grid: &mut Grid, place: usize, data_type: &DataType, value: Node) -> Option<()> {
    let field = match value.kind() {
        Kind::Null => None,
        kind if !spells(kind, data_type) => return None,
        _ => Some(
            value.plain_place().unwrap_or_else(|| grid.keep(|unescaped| unescaped.push_str(&value.text()))),
        ),
    };
    grid.set(place, field);
    Some(())
}
