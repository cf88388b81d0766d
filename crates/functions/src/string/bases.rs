//! Bytes as text in base 64 and base 32. Reading either passes over characters that are not digits.

use std::sync::LazyLock;

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Body, Function};
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Error, Result};
use data_encoding::Encoding;

use crate::describe::*;
use crate::method::{invocation, method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&BASE64, &UNBASE64, &TO_BASE32, &FROM_BASE32];

/// As in mail, a line holds 76 digits.
const BYTES_IN_A_LINE: usize = 57;

pub(super) static BASE64: Function = standing_for!(
    "base64",
    method(
        "Base64.encode",
        &[BINARY],
        |_| Ok(DataType::String),
        |call| {
            call.text_kernel::<Bytes, _>(|bytes, out| {
                bytes.chunks(BYTES_IN_A_LINE).enumerate().try_for_each(|(index, line)| {
                    out.extend_from_slice(if index > 0 { b"\r\n" } else { b"" });
                    encode(&data_encoding::BASE64, line, out)
                })
            })
        }
    )
    .shown_as(|call| invocation(", true", call))
)
.doc("Bytes in base 64, in lines of 76 digits.", "base64('teapot')", "dGVhcG90");

static TO_BASE32: Function = standing_for!(
    "to_base32",
    method(
        "Base32.encode",
        &[BINARY],
        |_| Ok(DataType::String),
        |call| { call.text_kernel::<Bytes, _>(|bytes, out| encode(&data_encoding::BASE32, bytes, out)) }
    )
)
.doc("Bytes in base 32.", "to_base32('tea')", "ORSWC===");

fn encode(base: &Encoding, bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let (start, end) = (out.len(), out.len() + base.encode_len(bytes.len()));
    check_length(end)?;
    out.resize(end, 0);
    base.encode_mut(bytes, &mut out[start..]);
    Ok(())
}

static UNBASE64: Function = Function::new(
    "unbase64",
    &[STRING],
    |_| Ok(DataType::Binary),
    Body::Scalar(|call| {
        call.text_kernel::<Bytes, _>(|text, out| {
            unbase64(text, false, out).ok_or_else(|| {
                Error::new(
                    "CONVERSION_INVALID_INPUT",
                    "The text does not end as base 64 does, so it may be cut short.",
                )
            })
        })
    }),
)
.shown_as(|call| with_settings(false, call))
.doc("The bytes that text in base 64 stands for.", "string(unbase64('dGVh'))", "tea");

/// Padding may be left out, but not cut short. If `strict`, only white space is passed over, and only before it.
pub(super) fn unbase64(text: &[u8], strict: bool, out: &mut Vec<u8>) -> Option<()> {
    static BASE: LazyLock<Encoding> = LazyLock::new(|| with_any_spare_bits(&data_encoding::BASE64_NOPAD));
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let (body, tail) = split_at_padding(text);
    out.extend(body.iter().copied().filter(is_digit));
    let padding = &b"==="[..out.len().wrapping_neg() % 4];
    let is_padded = |rest: &[u8]| {
        !padding.is_empty() && if strict { rest.is_empty() } else { !rest.iter().any(is_digit) }
    };
    let is_clean =
        !strict || body.iter().all(|byte| is_digit(byte) || matches!(byte, b'\t'..=b'\r' | 0x1c..=b' '));
    (is_clean && (tail.is_empty() || tail.strip_prefix(padding).is_some_and(is_padded))).then_some(())?;
    decode_in_place(&BASE, out)
}

static FROM_BASE32: Function = standing_for!(
    "from_base32",
    method(
        "UnBase32.decode",
        &[STRING],
        |_| Ok(DataType::Binary),
        |call| {
            static BASE: LazyLock<Encoding> =
                LazyLock::new(|| with_any_spare_bits(&data_encoding::BASE32_NOPAD));
            call.text_kernel::<Bytes, _>(|text, out| {
                let capitals = split_at_padding(text).0.iter().map(u8::to_ascii_uppercase);
                out.extend(capitals.filter(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7')));
                // A last digit that completes no byte is dropped, which leaves a length that can be read.
                out.truncate(BASE.encode_len(out.len() * 5 / 8));
                decode_in_place(&BASE, out)
            })
        }
    )
)
.doc("The bytes that text in base 32 stands for.", "string(from_base32('ORSWC==='))", "tea");

fn split_at_padding(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(memchr::memchr(b'=', text).unwrap_or(text.len()))
}

/// The last digit may hold bits that belong to no byte, and they need not be zero.
fn with_any_spare_bits(base: &Encoding) -> Encoding {
    let mut specification = base.specification();
    specification.check_trailing_bits = false;
    specification.encoding().expect("the specification is that of a valid encoding")
}

/// Replaces the digits in `buffer` by their bytes.
fn decode_in_place(base: &Encoding, buffer: &mut Vec<u8>) -> Option<()> {
    let digits = buffer.len();
    buffer.resize(digits + base.decode_len(digits).ok()?, 0);
    let (input, output) = buffer.split_at_mut(digits);
    base.decode_mut(input, output).ok()?;
    buffer.drain(..digits);
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn only_a_longer_text_breaks_its_line() {
        assert_eq!(answer!(base64(&[0u8; 57][..])), "A".repeat(76));
        assert_eq!(answer!(base64(&[0u8; 58][..])), "A".repeat(76) + "\r\nAA==");
    }

    #[test]
    fn stray_characters_are_passed_over_but_bad_padding_is_not() {
        for text in ["dA", "d!A==", "dB===", "dA==!"] {
            assert_eq!(answer!(unbase64(text)), "t");
        }
        for text in ["d", "dA=", "dA= =", "dA==dA==", "dGVh=", "="] {
            assert_eq!(answer!(unbase64(text)), "CONVERSION_INVALID_INPUT");
        }
        assert_eq!(answer!(from_base32("or s!wca=OR")), "tea");
    }
}
