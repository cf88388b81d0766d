//! Checks a page of strings in one of Parquet's two *delta* encodings, before the `parquet` crate decodes it.
//!
//! Such a page starts with the lengths of its strings. That crate makes room for as many as they claim to be. In
//! `DELTA_BYTE_ARRAY`, the lengths of *prefixes* come first: each string starts with so many bytes of the one before,
//! which are copied.

use std::io;

use catalyst_types::BATCH_ROWS;
use parquet::basic::Encoding;
use parquet::column::page::Page;
use parquet::schema::types::ColumnDescriptor;

use crate::damage::invalid;
use crate::input::{read_array, take};
use crate::parquet::hybrid::unpack;
use crate::parquet::source::Source;
use crate::varint::{read_signed, read_unsigned};

/// Counts what a page will take against the limits of its `source`. A page in any other encoding passes.
pub(super) fn check(page: &Page, column: &ColumnDescriptor, source: &Source) -> io::Result<()> {
    if !matches!(page.encoding(), Encoding::DELTA_LENGTH_BYTE_ARRAY | Encoding::DELTA_BYTE_ARRAY) {
        return Ok(());
    }
    let bytes = &mut after_levels(page, column)?;
    let start_lengths = |bytes: &mut &[u8]| {
        let header = Header::read(bytes)?;
        if header.count > page.num_values().into() {
            return Err(invalid(format!("a page of {} values claims {}", page.num_values(), header.count)));
        }
        source.spend(4 * header.count).map(|()| header)
    };
    let header = start_lengths(bytes)?;
    if page.encoding() == Encoding::DELTA_BYTE_ARRAY {
        let prefixes = header.read_lengths(bytes)?;
        start_lengths(bytes)?;
        // Any number of an array's elements can be in one batch.
        let batches = prefixes.chunks(if column.max_rep_level() > 0 { usize::MAX } else { BATCH_ROWS });
        source.spend(batches.map(|batch| batch.iter().copied().map(u64::from).sum()).max().unwrap_or(0))?;
    }
    Ok(())
}

/// The values of a page come after its *levels*, which say where arrays start and what is NULL.
fn after_levels<'a>(page: &'a Page, column: &ColumnDescriptor) -> io::Result<&'a [u8]> {
    let mut bytes = &page.buffer()[..];
    match *page {
        Page::DataPage { num_values, rep_level_encoding, def_level_encoding, .. } => {
            let levels =
                [(column.max_rep_level(), rep_level_encoding), (column.max_def_level(), def_level_encoding)];
            for (greatest, encoding) in levels.into_iter().filter(|(greatest, _)| *greatest > 0) {
                let length = match encoding {
                    Encoding::RLE => u32::from_le_bytes(read_array(&mut bytes)?).into(),
                    _ => (u64::from(num_values) * u64::from(greatest.ilog2() + 1)).div_ceil(8),
                };
                take(&mut bytes, length)?;
            }
        }
        Page::DataPageV2 { rep_levels_byte_len, def_levels_byte_len, .. } => {
            take(&mut bytes, u64::from(rep_levels_byte_len) + u64::from(def_levels_byte_len))?;
        }
        Page::DictionaryPage { .. } => {}
    }
    Ok(bytes)
}

/// The start of some lengths. The steps from each to the next follow, in *blocks* of a few *miniblocks*.
struct Header {
    miniblocks: u64,
    miniblock_values: u64,
    count: u64,
    first: u32,
}

impl Header {
    fn read(bytes: &mut &[u8]) -> io::Result<Header> {
        let (block_values, miniblocks) = (read_unsigned(bytes)?, read_unsigned(bytes)?);
        let miniblock_values = block_values
            .checked_div(miniblocks)
            .filter(|values| *values > 0 && values % 32 == 0)
            .ok_or_else(|| invalid("a block of lengths has an impossible size"))?;
        Ok(Header {
            miniblocks,
            miniblock_values,
            count: read_unsigned(bytes)?,
            first: read_signed(bytes)? as u32,
        })
    }

    /// A block has its least step, how many bits each miniblock takes for what a step has over that, and then those bits.
    fn read_lengths(&self, bytes: &mut &[u8]) -> io::Result<Vec<u32>> {
        let (count, mut lengths) = (self.count as usize, vec![self.first]);
        while lengths.len() < count {
            let least_step = read_signed(bytes)? as u32;
            for &bits in take(bytes, self.miniblocks)? {
                let known = lengths.len();
                if known >= count {
                    break;
                }
                let packed = take(bytes, (self.miniblock_values / 8).saturating_mul(bits.into()))?;
                let more = (count - known).min(self.miniblock_values as usize);
                lengths.resize(known + more.next_multiple_of(8), 0);
                unpack(packed, bits.into(), &mut lengths[known..]);
                for at in known..lengths.len() {
                    lengths[at] = lengths[at - 1].wrapping_add(least_step).wrapping_add(lengths[at]);
                }
            }
        }
        lengths.truncate(count);
        Ok(lengths)
    }
}
