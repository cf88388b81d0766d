//! Writes a parsed value again as Spark does: without white space, and with one spelling for each scalar.

use catalyst_tree::with_stack;
use catalyst_types::text::write_double;

use super::document::{Kind, Node};
use super::escapes::Unescaped;
use super::scanner::non_finite;
use super::write::write_list;

impl Node<'_> {
    /// Appends what a string says, or any other value as [compact](Self::write_compact) JSON.
    #[inline]
    pub fn write_unquoted(self, out: &mut Vec<u8>) {
        match self.kind() {
            Kind::String => out.extend_from_slice(self.text().as_bytes()),
            _ => self.write_compact(out),
        }
    }

    /// Appends the value as standard JSON. A whole number keeps all its digits, and any other becomes a double.
    pub fn write_compact(self, out: &mut Vec<u8>) {
        match self.kind() {
            Kind::Null | Kind::Boolean => out.extend_from_slice(self.text().as_bytes()),
            Kind::Integer => write_whole(out, &self.text()),
            Kind::Fraction => write_fraction(out, &self.text()),
            Kind::String => Unescaped::BasicPlane.write_string(out, &self.text()),
            Kind::Array => with_stack(|| {
                write_list(out, b"[]", self.children(), |out, item| item.write_compact(out));
            }),
            Kind::Object => with_stack(|| {
                write_list(out, b"{}", self.entries(), |out, (key, value)| {
                    Unescaped::BasicPlane.write_string(out, &key);
                    out.push(b':');
                    value.write_compact(out);
                });
            }),
        }
    }
}

fn write_whole(out: &mut Vec<u8>, text: &str) {
    match text.trim_start_matches(['-', '0']) {
        "" => out.push(b'0'),
        digits => {
            out.extend(text.starts_with('-').then_some(b'-'));
            out.extend_from_slice(digits.as_bytes());
        }
    }
}

fn write_fraction(out: &mut Vec<u8>, text: &str) {
    let number = text.parse().ok().or_else(|| non_finite(text)?.parse().ok()).unwrap_or(f64::NAN);
    let quote = (!number.is_finite()).then_some(b'"');
    out.extend(quote);
    write_double(out, number);
    out.extend(quote);
}
