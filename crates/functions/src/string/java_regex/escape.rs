//! What follows a backslash.

use catalyst_types::Result;

use super::translate::Translator;

const VERTICAL_SPACE: &str = r"\n-\r\x{85}\x{2028}\x{2029}";
const HORIZONTAL_SPACE: &str = r"\t\x{20}\x{a0}\x{1680}\x{180e}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000}";

/// The classes that cover only ASCII.
const POSIX: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl",
    "XDigit", "Space",
];

/// The properties that Rust has under another name, or under the same one but with no `Is` before it.
const PROPERTIES: [(&str, &str); 16] = [
    ("IsAlphabetic", r"\p{Alphabetic}"),
    ("IsIdeographic", r"\p{Ideographic}"),
    ("IsLetter", r"\p{L}"),
    ("IsLowercase", r"\p{Lowercase}"),
    ("IsUppercase", r"\p{Uppercase}"),
    ("IsTitlecase", r"\p{Lt}"),
    ("IsPunctuation", r"\p{P}"),
    ("IsControl", r"\p{Cc}"),
    ("IsWhite_Space", r"\p{White_Space}"),
    ("IsWhiteSpace", r"\p{White_Space}"),
    ("IsDigit", r"\p{Nd}"),
    ("javaLowerCase", r"\p{Lowercase}"),
    ("javaUpperCase", r"\p{Uppercase}"),
    ("javaLetter", r"\p{L}"),
    ("javaDigit", r"\p{Nd}"),
    ("javaLetterOrDigit", r"\p{L}\p{Nd}"),
];

/// An escape that may stand inside a class as well as outside.
pub(super) enum Escaped {
    Character(char),
    Class(String),
}

impl Translator<'_> {
    /// An escape outside any class.
    pub fn escape(&mut self) -> Result<bool> {
        match self.next()? {
            'b' if self.rest.starts_with("{g}") => return Err(self.refusal(r"\b{g}")),
            letter @ ('b' | 'B') => return Ok(self.word_boundary(letter == 'b')),
            'Z' => return Ok(self.line_end(false)),
            letter @ ('A' | 'z') => self.write(&format!(r"\{letter}")),
            letter @ ('1'..='9' | 'k') => return self.back_reference(letter),
            letter @ ('G' | 'X') => return Err(self.refusal(&format!(r"\{letter}"))),
            letter => {
                match letter {
                    'R' => self.write(&format!(r"(?:\r\n|[{VERTICAL_SPACE}])")),
                    _ => match self.escaped(letter)? {
                        Escaped::Character(character) => self.literal(character)?,
                        Escaped::Class(class) => self.write(&class),
                    },
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The rest of `\1` or `\k<name>`. A further digit belongs to the number only if that group has been opened.
    fn back_reference(&mut self, first: char) -> Result<bool> {
        let mut group = first.to_digit(10).unwrap_or(0) as usize;
        if first == 'k' {
            let name = self.eat("<").then(|| self.group_name()).flatten();
            group = name
                .and_then(|name| self.out.group_named(name))
                .ok_or_else(|| self.invalid("`\\k` names no group"))?;
        }
        while first != 'k'
            && let Some(digit) = self.rest.chars().next().and_then(|next| next.to_digit(10))
            && group * 10 + digit as usize <= self.out.group_names.len()
        {
            group = group * 10 + digit as usize;
            self.next()?;
        }
        if self.folds_unicode() {
            return Err(self.refusal("(?iu) with a reference to a group"));
        }
        self.write_backtracking(&format!(r"(?{}:\{group})", if self.has('i') { "i" } else { "" }));
        Ok(!self.solid_groups.contains(&group))
    }

    pub fn escaped(&mut self, letter: char) -> Result<Escaped> {
        let inside = match letter.to_ascii_lowercase() {
            small @ ('d' | 'w' | 's') if self.has('U') => format!(r"\{small}"),
            'd' => "0-9".into(),
            'w' => "0-9A-Za-z_".into(),
            's' => r"\x{20}\t-\r".into(),
            'h' => HORIZONTAL_SPACE.into(),
            'v' => VERTICAL_SPACE.into(),
            'p' => self.property()?,
            _ => return self.escaped_character(letter).map(Escaped::Character),
        };
        Ok(Escaped::Class(format!("[{}{inside}]", if letter.is_ascii_uppercase() { "^" } else { "" })))
    }

    fn escaped_character(&mut self, letter: char) -> Result<char> {
        let code = match letter {
            'a' => 0x07,
            'e' => 0x1b,
            'f' => 0x0c,
            'n' => 0x0a,
            'r' => 0x0d,
            't' => 0x09,
            'c' => u32::from(self.next()?) ^ 0x40,
            '0' => self.number(8, 1, if self.rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 })?,
            'x' if self.eat("{") => match self.number(16, 1, 8)? {
                code @ ..=0x10ffff if self.eat("}") => code,
                _ => return Err(self.invalid("`\\x{` holds no code point")),
            },
            'x' => self.number(16, 2, 2)?,
            'u' => match self.number(16, 4, 4)? {
                high @ 0xd800..0xdc00 if self.eat(r"\u") => {
                    let pair = [high as u16, self.number(16, 4, 4)? as u16];
                    char::decode_utf16(pair).next().and_then(|joined| joined.ok()).map_or(high, u32::from)
                }
                code => code,
            },
            'N' => return Err(self.refusal(r"\N")),
            _ if letter.is_ascii_alphanumeric() => {
                return Err(self.invalid(&format!("`\\{letter}` means nothing there")));
            }
            _ => letter.into(),
        };
        char::from_u32(code).ok_or_else(|| self.refusal("half of a surrogate pair"))
    }

    /// A number of `fewest` to `most` digits.
    fn number(&mut self, radix: u32, fewest: usize, most: usize) -> Result<u32> {
        let digits;
        (digits, self.rest) =
            self.rest.split_at(self.rest.chars().take(most).take_while(|next| next.is_digit(radix)).count());
        let number = u32::from_str_radix(digits, radix).ok().filter(|_| digits.len() >= fewest);
        number.ok_or_else(|| self.invalid("a character's number has too few digits"))
    }

    /// The rest of `\p{Name}` or `\pL`, as the inside of a class.
    fn property(&mut self) -> Result<String> {
        let name = match self.next()? {
            '{' => self.until("}").ok_or_else(|| self.invalid("`\\p{` is never closed"))?.to_owned(),
            letter => letter.into(),
        };
        let refusal = || self.refusal(&format!(r"\p{{{name}}}"));
        let (key, value) = name.split_once('=').unwrap_or(("", &name));
        let bare = value.strip_prefix("Is").unwrap_or(value);
        let is_cased = ["Lower", "Upper", "Title", "Ll", "Lu", "Lt"].iter().any(|case| {
            bare.trim_start_matches("java").trim_end_matches("case").trim_end_matches("Case") == *case
        });
        if !bare.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') || (is_cased && self.has('i'))
        {
            return Err(refusal());
        }
        let is_category = bare.len() <= 2
            && bare.starts_with(char::is_uppercase)
            && !bare[1..].contains(char::is_uppercase);
        match (key, PROPERTIES.iter().find(|(known, _)| *known == name)) {
            (_, Some((_, class))) => Ok((*class).into()),
            ("", _) if POSIX.contains(&value) && !self.has('U') => {
                Ok(format!("[:{}:]", value.to_lowercase()))
            }
            ("" | "gc" | "general_category", _) if is_category => Ok(format!(r"\p{{gc={bare}}}")),
            ("sc" | "script", _) => Ok(format!(r"\p{{sc={value}}}")),
            ("", _) if bare != value => Ok(format!(r"\p{{sc={bare}}}")),
            _ => Err(refusal()),
        }
    }
}
