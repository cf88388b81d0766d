//! Java's regular expressions, run by the `regex` crate.
//!
//! The two syntaxes look alike, but some things that both accept mean different things. In Java, `\d` and
//! `(?i)` cover only ASCII, `.` stops at five kinds of line end, `$` also matches before a last line end, and
//! `a*+` never gives anything back. Each construct is rewritten to what Java means by it. Where that cannot
//! be done, for a pattern or for one text, the answer is `NOT_IMPLEMENTED` and never another match.

use std::str::Chars;

use catalyst_types::{Error, Result};
use regex::Regex;

const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
/// What `$` becomes. A literal `$` is always written as a number, so this stands for nothing else.
const END_OF_TEXT: &str = "(?:$)";

/// A compiled pattern.
pub(super) struct JavaRegex {
    regex: Regex,
    /// For a pattern with a `$`: the form for a single line that ends with a line end.
    for_ended_line: Option<Regex>,
    /// Finds the characters that the two engines would treat differently under this pattern.
    disputed: Option<Regex>,
}

impl JavaRegex {
    pub fn new(pattern: &str) -> Result<JavaRegex> {
        let mut translator = Translator {
            pattern,
            rest: pattern.chars(),
            out: String::new(),
            groups: Vec::new(),
            dot_matches_all: false,
            ignores_case: false,
            disputed: Vec::new(),
        };
        translator.translate()?;
        let Translator { out, disputed, .. } = &translator;
        let for_ended_line = out.contains(END_OF_TEXT).then(|| out.replace(END_OF_TEXT, "(?mR:$)"));
        Ok(JavaRegex {
            regex: translator.compile(out)?,
            for_ended_line: for_ended_line.map(|regex| translator.compile(&regex)).transpose()?,
            disputed: (!disputed.is_empty()).then(|| translator.compile(&disputed.join("|"))).transpose()?,
        })
    }

    /// The regex that matches in `text` just where Java's would.
    pub fn for_text(&self, text: &str) -> Result<&Regex> {
        if let Some(found) = self.disputed.as_ref().and_then(|disputed| disputed.find(text)) {
            return Err(Error::not_implemented(format!(
                r"\b or (?i) on a text that holds {:?}",
                found.as_str()
            )));
        }
        let Some(for_ended_line) = self.for_ended_line.as_ref().filter(|_| text.ends_with(LINE_ENDS)) else {
            return Ok(&self.regex);
        };
        match text.strip_suffix("\r\n").or(text.strip_suffix(['\n', '\r'])) {
            Some(line) if !line.contains(['\n', '\r']) => Ok(for_ended_line),
            _ => Err(Error::not_implemented("$ on a text of several lines that ends with a line end")),
        }
    }
}

struct Translator<'a> {
    pattern: &'a str,
    rest: Chars<'a>,
    out: String,
    /// Where each open group starts in `out`, and whether `.` matched everything before it.
    groups: Vec<(usize, bool)>,
    dot_matches_all: bool,
    ignores_case: bool,
    disputed: Vec<&'static str>,
}

impl<'a> Translator<'a> {
    fn translate(&mut self) -> Result<()> {
        while let Some(next) = self.rest.next() {
            match next {
                '\\' => self.escape(false)?,
                '[' => self.class()?,
                '(' => self.open_group()?,
                ')' => self.close_group()?,
                '*' | '+' | '?' | '{' => self.quantifier(next)?,
                '.' if self.dot_matches_all => self.out += "(?s:.)",
                '.' => self.out += &format!("[^{}]", String::from_iter(LINE_ENDS)),
                '$' => self.out += END_OF_TEXT,
                '^' | '|' => self.out.push(next),
                _ => self.literal(next)?,
            }
        }
        Ok(())
    }

    fn literal(&mut self, character: char) -> Result<()> {
        if self.ignores_case && !character.is_ascii() {
            return Err(self.refusal("(?i) with characters outside ASCII"));
        }
        self.out += &format!(r"\x{{{:x}}}", u32::from(character));
        Ok(())
    }

    fn quantifier(&mut self, first: char) -> Result<()> {
        self.out.push(first);
        if first == '{' {
            let bounds =
                self.until("}").filter(|bounds| bounds.bytes().all(|b| b == b',' || b.is_ascii_digit()));
            self.out += &format!("{}}}", bounds.ok_or_else(|| self.invalid())?);
        }
        if self.eat("?") {
            self.out.push('?');
        }
        match self.rest.as_str().starts_with(['*', '+', '?', '{']) {
            true => Err(self.refusal("a possessive or repeated quantifier")),
            false => Ok(()),
        }
    }

    fn open_group(&mut self) -> Result<()> {
        self.groups.push((self.out.len(), self.dot_matches_all));
        if ["?=", "?!", "?<=", "?<!", "?>"].iter().any(|opening| self.eat(opening)) {
            return Err(self.refusal("look-around or an atomic group"));
        }
        if self.eat("?<") {
            let name = self.until(">").ok_or_else(|| self.invalid())?;
            self.out += &format!("(?<{name}>");
        } else if self.eat("?") {
            self.flags()?;
        } else {
            self.out.push('(');
        }
        Ok(())
    }

    /// The rest of `(?flags)` or `(?flags:`.
    fn flags(&mut self) -> Result<()> {
        self.out += "(?";
        let mut turns_on = true;
        loop {
            let flag = self.rest.next().ok_or_else(|| self.invalid())?;
            self.out.push(flag);
            match flag {
                '-' => turns_on = false,
                's' => self.dot_matches_all = turns_on,
                'i' => {
                    // The long s and the kelvin sign are the only other characters that fold to ASCII.
                    self.disputed.push(r"[\x{17f}\x{212a}]");
                    self.ignores_case = true;
                }
                ':' => return Ok(()),
                ')' => return self.groups.pop().map(drop).ok_or_else(|| self.invalid()),
                'd' | 'm' | 'u' | 'x' | 'U' => return Err(self.refusal(&format!("the flag (?{flag})"))),
                _ => return Err(self.invalid()),
            }
        }
    }

    fn close_group(&mut self) -> Result<()> {
        let (start, dot_matched_all) = self.groups.pop().ok_or_else(|| self.invalid())?;
        self.dot_matches_all = dot_matched_all;
        self.out.push(')');
        // The engines stop such a loop at different points.
        if self.rest.as_str().starts_with(['*', '+', '{']) && self.compile(&self.out[start..])?.is_match("") {
            return Err(self.refusal("a repeated group that can match nothing"));
        }
        Ok(())
    }

    /// The rest of `[...]`, with any classes inside it.
    fn class(&mut self) -> Result<()> {
        let (mut depth, mut next) = (0, '[');
        loop {
            match next {
                '[' => {
                    depth += 1;
                    let opening = if self.eat("^") { "[^" } else { "[" };
                    self.out += opening;
                    if self.eat("]") {
                        self.literal(']')?;
                    }
                }
                ']' => {
                    depth -= 1;
                    self.out.push(']');
                }
                '\\' => self.escape(true)?,
                '-' if self.eat("-") => return Err(self.refusal("-- in a character class")),
                '-' => self.out.push('-'),
                '&' if self.eat("&") => self.out += "&&",
                _ => self.literal(next)?,
            }
            if depth == 0 {
                return Ok(());
            }
            next = self.rest.next().ok_or_else(|| self.invalid())?;
        }
    }

    fn escape(&mut self, in_class: bool) -> Result<()> {
        let letter = self.rest.next().ok_or_else(|| self.invalid())?;
        let not = if letter.is_ascii_uppercase() { "^" } else { "" };
        let meaning = match letter {
            'd' | 'D' => format!("[{not}0-9]"),
            'w' | 'W' => format!("[{not}0-9A-Za-z_]"),
            's' | 'S' => format!(r"[{not} \t-\r]"),
            'p' | 'P' => format!("[{not}{}]", self.property()?),
            't' | 'n' | 'r' | 'f' | 'a' => format!(r"\{letter}"),
            'A' | 'z' if !in_class => format!(r"\{letter}"),
            'Z' if !in_class => END_OF_TEXT.into(),
            'b' | 'B' if !in_class => {
                self.disputed.push(r"[\w--[\p{L}\p{Nd}_]]");
                format!(r"(?:\{letter})")
            }
            'Q' => {
                let quoted = self
                    .until(r"\E")
                    .unwrap_or_else(|| std::mem::replace(&mut self.rest, "".chars()).as_str());
                return quoted.chars().try_for_each(|character| self.literal(character));
            }
            'x' | 'u' => return self.code_point(letter).and_then(|character| self.literal(character)),
            '0'..='9' | 'c' | 'e' | 'h' | 'H' | 'k' | 'v' | 'V' | 'G' | 'N' | 'R' | 'X' => {
                return Err(self.refusal(&format!(r"\{letter}")));
            }
            _ if letter.is_ascii_alphabetic() => return Err(self.invalid()),
            _ => return self.literal(letter),
        };
        self.out += &meaning;
        Ok(())
    }

    /// The rest of `\xFF`, `\x{FF}` or `\u00FF`.
    fn code_point(&mut self, letter: char) -> Result<char> {
        let digits: String = match letter {
            'x' if self.eat("{") => self.until("}").unwrap_or_default().into(),
            _ => self.rest.by_ref().chain(['?']).take(if letter == 'x' { 2 } else { 4 }).collect(),
        };
        let code = u32::from_str_radix(&digits, 16).map_err(|_| self.invalid())?;
        char::from_u32(code).ok_or_else(|| self.refusal("a surrogate"))
    }

    /// The rest of `\p{Name}` or `\pL`.
    fn property(&mut self) -> Result<String> {
        const POSIX: [&str; 13] = [
            "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank",
            "Cntrl", "XDigit", "Space",
        ];
        let name = if self.eat("{") {
            self.until("}").map(String::from)
        } else {
            self.rest.next().map(String::from)
        };
        match name.ok_or_else(|| self.invalid())? {
            _ if self.ignores_case => Err(self.refusal(r"(?i) with \p")),
            name if POSIX.contains(&&*name) => Ok(format!("[:{}:]", name.to_lowercase())),
            category if category.len() <= 2 => Ok(format!(r"\p{{gc={category}}}")),
            name => Err(self.refusal(&format!(r"\p{{{name}}}"))),
        }
    }

    /// Skips `expected` if it is next.
    fn eat(&mut self, expected: &str) -> bool {
        self.rest.as_str().strip_prefix(expected).map(|rest| self.rest = rest.chars()).is_some()
    }

    /// The text before the next `end`. Both are skipped.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.as_str().split_once(end)?;
        self.rest = after.chars();
        Some(before)
    }

    fn compile(&self, regex: &str) -> Result<Regex> {
        Regex::new(regex).map_err(|error| match error {
            regex::Error::CompiledTooBig(_) => self.refusal("this much repetition"),
            _ => self.invalid(),
        })
    }

    fn invalid(&self) -> Error {
        Error::new(
            "INVALID_PARAMETER_VALUE.PATTERN",
            format!("'{}' is not a regular expression.", self.pattern),
        )
    }

    fn refusal(&self, feature: &str) -> Error {
        Error::not_implemented(format!("{feature} in the regular expression '{}'", self.pattern))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_match<'a>(pattern: &str, text: &'a str) -> Result<Option<&'a str>, &'static str> {
        let found = JavaRegex::new(pattern).and_then(|regex| Ok(regex.for_text(text)?.find(text)));
        found.map(|found| found.map(|found| found.as_str())).map_err(|error| error.condition())
    }

    #[test]
    fn constructs_mean_what_they_do_in_java() {
        for (pattern, text, expected) in [
            (r"\d+", "٣42", "42"),
            (r"\w+", "été", "t"),
            (r".+", "a\rb", "a"),
            (r"(?s:.).", "\r\ra", "\ra"),
            (r"\w$", "ab\r\n", "b"),
            (r"[[:a]]+", "b:a", ":a"),
            (r"[\w-.]+", " a-b.c ", "a-b.c"),
            (r"[a-z&&[^b]]+", "bcd", "cd"),
            (r"\<\Q*$\E\>", "<*$>", "<*$>"),
            (r"(?i)TEA", "a tea", "tea"),
            (r"\p{Upper}\p{Ll}\u0021", "Éé!Aé!", "Aé!"),
        ] {
            assert_eq!(first_match(pattern, text), Ok(Some(expected)), "{pattern}");
        }
    }

    #[test]
    fn the_rest_is_refused() {
        for (pattern, text) in [
            ("a*+a", "aa"),
            ("(?=a)", "a"),
            (r"(a)\1", "aa"),
            ("(?i)é", "É"),
            ("(a*)*", "a"),
            ("a$", "a\na\n"),
        ] {
            assert_eq!(first_match(pattern, text), Err("NOT_IMPLEMENTED"), "{pattern}");
        }
        for pattern in ["(", "[a", "a{x}", r"\y", "*", r"\x4"] {
            assert_eq!(first_match(pattern, ""), Err("INVALID_PARAMETER_VALUE.PATTERN"), "{pattern}");
        }
    }
}
