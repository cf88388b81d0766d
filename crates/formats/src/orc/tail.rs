//! The end of an ORC file: a *footer* with its types and stripes, a *postscript* that says how to read the footer,
//! and one byte with the postscript's length.

use std::io;

use bytes::Bytes;
use catalyst_storage::DataFile;
use catalyst_types::settings::RebaseMode;
use catalyst_types::{Error, Result};
use orc_rust::proto::{CalendarKind, Footer, PostScript, StripeInformation};
use orc_rust::reader::metadata::{FileMetadata, read_metadata};
use prost::Message;

use super::chunks::Chunks;
use super::types::Types;
use crate::calendar::Calendar;
use crate::damage::{decoding, invalid};
use crate::input::Input;
use crate::limits::{most_bytes, most_bytes_at_once};

pub(super) const MAGIC: &str = "ORC";
/// A footer takes many times its length in memory.
pub(super) const MOST_FOOTER_BYTES: usize = 64 << 20;
/// How a footer names the Java library as its writer.
const JAVA_WRITER: u32 = 0;

/// A file's tail, which all of its splits share.
#[derive(Debug)]
pub(crate) struct Tail {
    pub(super) chunks: Chunks,
    pub(super) types: Types,
    pub(super) stripes: Vec<StripeInformation>,
    pub(super) is_julian: bool,
    /// The most bytes that a stream of lengths may decompress to, and that a batch of several rows may take.
    pub(super) most_bytes: usize,
    /// The same for the streams that are read of a stripe, and for one row.
    pub(super) most_stripe_bytes: u64,
    /// The types and the compression, as the decoder wants them.
    pub(super) metadata: FileMetadata,
}

impl Tail {
    pub(super) fn read(file: &DataFile) -> Result<Tail> {
        let input = Input::open(file)?;
        let before = |end: u64, length: u64| input.bytes_at(end.wrapping_sub(length), length);
        let (postscript, footer_end) = decoding("ORC", file, || {
            let length = before(file.size, 1)?[0].into();
            let postscript = PostScript::decode(&*before(file.size - 1, length)?)?;
            if postscript.magic() != MAGIC && input.bytes_at(0, 3)? != MAGIC.as_bytes() {
                return Err(invalid("it does not start with those letters"));
            }
            Ok((postscript, file.size - 1 - length))
        })?;
        let chunks = Chunks::of_file(&postscript)
            .ok_or_else(|| Error::not_implemented(format!("the compression of {}", file.location)))?;
        let footer = decoding("ORC", file, || {
            let packed = before(footer_end, postscript.footer_length())?;
            io::Result::Ok(Footer::decode(&*chunks.decompress(&packed, MOST_FOOTER_BYTES)?)?)
        })?;
        if footer.encryption.is_some() {
            return Err(Error::not_implemented(format!("the encryption of {}", file.location)));
        }
        decoding("ORC", file, || Tail::new(file, chunks, footer))
    }

    fn new(file: &DataFile, chunks: Chunks, footer: Footer) -> io::Result<Tail> {
        let rows = footer.stripes.iter().map(|stripe| u128::from(stripe.number_of_rows())).sum::<u128>();
        let is_sound = |stripe: &StripeInformation| {
            stripe.data_length() <= file.size && stripe.number_of_rows() <= u32::MAX.into()
        };
        if rows != footer.number_of_rows().into() || !footer.stripes.iter().all(is_sound) {
            return Err(invalid("its stripes do not add up"));
        }
        let is_julian = match footer.calendar() {
            CalendarKind::UnknownCalendar => footer.writer() == JAVA_WRITER,
            known => known == CalendarKind::JulianGregorian,
        };
        let types = Types::checked(footer.types)?;
        let mut checked = Vec::new();
        write_tail(&Footer { types: types.0.clone(), ..Footer::default() }, chunks, &mut checked)?;
        let metadata = read_metadata(&mut Bytes::from(checked)).map_err(invalid)?;
        Ok(Tail {
            chunks,
            types,
            stripes: footer.stripes,
            is_julian,
            most_bytes: most_bytes(file),
            most_stripe_bytes: most_bytes_at_once(file),
            metadata,
        })
    }

    pub(crate) fn rows_in(&self, stripe: usize) -> u64 {
        self.stripes[stripe].number_of_rows()
    }

    /// How its dates are counted. Timestamps are rebased as they are decoded, since each stripe has its own zone.
    pub(super) fn calendar(&self) -> Calendar {
        let dates = if self.is_julian { RebaseMode::Legacy } else { RebaseMode::Corrected };
        Calendar { dates, ..Calendar::GREGORIAN }
    }
}

pub(super) fn write_tail(footer: &Footer, chunks: Chunks, out: &mut Vec<u8>) -> io::Result<()> {
    let start = out.len();
    chunks.compress(&footer.encode_to_vec(), out)?;
    let postscript = PostScript {
        footer_length: Some((out.len() - start) as u64),
        metadata_length: Some(0),
        version: vec![0, 12],
        // Each number up to this one stands for a fault of early writers that readers need not work round.
        writer_version: Some(6),
        magic: Some(MAGIC.into()),
        ..chunks.postscript()
    };
    out.extend(postscript.encode_to_vec());
    out.push(postscript.encoded_len() as u8);
    Ok(())
}
