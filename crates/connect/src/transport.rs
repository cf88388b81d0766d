//! How messages cross gRPC: as bytes, so that each end decodes them where, and when, it is safe to.

use bytes::{Buf, BufMut, Bytes};
use catalyst_session::types::{Result, bail};
use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

use crate::proto::invalid;

/// What the path of each call starts with.
pub const SERVICE: &str = "/spark.connect.SparkConnectService/";
/// The size of the largest message, which is also Spark's.
pub const LARGEST_MESSAGE: usize = 128 << 20;
/// Each operator and each expression takes two levels.
const DEEPEST_MESSAGE: usize = 2048;
/// Enough to decode, and to drop, the deepest message. Only what is used takes up memory.
pub const STACK_BYTES: usize = 128 << 20;

/// Passes each message on as it is.
#[derive(Clone, Copy)]
pub struct Raw;

impl Codec for Raw {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Raw;
    type Decoder = Raw;

    fn encoder(&mut self) -> Raw {
        Raw
    }

    fn decoder(&mut self) -> Raw {
        Raw
    }
}

impl Encoder for Raw {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, out: &mut EncodeBuf) -> Result<(), Status> {
        out.put(message);
        Ok(())
    }
}

impl Decoder for Raw {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}

pub fn encode(message: impl Message) -> Bytes {
    message.encode_to_vec().into()
}

/// Prost's own limit of 100 levels would stop a DataFrame after 50 steps, so it is off, and this one takes its place.
pub fn decode<M: Message + Default>(bytes: Bytes) -> Result<M> {
    if is_too_deep(&bytes) {
        bail!(
            "CONNECT_INVALID_PLAN.TOO_DEEP",
            "A plan can be about 1,000 steps deep. Break it up with checkpoint()."
        );
    }
    M::decode(bytes).map_err(invalid)
}

/// The wire does not say which fields are messages, so each one that could be is read as one, until that fails.
fn is_too_deep(message: &[u8]) -> bool {
    let mut open = vec![message];
    while let Some(mut rest) = open.pop() {
        match next_field(&mut rest) {
            Some(inner) => open.extend([rest, inner]),
            None => continue,
        }
        if open.len() > DEEPEST_MESSAGE {
            return true;
        }
    }
    false
}

/// Takes a field off the front, and gives what is inside it.
fn next_field<'a>(message: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = match decode_key(message).ok()?.1 {
        WireType::LengthDelimited => decode_varint(message).ok()?.try_into().ok()?,
        // No message of this protocol has a group, but a decoder would enter one.
        WireType::StartGroup => message.len(),
        WireType::Varint => return decode_varint(message).ok().map(|_| &[][..]),
        WireType::SixtyFourBit => return message.split_off(..8).map(|_| &[][..]),
        WireType::ThirtyTwoBit => return message.split_off(..4).map(|_| &[][..]),
        WireType::EndGroup => 0,
    };
    message.split_off(..length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proto::google::protobuf::Any;

    #[test]
    fn depth_is_measured_without_recursion_and_width_is_not_counted() {
        let nested =
            |depth| (0..depth).fold(Bytes::new(), |value, _| encode(Any { type_url: "x".into(), value }));
        assert!(!is_too_deep(&nested(DEEPEST_MESSAGE - 2)));
        assert!(is_too_deep(&nested(DEEPEST_MESSAGE + 2)));
        assert!(!is_too_deep(&nested(3).repeat(10 * DEEPEST_MESSAGE)));
    }
}
