//! Classes of characters, such as `[a-z&&[^aeiou]]`, and what `(?i)` does to them.

use catalyst_types::Result;

use super::escape::Escaped;
use super::translate::{ODDLY_FOLDED, Translator};

impl Translator<'_> {
    /// What follows a `[`, as a class in Rust's syntax.
    pub fn class(&mut self) -> Result<String> {
        let mut class = String::from(if self.eat("^") { "[^" } else { "[" });
        let (mut is_first, mut has_operand) = (true, false);
        loop {
            let quoted = self.next_quoted();
            // A `]` in first place is itself.
            let operator =
                ["]", "&&"].into_iter().skip(is_first.into()).find(|text| quoted.is_none() && self.eat(text));
            match operator {
                Some(_) if !has_operand => return Err(self.refusal("&& with nothing on one side")),
                Some("]") => return Ok(class + "]"),
                Some(intersection) => class += intersection,
                None if quoted.is_none() && self.eat("[") => class += &self.nested(Self::class)?,
                None => class += &self.class_item(quoted)?,
            }
            (is_first, has_operand) = (false, operator.is_none());
        }
    }

    /// A character, a range of them, or a named class. A `-` that cannot make a range is itself.
    fn class_item(&mut self, quoted: Option<char>) -> Result<String> {
        let first = match self.class_member(quoted)? {
            Escaped::Class(class) => return Ok(class),
            Escaped::Character(first) => first,
        };
        self.skip_ignored();
        if !self.quoted.is_empty()
            || self.rest.starts_with("-]")
            || self.rest.starts_with("-[")
            || !self.eat("-")
        {
            return self.range(first, first);
        }
        let quoted = self.next_quoted();
        match self.class_member(quoted)? {
            Escaped::Character(last) if first <= last => self.range(first, last),
            _ => Err(self.invalid("a range of characters has a bad end")),
        }
    }

    fn class_member(&mut self, quoted: Option<char>) -> Result<Escaped> {
        match quoted.map_or_else(|| self.next(), Ok)? {
            '\\' if quoted.is_none() => self.next().and_then(|letter| self.escaped(letter)),
            plain => Ok(Escaped::Character(plain)),
        }
    }

    /// The inside of a class for `first` to `last`. With `(?i)`, it also has the other case of its ASCII letters.
    pub fn range(&self, first: char, last: char) -> Result<String> {
        if self.folds_unicode() && ODDLY_FOLDED.iter().any(|odd| (first..=last).contains(odd)) {
            return Err(self.refusal("(?iu) with İ, ı, ſ or the kelvin sign"));
        }
        let mut range = format!(r"\x{{{:x}}}-\x{{{:x}}}", u32::from(first), u32::from(last));
        if self.has('i') {
            let letters = (first..=last.min('z')).filter(char::is_ascii_alphabetic);
            range.extend(letters.map(|letter| char::from(letter as u8 ^ 0x20)));
        }
        Ok(range)
    }

    /// Appends a whole class. Only `(?iu)` leaves the letter case to the engine.
    pub fn write_class(&mut self, class: &str) {
        self.out.folds_unicode |= self.folds_unicode();
        self.write(&if self.folds_unicode() { format!("(?i:{class})") } else { class.into() });
    }

    pub fn folds_unicode(&self) -> bool {
        self.has('i') && self.has('u')
    }
}
