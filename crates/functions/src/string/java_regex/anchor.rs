//! The ends of lines and words. Each has a fast form for everyday text, and an exact one that looks around.

use std::sync::LazyLock;

use regex::Regex;

use super::translate::Translator;

const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

impl Translator<'_> {
    pub fn line_ends(&self) -> String {
        String::from_iter(&LINE_ENDS[..if self.has('d') { 1 } else { LINE_ENDS.len() }])
    }

    /// No line starts or ends between the two characters of `\r\n`.
    fn not_inside_a_line_end(&self) -> &'static str {
        if self.has('d') { "" } else { r"(?!(?<=\r)\n)" }
    }

    /// `^`. With `(?m)`, no line starts at the end of the text.
    pub fn line_start(&mut self) -> bool {
        if !self.has('m') {
            self.write(r"\A");
            return true;
        }
        let exact = format!(r"(?:(?!\z)(?:\A|(?<=[{}]){}))", self.line_ends(), self.not_inside_a_line_end());
        self.write_disputed("(?m:^)", &exact, |text| {
            text.is_empty() || text.ends_with('\n') || text.contains(&LINE_ENDS[1..])
        })
    }

    /// `$`, or `\Z`.
    pub fn line_end(&mut self, of_any_line: bool) -> bool {
        let (ends, not_inside) = (self.line_ends(), self.not_inside_a_line_end());
        if of_any_line {
            let exact = format!(r"(?:\z|(?=[{ends}]){not_inside})");
            return self.write_disputed("(?m:$)", &exact, |text| text.contains(&LINE_ENDS[1..]));
        }
        let pair = if self.has('d') { "" } else { r"\r\n|" };
        let exact = format!(r"(?:\z|(?=(?:{pair}[{ends}])\z){not_inside})");
        self.write_disputed(r"\z", &exact, |text| text.ends_with(LINE_ENDS))
    }

    /// `\b`, or `\B`. To Java, a word is letters and digits with their accents, and underscores. To Rust it is
    /// somewhat more.
    pub fn word_boundary(&mut self, is_wanted: bool) -> bool {
        static ONLY_IN_RUSTS_WORDS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[\w--[\p{L}\p{Nd}_]]").expect("the pattern is valid"));
        let fast = if is_wanted { r"(?:\b)" } else { r"(?:\B)" };
        if self.has('U') {
            self.write(fast);
            return true;
        }
        let after_letter = r"(?<=[\p{L}\p{Nd}]\p{Mn}*)";
        let left = format!("(?:(?<=_)|{after_letter})");
        let right = format!(r"(?:(?=[\p{{L}}\p{{Nd}}_])|(?=\p{{Mn}}){after_letter})");
        let test = if is_wanted { '=' } else { '!' };
        let exact = format!("(?{test}{left}(?!{right})|(?!{left}){right})");
        self.write_disputed(fast, &exact, |text| !text.is_ascii() && ONLY_IN_RUSTS_WORDS.is_match(text))
    }
}
