//! Reads the rows of a row group that pass some tests.
//!
//! A batch's worth of rows is one *step*. Each test reads its own columns, for the rows that passed the tests before
//! it, and the other columns are read last, for the few rows that are left. A test of a column with a small dictionary
//! runs once on the dictionary, and a row then costs a look-up.
//!
//! That needs a decoder that can pick rows out of a page, which `column.rs` is. Nested columns and rare encodings are
//! left to `library.rs`.

mod column;
mod delta;
mod library;
mod page;
mod plain;

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, new_null_array};
use arrow_buffer::BooleanBuffer;
use catalyst_storage::DataFile;
use catalyst_types::columnar::arrow_type;
use catalyst_types::{BATCH_ROWS, Batch, Field, Result, text};

use self::column::{FlatColumn, Verdicts};
use self::library::LibraryColumns;
use self::plain::Positions;
use super::Footer;
use super::footer::decode;
use super::source::Source;
use crate::conform::{conform, find_field};
use crate::error::read_error;
use crate::format::batches;
use crate::{Batches, RowTest, RowTests};

/// Some rows of one step, by their numbers in the row group.
struct Rows {
    span: Range<usize>,
    /// `None` for all of them.
    picked: Option<Vec<u32>>,
}

impl Rows {
    fn len(&self) -> usize {
        self.picked.as_ref().map_or(self.span.len(), Vec::len)
    }

    fn keep(&mut self, passes: &BooleanBuffer) {
        let count = passes.count_set_bits();
        if count < self.len() {
            let mut kept = Vec::with_capacity(count);
            match &self.picked {
                Some(picked) => kept.extend(passes.set_indices().map(|at| picked[at])),
                None => kept.extend(passes.set_indices_u32().map(|at| self.span.start as u32 + at)),
            }
            self.picked = Some(kept);
        }
    }
}

/// Where a column's values come from.
enum Decoder {
    Flat(Box<FlatColumn>),
    /// It is among the library's columns, at this position in the file.
    Library(usize),
    /// The file lacks it.
    Nulls,
}

struct Reader {
    file: DataFile,
    footer: Arc<Footer>,
    source: Source,
    columns: Vec<(Field, Decoder)>,
    library: Option<LibraryColumns>,
}

/// Those of some `rows` of a row group that pass `tests`, as `fields`.
pub(super) fn row_group(
    file: &DataFile,
    footer: &Arc<Footer>,
    index: usize,
    rows: Range<usize>,
    fields: Vec<Field>,
    tests: RowTests,
) -> Result<Batches> {
    let mut reader = Reader::open(file, footer, index, &rows, fields)?;
    let mut tests = Vec::from_iter(tests.into_iter().map(|test| (test, None)));
    let mut starts = rows.clone().step_by(BATCH_ROWS);
    Ok(batches(move || {
        for start in &mut starts {
            let skips_earlier_rows = start > 0 && start == rows.start;
            reader.source.start_batch(skips_earlier_rows);
            let span = start..rows.end.min(start + BATCH_ROWS);
            let batch = reader.step(Rows { span, picked: None }, &mut tests)?;
            if batch.is_some() {
                return Ok(batch);
            }
        }
        Ok(None)
    }))
}

impl Reader {
    fn open(
        file: &DataFile,
        footer: &Arc<Footer>,
        index: usize,
        rows: &Range<usize>,
        fields: Vec<Field>,
    ) -> Result<Reader> {
        let metadata = &footer.metadata;
        let stored = metadata.schema().fields();
        let leaves = metadata.parquet_schema();
        let group = metadata.metadata().row_group(index);
        let source = Source::open(file, group)?;
        if u32::try_from(group.num_rows()).is_err() {
            return Err(read_error(file, "it has a row group of more than 2^32 rows."));
        }
        let root_of_leaf =
            Vec::from_iter((0..leaves.num_columns()).map(|leaf| leaves.get_column_root_idx(leaf)));
        let (mut columns, mut library_roots) = (Vec::new(), Vec::new());
        for field in fields {
            let root = find_field(stored, &field.name)
                .map_err(|it| it.error(&text::quote(&field.name), &file.location))?;
            let flat = |root: usize| {
                let chunk = group.column(root_of_leaf.partition_point(|other| *other < root));
                FlatColumn::new(&source, chunk, group.num_rows() as usize, stored[root].data_type())
            };
            let decoder = match root {
                None => Decoder::Nulls,
                Some(root) if let Some(flat) = decode(file, || flat(root))? => Decoder::Flat(Box::new(flat)),
                Some(root) => {
                    library_roots.push(root);
                    Decoder::Library(root)
                }
            };
            columns.push((field, decoder));
        }
        let library = (!library_roots.is_empty())
            .then(|| decode(file, || LibraryColumns::open(&source, metadata, index, rows, library_roots)))
            .transpose()?;
        Ok(Reader { file: file.clone(), footer: footer.clone(), source, columns, library })
    }

    /// Those of `rows` that pass, if any do. Beside each test are its verdicts on a dictionary, once they are known.
    fn step(
        &mut self,
        mut rows: Rows,
        tests: &mut [(Arc<dyn RowTest>, Option<Verdicts>)],
    ) -> Result<Option<Batch>> {
        if let Some(library) = &mut self.library {
            decode(&self.file, || library.advance(&rows))?;
        }
        for (test, verdicts) in tests.iter_mut().filter(|(test, _)| test.is_worth_running()) {
            if let Some(passes) = self.test(&**test, verdicts, &rows)? {
                rows.keep(&passes);
            }
            if rows.len() == 0 {
                return Ok(None);
            }
        }
        self.batch(0..self.columns.len(), &rows).map(Some)
    }

    /// Which of `rows` pass, or `None` if plainly all do.
    fn test(
        &mut self,
        test: &dyn RowTest,
        verdicts: &mut Option<Verdicts>,
        rows: &Rows,
    ) -> Result<Option<BooleanBuffer>> {
        if let [only] = test.columns()
            && let (field, Decoder::Flat(column)) = &mut self.columns[*only]
        {
            decode(&self.file, || column.load(rows))?;
            if test.drops_only_nulls() && !column.has_nulls() {
                return Ok(None);
            }
            if let Some(dictionary) = column.small_dictionary() {
                let passes = |array: ArrayRef| test.passes(&Batch::new(vec![array.clone()], array.len()));
                let verdicts = match verdicts {
                    Some(known) => known,
                    None => {
                        let entries = dictionary.gather(&Positions::Range(0..dictionary.count), None);
                        let entries = passes(as_declared(&entries, field, &self.footer, &self.file)?)?;
                        let null = passes(new_null_array(&arrow_type(&field.data_type), 1))?;
                        verdicts.insert(Verdicts(entries.iter().collect(), null.value(0)))
                    }
                };
                return decode(&self.file, || Ok::<_, std::io::Error>(Some(column.passing(rows, verdicts))));
            }
        }
        test.passes(&self.batch(test.columns().iter().copied(), rows)?).map(Some)
    }

    fn batch(&mut self, columns: impl Iterator<Item = usize>, rows: &Rows) -> Result<Batch> {
        Ok(Batch::new(
            columns.map(|position| self.column(position, rows)).collect::<Result<_>>()?,
            rows.len(),
        ))
    }

    fn column(&mut self, position: usize, rows: &Rows) -> Result<ArrayRef> {
        let (field, decoder) = &mut self.columns[position];
        let array = match (decoder, &self.library) {
            (Decoder::Flat(column), _) => {
                decode(&self.file, || column.load(rows).and_then(|()| column.read(rows)))?
            }
            (Decoder::Library(root), Some(library)) => library.read(*root, rows)?,
            _ => return Ok(new_null_array(&arrow_type(&field.data_type), rows.len())),
        };
        as_declared(&array, field, &self.footer, &self.file)
    }
}

fn as_declared(array: &ArrayRef, field: &Field, footer: &Footer, file: &DataFile) -> Result<ArrayRef> {
    conform(array, &field.data_type, footer.calendar)
        .map_err(|it| it.error(&text::quote(&field.name), &file.location))
}
