//! Reads the wanted streams of one stripe, checks them, and hands them to the decoder as a stripe of their own.

use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Field as ArrowField, Schema as ArrowSchema};
use bytes::Bytes;
use catalyst_types::{BATCH_ROWS, Schema, TimeZone};
use orc_rust::array_decoder::NaiveStripeDecoder;
use orc_rust::projection::ProjectionMask;
use orc_rust::proto::stream::Kind as StreamKind;
use orc_rust::proto::{StripeFooter, StripeInformation};
use orc_rust::stripe::{Stripe, StripeMetadata};
use prost::Message;

use super::restore::Restorer;
use super::tail::{MOST_FOOTER_BYTES, Tail};
use super::timestamps::Clock;
use super::types::decoded_type;
use crate::damage::invalid;
use crate::input::Input;

pub(super) struct StripeReader {
    decoder: Option<NaiveStripeDecoder>,
    /// The number of each wanted column's type.
    ids: Vec<usize>,
    clock: Clock,
    /// How many rows it gives at a time.
    pub batch_rows: usize,
}

impl Tail {
    /// Starts on the file's columns at the positions `roots`.
    pub(super) fn open_stripe(
        &self,
        input: &Input,
        index: usize,
        roots: &[usize],
    ) -> io::Result<StripeReader> {
        let ids: Vec<_> = roots.iter().map(|root| self.types.part(0, *root)).collect();
        let stripe = &self.stripes[index];
        let start = stripe.offset().wrapping_add(stripe.index_length()).wrapping_add(stripe.data_length());
        let packed = input.bytes_at(start, stripe.footer_length())?;
        let mut footer = StripeFooter::decode(&*self.chunks.decompress(&packed, MOST_FOOTER_BYTES)?)?;
        // Without its zone, the decoder leaves timestamps as they are stored.
        let writer = match footer.writer_timezone.take().filter(|name| !name.is_empty()) {
            Some(name) => {
                TimeZone::parse(&name).ok_or_else(|| invalid(format!("no zone is called {name:?}")))?
            }
            None => TimeZone::system(),
        };
        let clock = Clock::new(writer, self.is_julian);
        if ids.is_empty() {
            return Ok(StripeReader { decoder: None, ids, clock, batch_rows: BATCH_ROWS });
        }

        let mut bytes = self.wanted_streams(input, stripe, &mut footer, &ids)?;
        let batch_rows = self.batch_rows(&bytes, &footer, &ids)?;
        let data_length = bytes.len() as u64;
        self.chunks.compress(&footer.encode_to_vec(), &mut bytes)?;
        let checked = StripeInformation {
            data_length: Some(data_length),
            footer_length: Some(bytes.len() as u64 - data_length),
            number_of_rows: stripe.number_of_rows,
            ..StripeInformation::default()
        };
        let all = self.metadata.root_data_type();
        let wanted = all.project(&ProjectionMask::roots(all, ids.iter().copied()));
        let fields = self.types.fields(roots.iter().copied()).map_err(invalid)?;
        let fields = fields.iter().map(|it| ArrowField::new(&*it.name, decoded_type(&it.data_type), true));
        let schema = Arc::new(ArrowSchema::new(fields.collect::<Vec<_>>()));
        let decoder = StripeMetadata::try_from(&checked)
            .and_then(|checked| Stripe::new(&mut Bytes::from(bytes), &self.metadata, &wanted, &checked))
            .and_then(|stripe| NaiveStripeDecoder::new(stripe, schema, batch_rows));
        Ok(StripeReader { decoder: Some(decoder.map_err(invalid)?), ids, clock, batch_rows })
    }

    /// The streams of the columns `ids`, end to end. `footer` is left with only those.
    fn wanted_streams(
        &self,
        input: &Input,
        stripe: &StripeInformation,
        footer: &mut StripeFooter,
        ids: &[usize],
    ) -> io::Result<Vec<u8>> {
        let mut is_wanted = vec![false; self.types.0.len()];
        ids.iter().for_each(|id| is_wanted[self.types.subtree(*id)].fill(true));
        let (mut bytes, mut offset) = (Vec::new(), stripe.offset());
        for stream in std::mem::take(&mut footer.streams) {
            let is_data = stream.kind.unwrap_or(0) < StreamKind::RowIndex as i32;
            if is_data && is_wanted.get(stream.column() as usize) == Some(&true) {
                bytes.extend(input.bytes_at(offset, stream.length())?);
                footer.streams.push(stream.clone());
            }
            offset = offset.saturating_add(stream.length());
        }
        Ok(bytes)
    }
}

impl StripeReader {
    /// The next `rows` values of each wanted column, which have the types `stored`.
    pub fn next_arrays(&mut self, tail: &Tail, stored: &Schema, rows: usize) -> io::Result<Vec<ArrayRef>> {
        let Some(decoder) = &mut self.decoder else { return Ok(Vec::new()) };
        let batch = decoder.next().transpose().map_err(invalid)?.filter(|batch| batch.num_rows() == rows);
        let batch = batch.ok_or_else(|| invalid("a stripe has too few rows"))?;
        let restorer = Restorer { types: &tail.types, clock: self.clock };
        let columns = batch.columns().iter().zip(&self.ids).zip(stored.iter());
        columns.map(|((array, id), field)| restorer.restore(array, *id, &field.data_type)).collect()
    }
}
