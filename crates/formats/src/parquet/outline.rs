//! Checks the start of a footer before the `parquet` crate decodes it.
//!
//! That crate sets memory aside for as many row groups and fields as a footer claims, and recurses for each level of
//! its types. Either can end the process, and no error comes of that.
//!
//! A footer is a Thrift struct in the *compact protocol*: each field is a byte with its number and its kind, and then
//! its value.

use std::io;

use crate::damage::invalid;
use crate::format::MOST_LEVELS;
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
        open.last_mut().into_iter().for_each(|left| *left -= 1);
        open.push(children);
        // An array or a map takes two levels.
        if children > later || open.len() > 2 * (MOST_LEVELS + 1) {
            return Err(invalid(format!("its types are not a tree of at most {MOST_LEVELS} levels")));
        }
        while open.pop_if(|left| *left == 0).is_some() {}
    }
    Ok(())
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
        _ => return Err(invalid("its footer does not start as one does")),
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
