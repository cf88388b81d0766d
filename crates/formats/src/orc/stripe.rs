//! Reads the wanted streams of one stripe, checks them, and hands them to the decoder as a stripe of their own.
//!
//! The decoder sets memory aside for whatever length it reads, and a failure to allocate ends the process. So every
//! chunk is first decompressed under a limit, and every count is compared with the bytes that would have to hold it.

use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Field as ArrowField, Schema as ArrowSchema};
use bytes::Bytes;
use catalyst_types::{BATCH_ROWS, Schema, TimeZone};
use orc_rust::array_decoder::NaiveStripeDecoder;
use orc_rust::projection::ProjectionMask;
use orc_rust::proto::column_encoding::Kind as Encoding;
use orc_rust::proto::stream::Kind as StreamKind;
use orc_rust::proto::r#type::Kind;
use orc_rust::proto::{Stream, StripeFooter, StripeInformation};
use orc_rust::stripe::{Stripe, StripeMetadata};
use prost::Message;

use super::lengths::sum_lengths;
use super::restore::Restorer;
use super::tail::{MOST_FOOTER_BYTES, Tail};
use super::timestamps::Clock;
use super::types::decoded_type;
use crate::damage::{Allowance, invalid};
use crate::input::{Input, take};

/// The best that runs can do is 130 bytes of NULL flags in two.
const MOST_VALUES_PER_BYTE: u64 = 130 * 8 / 2;
/// The most items that the arrays of one column may have in a stripe, or entries its dictionary.
const MOST_ITEMS: u64 = 1 << 30;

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
        let batch_rows = self.check_streams(&bytes, &footer, &ids)?;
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

    /// Gives how many rows a batch may have. Each gets its own copy of an entry of a dictionary, however long.
    fn check_streams(&self, mut bytes: &[u8], footer: &StripeFooter, ids: &[usize]) -> io::Result<usize> {
        let encoding = |id: usize| footer.columns.get(id).ok_or_else(|| invalid("a column has no encoding"));
        let (mut plain_bytes, mut items) = (vec![0; self.types.0.len()], vec![0u64; self.types.0.len()]);
        let (mut allowance, mut row_bytes) = (Allowance::of(self.most_stripe_bytes), 1);
        for stream in &footer.streams {
            let (id, packed) = (stream.column() as usize, take(&mut bytes, stream.length())?);
            let lengths = || {
                let is_version_2 =
                    matches!(encoding(id)?.kind(), Encoding::DirectV2 | Encoding::DictionaryV2);
                sum_lengths(&self.chunks.decompress(packed, self.most_bytes)?, is_version_2)
            };
            if self.counts_items(stream) {
                items[id] = lengths()?.total;
            } else if stream.kind() == StreamKind::Length && encoding(id)?.dictionary_size() > 0 {
                row_bytes += lengths()?.longest as usize;
            }
            self.chunks.for_each(packed, |chunk| {
                plain_bytes[id] += chunk.len() as u64;
                allowance.spend(chunk.len() as u64)
            })?;
        }
        for id in ids.iter().flat_map(|id| self.types.subtree(*id)) {
            let room = plain_bytes[self.types.subtree(id)].iter().sum::<u64>() * MOST_VALUES_PER_BYTE;
            let claimed = items[id].max(encoding(id)?.dictionary_size().into());
            if claimed > room.min(MOST_ITEMS) {
                return Err(invalid(format!("a column claims {claimed} values, which it cannot hold")));
            }
            allowance.spend(claimed)?;
        }
        Ok((self.most_bytes / row_bytes).clamp(1, BATCH_ROWS))
    }

    /// Whether a stream has the lengths of arrays or maps.
    fn counts_items(&self, stream: &Stream) -> bool {
        let kind = self.types.0[stream.column() as usize].kind();
        stream.kind() == StreamKind::Length && matches!(kind, Kind::List | Kind::Map)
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
