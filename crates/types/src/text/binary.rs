//! The ways to show a binary value to a person.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// A value of `spark.sql.binaryOutputStyle`. Each is shown here for the bytes `X'41FF'`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryStyle {
    /// The bytes themselves.
    Utf8,
    /// `[65, -1]`.
    Basic,
    /// `Qf8`.
    Base64,
    /// `41FF`.
    Hex,
    /// `[41 FF]`.
    HexDiscrete,
}

impl BinaryStyle {
    /// Appends `bytes` in this style.
    pub fn write(self, out: &mut Vec<u8>, bytes: &[u8]) {
        let [open, separator, close] = match self {
            BinaryStyle::Utf8 => return out.extend_from_slice(bytes),
            BinaryStyle::Base64 => return out.extend(STANDARD_NO_PAD.encode(bytes).into_bytes()),
            BinaryStyle::Basic => ["[", ", ", "]"],
            BinaryStyle::Hex => ["", "", ""],
            BinaryStyle::HexDiscrete => ["[", " ", "]"],
        };
        out.extend(open.bytes());
        for (position, byte) in bytes.iter().enumerate() {
            let separator = if position == 0 { "" } else { separator };
            let _ = match self {
                BinaryStyle::Basic => write!(out, "{separator}{}", byte.cast_signed()),
                _ => write!(out, "{separator}{byte:02X}"),
            };
        }
        out.extend(close.bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::BinaryStyle::*;
    use crate::text::render;

    #[test]
    fn each_style_has_its_own_punctuation() {
        let texts = |bytes: &[u8]| {
            [Basic, Base64, Hex, HexDiscrete].map(|style| render(|out| style.write(out, bytes)))
        };
        assert_eq!(texts(&[0x41, 0xFF]), ["[65, -1]", "Qf8", "41FF", "[41 FF]"]);
        assert_eq!(texts(&[]), ["[]", "", "", "[]"]);
    }
}
