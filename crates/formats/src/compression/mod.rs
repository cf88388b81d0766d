//! Compression. A text file is one stream, under a Hadoop [`Codec`]. ORC and Avro files hold many small blocks, each
//! under a bare [`Algorithm`].

mod algorithm;
mod codec;
mod framing;

use catalyst_types::Error;

pub(crate) use self::algorithm::{Algorithm, read_at_most};
pub(crate) use self::codec::{Codec, Sink};

/// The error for a compression that is none of a format's `choices`.
pub(crate) fn unknown_codec(name: &str, choices: &str) -> Error {
    let message = format!("There is no codec called {name}. Use {choices}.");
    Error::new("CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION", message)
}
