//! Strings to and from the bytes of a character set.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Binding, Function, Nulls, Shown};
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Dialect, Error, Result, Switch, bail};
use encoding_rs::Encoding;

use super::characters;
use crate::describe::*;
use crate::method::{invocation, method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ENCODE];

pub(super) static ENCODE: Function = standing_for!(
    "encode",
    method(
        "Encode.encode",
        &[STRING, STRING],
        |_| Ok(DataType::Binary),
        |call| {
            let coder = Coder::new(call);
            call.text_kernel::<(Text, Text), _>(move |(text, name), out| coder.encode(text, name, out))
        }
    )
    .with_nulls(Nulls::PropagateOrProduce)
    .shown_as(with_switches)
)
.doc("The bytes of a string in a character set.", "hex(encode('thé', 'ISO-8859-1'))", "7468E9");

/// `decode(bytes, charset)`.
pub(super) static DECODE_BYTES: Function = method(
    "StringDecode.decode",
    &[BINARY, STRING],
    |_| Ok(DataType::String),
    |call| {
        let coder = Coder::new(call);
        call.text_kernel::<(Bytes, Text), _>(move |(bytes, name), out| coder.decode(bytes, name, out))
    },
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(with_switches);

fn with_switches(call: &Shown) -> String {
    let [charsets, replacing] =
        [Switch::JavaCharsets, Switch::ReplaceUncodable].map(|on| call.dialect.has(on));
    invocation(&format!(", {charsets}, {replacing}"), call)
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    BigEndian,
    LittleEndian,
    /// As a leading byte order mark says, or else big-endian.
    Marked,
}

#[derive(Clone, Copy)]
enum Charset {
    /// One byte is one code point, up to this one.
    Below(u8),
    Utf8,
    Utf16(Order),
    Utf32(Order),
    CodePage(&'static Encoding),
}

const STANDARD: [(&str, Charset); 7] = [
    ("UTF-8", Charset::Utf8),
    ("US-ASCII", Charset::Below(0x7f)),
    ("ISO-8859-1", Charset::Below(0xff)),
    ("UTF-16", Charset::Utf16(Order::Marked)),
    ("UTF-16BE", Charset::Utf16(Order::BigEndian)),
    ("UTF-16LE", Charset::Utf16(Order::LittleEndian)),
    ("UTF-32", Charset::Utf32(Order::Marked)),
];

const OTHER_NAMES: [(&str, Charset); 8] = [
    ("UTF8", Charset::Utf8),
    ("ASCII", Charset::Below(0x7f)),
    ("LATIN1", Charset::Below(0xff)),
    ("ISO8859-1", Charset::Below(0xff)),
    ("UTF16", Charset::Utf16(Order::Marked)),
    ("UTF32", Charset::Utf32(Order::Marked)),
    ("UTF-32BE", Charset::Utf32(Order::BigEndian)),
    ("UTF-32LE", Charset::Utf32(Order::LittleEndian)),
];

impl Charset {
    fn named(name: &str, dialect: Dialect) -> Result<Charset> {
        let takes_more = dialect.has(Switch::JavaCharsets);
        let mut known = STANDARD.iter().chain(OTHER_NAMES.iter().filter(|_| takes_more));
        if let Some((_, charset)) = known.find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Ok(*charset);
        }
        let Some(encoding) = Encoding::for_label(name.as_bytes()).filter(|_| takes_more) else {
            let names = catalyst_tree::join(STANDARD.map(|(name, _)| name), ", ");
            bail!("INVALID_PARAMETER_VALUE.CHARSET", "'{name}' is not one of the character sets {names}.");
        };
        // The library follows web browsers, which read many names as a larger set than Java does.
        let is_own_name =
            encoding.name().eq_ignore_ascii_case(&name.to_lowercase().replace("cp", "windows-"));
        match encoding.is_single_byte() && is_own_name && encoding != encoding_rs::KOI8_U {
            true => Ok(Charset::CodePage(encoding)),
            false => Err(Error::not_implemented(format!("the character set {name}"))),
        }
    }
}

/// Browsers also fill the gaps of a Windows code page with control characters.
fn is_gap(character: char, encoding: &'static Encoding) -> bool {
    ('\u{80}'..='\u{9f}').contains(&character) && encoding.name().starts_with("windows")
}

struct Coder {
    /// The character set, if every row names the same one.
    constant: Option<Charset>,
    dialect: Dialect,
}

impl Coder {
    fn new(call: &Binding) -> Coder {
        let constant = call.constant(1).and_then(|name| Charset::named(name.as_str()?, call.dialect).ok());
        Coder { constant, dialect: call.dialect }
    }

    fn charset(&self, name: &str) -> Result<Charset> {
        self.constant.map_or_else(|| Charset::named(name, self.dialect), Ok)
    }

    /// What was converted, or else a stand-in, where that is allowed.
    fn or_replaced<T>(&self, converted: Option<T>, stand_in: T, name: &str) -> Result<T> {
        converted.or(self.dialect.has(Switch::ReplaceUncodable).then_some(stand_in)).ok_or_else(|| {
            Error::new("MALFORMED_CHARACTER_CODING", format!("The value cannot be converted with {name}."))
        })
    }

    fn encode(&self, text: &str, name: &str, out: &mut Vec<u8>) -> Result<()> {
        let mut bytewise = |byte_of: &dyn Fn(char) -> Option<u8>| {
            text.chars()
                .try_for_each(|next| self.or_replaced(byte_of(next), b'?', name).map(|byte| out.push(byte)))
        };
        match self.charset(name)? {
            Charset::Below(last) => bytewise(&|next| u8::try_from(next).ok().filter(|byte| *byte <= last))?,
            Charset::CodePage(encoding) => bytewise(&|next| {
                let mut buffer = [0; 4];
                let (bytes, _, is_unmapped) = encoding.encode(next.encode_utf8(&mut buffer));
                (!is_unmapped && !is_gap(next, encoding)).then(|| bytes[0])
            })?,
            Charset::Utf8 => out.extend_from_slice(text.as_bytes()),
            Charset::Utf16(order) => {
                let mark = (order == Order::Marked && !text.is_empty()).then_some(0xfeff);
                write_units::<2>(mark.into_iter().chain(text.encode_utf16()).map(u32::from), order, out)
            }
            Charset::Utf32(order) => write_units::<4>(text.chars().map(u32::from), order, out),
        }
        check_length(out.len())
    }

    fn decode(&self, bytes: &[u8], name: &str, out: &mut Vec<u8>) -> Result<()> {
        let write = |decoded: Option<char>, out: &mut Vec<u8>| {
            self.or_replaced(decoded, char::REPLACEMENT_CHARACTER, name)
                .map(|next| characters::push(next, out))
        };
        // Bytes left over at the end are one more character that cannot be read.
        let leftover = |width: usize| (!bytes.len().is_multiple_of(width)).then_some(None);
        match self.charset(name)? {
            Charset::Below(last) => {
                bytes.iter().try_for_each(|byte| write((*byte <= last).then_some(char::from(*byte)), out))?
            }
            Charset::CodePage(encoding) => {
                encoding.decode_without_bom_handling(bytes).0.chars().try_for_each(|next| {
                    write(
                        (next != char::REPLACEMENT_CHARACTER && !is_gap(next, encoding)).then_some(next),
                        out,
                    )
                })?
            }
            Charset::Utf8 => bytes.utf8_chunks().try_for_each(|chunk| {
                out.extend_from_slice(chunk.valid().as_bytes());
                if chunk.invalid().is_empty() { Ok(()) } else { write(None, out) }
            })?,
            Charset::Utf16(order) => {
                let decoded = char::decode_utf16(read_units::<2>(bytes, order).map(|unit| unit as u16));
                decoded.map(|next| next.ok()).chain(leftover(2)).try_for_each(|next| write(next, out))?
            }
            Charset::Utf32(order) => {
                let decoded = read_units::<4>(bytes, order).map(char::from_u32);
                decoded.chain(leftover(4)).try_for_each(|next| write(next, out))?
            }
        }
        check_length(out.len())
    }
}

fn write_units<const WIDTH: usize>(units: impl Iterator<Item = u32>, order: Order, out: &mut Vec<u8>) {
    units.for_each(|unit| match order {
        Order::LittleEndian => out.extend_from_slice(&unit.to_le_bytes()[..WIDTH]),
        _ => out.extend_from_slice(&unit.to_be_bytes()[4 - WIDTH..]),
    });
}

/// The units of `WIDTH` bytes each, less a byte order mark. Only UTF-16 of a stated order keeps that as text.
fn read_units<const WIDTH: usize>(bytes: &[u8], order: Order) -> impl Iterator<Item = u32> {
    let read = |unit: &[u8; WIDTH], is_little: bool| {
        (0..WIDTH).fold(0, |high, index| {
            high << 8 | u32::from(unit[if is_little { WIDTH - 1 - index } else { index }])
        })
    };
    let units = bytes.as_chunks::<WIDTH>().0;
    let has_mark = |is_little| units.first().is_some_and(|first| read(first, is_little) == 0xfeff);
    let is_little = order == Order::LittleEndian || (order == Order::Marked && has_mark(true));
    let skipped = usize::from(has_mark(is_little) && (order == Order::Marked || WIDTH == 4));
    units[skipped..].iter().map(move |unit| read(unit, is_little))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::string::testing::answer;

    fn encoded(text: &str, name: &str, dialect: Dialect) -> Result<Vec<u8>, &'static str> {
        let mut out = Vec::new();
        Coder { constant: None, dialect }
            .encode(text, name, &mut out)
            .map(|()| out)
            .map_err(|error| error.condition())
    }

    #[test]
    fn only_utf_16_writes_a_byte_order_mark_but_both_read_one() {
        assert_eq!(encoded("é", "utf-16", Dialect::default()), Ok(vec![0xfe, 0xff, 0, 0xe9]));
        assert_eq!(encoded("😀", "UTF-32", Dialect::default()), Ok(vec![0, 1, 0xf6, 0]));
        assert_eq!(answer!(decode(&b"\xff\xfet\0"[..], "utf-16")), "t");
        assert_eq!(answer!(decode(&b"\xff\xfe\0\0t\0\0\0"[..], "utf-32")), "t");
        assert_eq!(answer!(decode(&b"\xfe\xff\0t"[..], "utf-16be")), "\u{feff}t");
    }

    #[test]
    fn the_switches_allow_more_names_and_stand_ins() {
        let lenient = Dialect::default().with(Switch::JavaCharsets).with(Switch::ReplaceUncodable);
        assert_eq!(encoded("€", "cp1252", Dialect::default()), Err("INVALID_PARAMETER_VALUE.CHARSET"));
        assert_eq!(encoded("é", "us-ascii", Dialect::default()), Err("MALFORMED_CHARACTER_CODING"));
        assert_eq!(encoded("€中", "cp1252", lenient), Ok(vec![0x80, b'?']));
        assert_eq!(encoded("中", "GBK", lenient), Err("NOT_IMPLEMENTED"));
        assert_eq!(answer!(decode(&b"\0t\0"[..], "utf-16"), Switch::ReplaceUncodable), "t\u{fffd}");
    }
}
