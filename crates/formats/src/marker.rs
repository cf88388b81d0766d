//! The random bytes that Avro files and SequenceFiles put between records, so that a reader can start anywhere.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};

use crate::damage::invalid;
use crate::input::read_array;

#[derive(Clone, Copy)]
pub(crate) struct Marker(pub [u8; 16]);

impl Marker {
    pub const BYTES: u64 = 16;

    pub fn random() -> Marker {
        let [high, low] = [(); 2].map(|()| u128::from(RandomState::new().hash_one(())));
        Marker((high << 64 | low).to_le_bytes())
    }

    /// Reads past it.
    pub fn expect(self, source: &mut impl Read) -> io::Result<()> {
        if read_array(source)? == self.0 {
            Ok(())
        } else {
            Err(invalid("a marker is not where it should be"))
        }
    }
}
