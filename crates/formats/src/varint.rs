//! Integers as Avro and ORC keep them: seven bits to a byte, lowest first, with the top bit set on all bytes but the
//! last. A signed one is first *zigzagged*, to 0, -1, 1, -2 and so on, so that small ones of either sign are short.

use std::io::{self, Read};

use crate::damage::invalid;
use crate::input::read_array;

#[inline]
pub(crate) fn read_unsigned(source: &mut impl Read) -> io::Result<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let [byte] = read_array(source)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(invalid("an integer has more than 64 bits"))
}

#[inline]
pub(crate) fn read_signed(source: &mut impl Read) -> io::Result<i64> {
    read_unsigned(source).map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
}

#[inline]
pub(crate) fn write_unsigned(out: &mut Vec<u8>, mut value: u128) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[inline]
pub(crate) fn write_signed(out: &mut Vec<u8>, value: impl Into<i128>) {
    write_unsigned(out, zigzag(value.into()));
}

#[inline]
pub(crate) fn zigzag(value: i128) -> u128 {
    ((value << 1) ^ (value >> 127)) as u128
}
