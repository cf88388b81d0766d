//! A state that is a list of numbers, handed from one accumulator to another as one binary value. That is far
//! quicker to write and read than an array of [`Value`]s.

use catalyst_types::{DataType, Field, Value};

/// The one buffer field of such a state.
pub(super) fn fields() -> Vec<Field> {
    vec![Field::new("buf", DataType::Binary, true)]
}

/// Records of `N` words each, end to end.
pub(super) fn pack<const N: usize>(records: impl Iterator<Item = [u64; N]>) -> (Option<Value>,) {
    let words: Vec<_> = records.map(|record| record.map(u64::to_le_bytes)).collect();
    (Some(words.as_flattened().as_flattened().into()),)
}

/// The reverse of [`pack`].
pub(super) fn unpack<const N: usize>(buffer: &(Option<Value>,)) -> impl Iterator<Item = [u64; N]> {
    let bytes: &[u8] = if let (Some(Value::Binary(bytes)),) = buffer { bytes } else { &[] };
    bytes.as_chunks().0.as_chunks().0.iter().map(|record| record.map(u64::from_le_bytes))
}
