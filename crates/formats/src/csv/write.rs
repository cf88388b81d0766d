//! Writes CSV records as the lines of a file.

use catalyst_records::Column;
use catalyst_records::csv::CsvWriter;
use catalyst_storage::Staging;
use catalyst_types::{Result, Schema};

use super::Csv;
use crate::FileWriter;
use crate::error::write_error;

impl Csv {
    pub(super) fn start_file(
        &self,
        staging: &Staging,
        part: usize,
        schema: &Schema,
    ) -> Result<Box<dyn FileWriter>> {
        let mut writer = CsvWriter::new(self.codec.clone(), self.layout.line_end());
        let (csv, schema, mut header) = (self.clone(), schema.clone(), Vec::new());
        if self.has_header {
            writer.write_header(&mut header, &schema).map_err(|cause| write_error(cause.explain(&schema)))?;
            self.end_line(&mut header, 0);
        }
        self.layout.writer(staging, part, &self.extension, &header, move |batch, out| {
            let columns = Column::of_batch(batch, &schema);
            for row in 0..batch.rows {
                let start = out.len();
                writer.write_row(out, &columns, row).map_err(|cause| write_error(cause.explain(&schema)))?;
                csv.end_line(out, start);
            }
            Ok(())
        })
    }

    /// Readers skip a blank line. Spark does not even write an empty one, and so loses a row that is one NULL.
    #[inline]
    fn end_line(&self, out: &mut Vec<u8>, start: usize) {
        let syntax = &self.codec.syntax;
        if let Some(quote) = syntax.quote.filter(|_| syntax.is_ignored(&out[start..])) {
            out.insert(start, quote);
            out.push(quote);
        }
        out.extend_from_slice(self.layout.line_end());
    }
}
