//! Works out how much memory the decoder would take for a stripe, and so how many rows a batch may have.
//!
//! The decoder sets memory aside for whatever length it reads. It holds all the items of a batch's arrays at once, and
//! gives each value its own copy of an entry of a dictionary. So a stripe of a few bytes can ask for gigabytes.

use std::collections::HashMap;
use std::io;

use catalyst_types::BATCH_ROWS;
use orc_rust::proto::StripeFooter;
use orc_rust::proto::column_encoding::Kind as Encoding;
use orc_rust::proto::stream::Kind as StreamKind;
use orc_rust::proto::r#type::Kind;

use super::integers::for_each_integer;
use super::tail::Tail;
use crate::damage::invalid;
use crate::input::take;
use crate::limits::{Allowance, VALUE_BYTES};

/// The copies of a dictionary's entries are added up only if one is longer than this, since that takes a pass.
const SHORT_ENTRY_BYTES: u64 = 256;

/// How much the values of one type claim to hold: items if they are arrays or maps, and bytes if they are entries of a
/// dictionary.
#[derive(Clone, Copy, Default)]
struct Claim {
    longest: u64,
    total: u64,
}

impl Claim {
    fn add(&mut self, length: u32) {
        self.longest = self.longest.max(length.into());
        self.total = self.total.saturating_add(length.into());
    }
}

struct Streams<'a> {
    tail: &'a Tail,
    footer: &'a StripeFooter,
    /// Each stream as it is stored, by the number of its type and its kind.
    packed: HashMap<(usize, StreamKind), &'a [u8]>,
    allowance: Allowance,
}

impl Tail {
    /// Checks the streams of the columns `ids`, which `footer` lists and `bytes` has end to end.
    pub(super) fn batch_rows(
        &self,
        mut bytes: &[u8],
        footer: &StripeFooter,
        ids: &[usize],
    ) -> io::Result<usize> {
        let allowance = Allowance::of(self.most_stripe_bytes);
        let mut streams = Streams { tail: self, footer, packed: HashMap::new(), allowance };
        let mut plain_bytes = vec![0; self.types.0.len()];
        for stream in &footer.streams {
            let id = stream.column() as usize;
            let packed = take(&mut bytes, stream.length())?;
            streams.packed.insert((id, stream.kind()), packed);
            self.chunks.for_each(packed, |chunk| {
                plain_bytes[id] += chunk.len() as u64;
                streams.allowance.spend(chunk.len() as u64)
            })?;
        }
        let mut claims = vec![Claim::default(); self.types.0.len()];
        for id in ids.iter().flat_map(|id| self.types.subtree(*id)) {
            claims[id] = streams.claim(id, plain_bytes[id])?;
        }

        let batch_bytes =
            |rows| ids.iter().map(|id| self.bytes_of(rows, *id, &claims)).fold(0, u64::saturating_add);
        Allowance::of(self.most_stripe_bytes).spend(batch_bytes(1))?;
        let mut rows = BATCH_ROWS as u64;
        while rows > 1 && batch_bytes(rows) > self.most_bytes as u64 {
            rows /= 2;
        }
        Ok(rows as usize)
    }

    /// The most memory that `count` values of the type `id` can take, besides text that is in their streams.
    fn bytes_of(&self, count: u64, id: usize, claims: &[Claim]) -> u64 {
        let stored = &self.types.0[id];
        let held = count.saturating_mul(claims[id].longest).min(claims[id].total);
        let parts = |count| {
            let each = stored.subtypes.iter().map(|part| self.bytes_of(count, *part as usize, claims));
            each.fold(0, u64::saturating_add)
        };
        count.saturating_mul(VALUE_BYTES).saturating_add(match stored.kind() {
            Kind::List | Kind::Map => parts(held),
            Kind::Struct => parts(count),
            _ => held,
        })
    }
}

impl Streams<'_> {
    /// `plain_bytes` is the length of all the streams of the type `id`.
    fn claim(&mut self, id: usize, plain_bytes: u64) -> io::Result<Claim> {
        let encoding = self.footer.columns.get(id).ok_or_else(|| invalid("a column has no encoding"))?;
        let mut lengths = Claim::default();
        self.for_each(id, StreamKind::Length, |length| lengths.add(length))?;
        if matches!(self.tail.types.0[id].kind(), Kind::List | Kind::Map) {
            return Ok(lengths);
        }
        if lengths.total > plain_bytes {
            return Err(invalid(format!("a column claims {} bytes, which it does not have", lengths.total)));
        }
        if matches!(encoding.kind(), Encoding::Direct | Encoding::DirectV2) {
            return Ok(Claim::default());
        }
        let size = encoding.dictionary_size() as usize;
        self.allowance.spend(VALUE_BYTES * size as u64)?;
        if lengths.longest <= SHORT_ENTRY_BYTES {
            return Ok(Claim { total: u64::MAX, ..lengths });
        }
        let (mut entries, mut copies) = (Vec::new(), Claim::default());
        self.for_each(id, StreamKind::Length, |length| {
            entries.extend((entries.len() < size).then_some(length))
        })?;
        self.for_each(id, StreamKind::Data, |at| copies.add(entries.get(at as usize).copied().unwrap_or(0)))?;
        Ok(copies)
    }

    /// Shows `visit` the integers of a stream, if there is such a stream.
    fn for_each(&self, id: usize, kind: StreamKind, visit: impl FnMut(u32)) -> io::Result<()> {
        let Some(packed) = self.packed.get(&(id, kind)) else { return Ok(()) };
        let is_version_2 =
            matches!(self.footer.columns[id].kind(), Encoding::DirectV2 | Encoding::DictionaryV2);
        for_each_integer(&self.tail.chunks.decompress(packed, self.tail.most_bytes)?, is_version_2, visit)
    }
}
