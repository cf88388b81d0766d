//! Which of a file's columns a scan reads, and how they become the table's.

use arrow_array::{ArrayRef, new_null_array};
use catalyst_storage::DataFile;
use catalyst_types::columnar::arrow_type;
use catalyst_types::{Batch, Error, Field, Result, Schema};

use crate::calendar::Calendar;
use crate::conform::{Mismatch, conform, find_name};
use crate::error::read_error;

pub(crate) struct Selection {
    file: DataFile,
    /// The positions of the file's columns that are read, in order, and each once.
    pub roots: Vec<usize>,
    /// Each column of the scan, with its position in the file if it is there.
    wanted: Vec<(Field, Option<usize>)>,
}

impl Selection {
    /// `names` are those of the file's columns.
    pub fn new(file: &DataFile, names: &[&str], schema: &Schema, projection: &[usize]) -> Result<Selection> {
        let find = |field: &Field| match find_name(names.iter().copied(), &field.name) {
            Ok(root) => Ok((field.clone(), root)),
            Err(mismatch) => Err(error(file, field, mismatch)),
        };
        let wanted = projection.iter().map(|index| find(&schema[*index])).collect::<Result<Vec<_>>>()?;
        let mut roots: Vec<_> = wanted.iter().filter_map(|(_, root)| *root).collect();
        roots.sort_unstable();
        roots.dedup();
        Ok(Selection { file: file.clone(), roots, wanted })
    }

    /// The scan's rows, from an array for each of the roots.
    pub fn batch(&self, arrays: &[ArrayRef], rows: usize, calendar: Calendar) -> Result<Batch> {
        let column = |(field, root): &(Field, Option<usize>)| match root {
            Some(root) => {
                let array = &arrays[self.roots.partition_point(|other| other < root)];
                conform(array, &field.data_type, calendar).map_err(|cause| error(&self.file, field, cause))
            }
            None => Ok(new_null_array(&arrow_type(&field.data_type), rows)),
        };
        Ok(Batch::new(self.wanted.iter().map(column).collect::<Result<_>>()?, rows))
    }
}

fn error(file: &DataFile, field: &Field, mismatch: Mismatch) -> Error {
    read_error(file, format!("the column {} {mismatch}.", catalyst_types::text::quote(&field.name)))
}
