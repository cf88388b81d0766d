//! Reads the start of a footer, and the header of a page, before the `parquet` crate does.
//!
//! That crate sets memory aside for as many row groups and fields as a footer claims, and recurses for each level of
//! its types. Either can end the process, and no error comes of that.
//!
//! Each is a Thrift struct in the *compact protocol*: each field is a byte with its number and its kind, and then
//! its value.

use std::io;

use catalyst_types::limits::MOST_LEVELS;

use crate::damage::invalid;
use crate::input::{read_array, take};
use crate::varint::{read_signed, read_unsigned};

/// The numbers of two fields of a footer, and of one of each element of its schema.
const SCHEMA: i64 = 2;
const ROW_GROUPS: i64 = 4;
const CHILDREN: i64 = 5;

pub(super) fn check(mut footer: &[u8]) -> io::Result<()> {
    let (bytes, mut number) = (&mut footer, 0);
    while let Some(kind) = next_field(bytes, &mut number)? {
        match number {
            SCHEMA => check_schema(bytes)?,
            ROW_GROUPS => return list(bytes).map(drop),
            _ => skip(bytes, kind, 0)?,
        }
    }
    Ok(())
}

/// The schema is a tree, in which each element is followed by its children.
fn check_schema(bytes: &mut &[u8]) -> io::Result<()> {
    // How many more children each open group has.
    let mut open: Vec<u64> = Vec::new();
    for later in (0..list(bytes)?.0).rev() {
        let (mut number, mut children) = (0, 0);
        while let Some(kind) = next_field(bytes, &mut number)? {
            if number == CHILDREN { children = read_signed(bytes)? as u64 } else { skip(bytes, kind, 0)? }
        }
        if let Some(left) = open.last_mut() {
            *left -= 1;
        }
        open.push(children);
        // An array or a map takes two levels.
        if children > later || open.len() > 2 * (MOST_LEVELS + 1) {
            return Err(invalid(format!("its types are not a tree of at most {MOST_LEVELS} levels")));
        }
        while open.pop_if(|left| *left == 0).is_some() {}
    }
    Ok(())
}

/// What a page says of its own size.
#[derive(Default)]
pub(super) struct PageHeader {
    pub plain_bytes: u64,
    /// The CRC-32 of the bytes as they are stored.
    pub checksum: Option<u32>,
    pub values: u64,
    pub is_dictionary: bool,
    /// How many bytes at its start are not compressed.
    pub level_bytes: u64,
}

impl PageHeader {
    /// The numbers here are those of the fields in the format's `parquet.thrift`.
    pub fn parse(mut header: &[u8]) -> io::Result<PageHeader> {
        let (bytes, mut number, mut page) = (&mut header, 0, PageHeader::default());
        let integer = |bytes: &mut &[u8]| read_signed(bytes).map(|value| u64::from(value as u32));
        while let Some(kind) = next_field(bytes, &mut number)? {
            match number {
                2 => page.plain_bytes = integer(bytes)?,
                4 => page.checksum = Some(integer(bytes)? as u32),
                // The details of a data page, of a dictionary, or of a data page of version 2.
                5 | 7 | 8 => {
                    page.is_dictionary |= number == 7;
                    let mut detail = 0;
                    while let Some(kind) = next_field(bytes, &mut detail)? {
                        match (number, detail) {
                            (_, 1) => page.values = page.values.max(integer(bytes)?),
                            (8, 5 | 6) => page.level_bytes += integer(bytes)?,
                            _ => skip(bytes, kind, 0)?,
                        }
                    }
                }
                _ => skip(bytes, kind, 0)?,
            }
        }
        if bytes.is_empty() { Ok(page) } else { Err(invalid("pages overlap")) }
    }
}

/// Moves `number` on to that of a struct's next field, and gives its kind.
fn next_field(bytes: &mut &[u8], number: &mut i64) -> io::Result<Option<u8>> {
    let [header] = read_array(bytes)?;
    match (header >> 4, header & 15) {
        (_, 0) => return Ok(None),
        (0, _) => *number = (read_signed(bytes)? as i16).into(),
        (step, _) => *number += i64::from(step),
    }
    Ok(Some(header & 15))
}

/// How many items a list has, and their kind.
fn list(bytes: &mut &[u8]) -> io::Result<(u64, u8)> {
    let [header] = read_array(bytes)?;
    let count = if header >> 4 == 15 { read_unsigned(bytes)? } else { (header >> 4).into() };
    if count > bytes.len() as u64 {
        return Err(invalid(format!("its footer claims {count} items, which it cannot hold")));
    }
    Ok((count, header & 15))
}

/// Passes over a value of a kind that can come before the row groups.
fn skip(bytes: &mut &[u8], kind: u8, level: usize) -> io::Result<()> {
    match kind {
        // True and false, a byte, wider integers, a double, a string, and a struct.
        1 | 2 => {}
        3 => _ = take(bytes, 1)?,
        4..=6 => _ = read_unsigned(bytes)?,
        7 => _ = take(bytes, 8)?,
        8 => _ = read_unsigned(bytes).and_then(|length| take(bytes, length))?,
        12 if level < MOST_LEVELS => {
            while let Some(kind) = next_field(bytes, &mut 0)? {
                skip(bytes, kind, level + 1)?;
            }
        }
        _ => return Err(invalid("a footer or a header has a field of an unknown kind")),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn huge_counts_and_deep_types_are_refused() {
        let error = |footer: &[u8]| check(footer).unwrap_err().to_string();
        let schema = |count: &[u8], elements: &[u8]| [b"\x29\xfc", count, elements, b"\0"].concat();
        assert!(error(b"\x49\xfc\xff\xff\xff\xff\x07\0").contains("claims 2147483647 items"));
        assert!(error(&schema(b"\x01", b"\x55\xfe\xff\xff\xff\x0f\0")).contains("not a tree"));
        let chain = |groups| [b"\x55\x02\0".repeat(groups), vec![0]].concat();
        assert!(error(&schema(b"\xac\x02", &chain(299))).contains("100 levels"));
        check(&schema(b"\x64", &chain(99))).unwrap();
    }
}
