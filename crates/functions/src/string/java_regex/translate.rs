//! Rewrites a Java pattern in Rust's syntax, by recursive descent.
//!
//! Flags are applied here rather than passed on, because the engines read them differently. So `(?i)a` becomes
//! `[aA]`, and each literal character is written as its number.

use catalyst_types::{Error, Result};
use hashbrown::HashSet;

/// Groups and classes may be nested this deep.
const DEEPEST: usize = 50;
/// The characters whose other case is ASCII in Java or in Rust, but not in the same way.
pub(super) const ODDLY_FOLDED: [char; 4] = ['İ', 'ı', 'ſ', '\u{212a}'];
pub(super) const EMPTY_LOOP: &str = "a repeated group that can match nothing";

/// A pattern in up to three forms, from the fastest to the most general.
pub(super) struct Translation {
    /// The text to look for, if the pattern is no more than that.
    pub plain_text: Option<String>,
    /// The form for an automaton, if there is one. It is wrong for a text that one of `disputes` is true of.
    pub fast: Option<String>,
    pub disputes: Vec<fn(&str) -> bool>,
    /// The form for the backtracking engine.
    pub exact: String,
    /// The name of each group from the first, if it has one.
    pub group_names: Vec<Option<String>>,
    pub folds_unicode: bool,
    /// The engines leave such a loop at different points. They agree on whether a text matches, but not where.
    pub loops_over_nothing: bool,
}

impl Translation {
    pub fn of(pattern: &str) -> Result<Translation> {
        let out = Translation {
            plain_text: Some(String::new()),
            fast: Some(String::new()),
            disputes: Vec::new(),
            exact: String::new(),
            group_names: Vec::new(),
            folds_unicode: false,
            loops_over_nothing: false,
        };
        let mut translator = Translator {
            pattern,
            rest: pattern,
            flags: String::new(),
            quoted: "",
            depth: 0,
            solid_groups: HashSet::new(),
            out,
        };
        translator.alternatives()?;
        match &translator.out {
            _ if !translator.rest.is_empty() => Err(translator.invalid("a `)` closes nothing")),
            Translation { fast: None, loops_over_nothing: true, .. } => Err(translator.refusal(EMPTY_LOOP)),
            _ => Ok(translator.out),
        }
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        Some(self.group_names.iter().position(|known| known.as_deref() == Some(name))? + 1)
    }
}

pub(super) fn refusal(feature: &str, pattern: &str) -> Error {
    Error::not_implemented(format!("{feature} in the regular expression '{pattern}'"))
}

/// Each method that reads part of a pattern returns whether that part can match the empty string.
pub(super) struct Translator<'a> {
    pattern: &'a str,
    pub rest: &'a str,
    /// What is left of the text between `\Q` and `\E`, which comes before `rest`.
    pub quoted: &'a str,
    /// The letters of the flags that are on.
    flags: String,
    depth: usize,
    /// The numbers of the groups that are closed and cannot match the empty string.
    pub solid_groups: HashSet<usize>,
    pub out: Translation,
}

impl<'a> Translator<'a> {
    fn alternatives(&mut self) -> Result<bool> {
        let (mut any_is_empty, mut this_is_empty) = (false, true);
        loop {
            let (quoted, start) = (self.next_quoted(), self.out.exact.len());
            let is_empty = match quoted {
                Some(character) => self.literal(character).map(|()| false)?,
                None if self.eat("|") => {
                    self.write("|");
                    any_is_empty |= std::mem::replace(&mut this_is_empty, true);
                    continue;
                }
                None if self.rest.is_empty() || self.rest.starts_with(')') => {
                    return Ok(any_is_empty || this_is_empty);
                }
                None => self.atom()?,
            };
            this_is_empty &= self.quantifier(start, is_empty)?;
        }
    }

    fn atom(&mut self) -> Result<bool> {
        match self.next()? {
            '(' => return self.nested(Self::group),
            '\\' => return self.escape(),
            '^' => return Ok(self.line_start()),
            '$' => return Ok(self.line_end(self.has('m'))),
            '[' => self.nested(Self::class).map(|class| self.write_class(&class))?,
            '.' if self.has('s') => self.write("(?s:.)"),
            '.' => self.write(&format!("[^{}]", self.line_ends())),
            '{' if self.rest.starts_with(|next: char| next.is_ascii_digit()) => {
                return Err(self.refusal("a count with nothing of its own to repeat"));
            }
            '*' | '+' | '?' | '{' => return Err(self.invalid("there is nothing to repeat")),
            character => self.literal(character)?,
        }
        Ok(false)
    }

    /// Any `*`, `+`, `?` or `{n,m}` after the atom that begins at `start` in the exact form.
    fn quantifier(&mut self, start: usize, atom_is_empty: bool) -> Result<bool> {
        self.skip_ignored();
        let (least, most) = match () {
            // `(?i)` is no atom.
            _ if !self.quoted.is_empty() || start == self.out.exact.len() => return Ok(atom_is_empty),
            _ if self.eat("*") => (0, None),
            _ if self.eat("+") => (1, None),
            _ if self.eat("?") => (0, Some(1)),
            _ if self.eat("{") => self.counts().ok_or_else(|| self.invalid("a count is malformed"))?,
            _ => return Ok(atom_is_empty),
        };
        self.out.loops_over_nothing |= atom_is_empty && most.is_none_or(|most| most > 1);
        self.write(&format!("{{{least},{}}}", most.map(|most| most.to_string()).unwrap_or_default()));
        if self.eat("?") {
            self.write("?");
        } else if self.eat("+") {
            self.out.exact.insert_str(start, "(?>");
            self.write_backtracking(")");
        }
        Ok(atom_is_empty || least == 0)
    }

    fn counts(&mut self) -> Option<(u32, Option<u32>)> {
        let counts = self.until("}").filter(|counts| !counts.contains('+'))?;
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let least = least.parse().ok()?;
        Some((
            least,
            if most.is_empty() { None } else { Some(most.parse().ok().filter(|most| *most >= least)?) },
        ))
    }

    /// What follows a `(`.
    fn group(&mut self) -> Result<bool> {
        let outer_flags = self.flags.clone();
        let earlier_groups = self.out.group_names.len();
        let special = ["?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|opening| self.eat(opening));
        if let Some(opening) = special {
            self.write_backtracking(&format!("({opening}"));
        } else if self.eat("?<") {
            let name = self.group_name().filter(|name| self.out.group_named(name).is_none());
            let name = name.ok_or_else(|| self.invalid("a group's name is malformed or taken"))?;
            self.out.group_names.push(Some(name.into()));
            self.write("(");
        } else if self.eat("?") {
            if self.set_flags()? == ')' {
                return Ok(true);
            }
            self.write("(?:");
        } else {
            self.out.group_names.push(None);
            self.write("(");
        }
        let number = Some(self.out.group_names.len()).filter(|number| *number > earlier_groups);
        let is_empty = self.alternatives()?;
        self.solid_groups.extend(number.filter(|_| !is_empty));
        self.next()?;
        self.write(")");
        self.flags = outer_flags;
        Ok(is_empty || special.is_some_and(|opening| opening != "?>"))
    }

    /// The rest of `<name>`.
    pub fn group_name(&mut self) -> Option<&'a str> {
        self.until(">").filter(|name| {
            name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    }

    /// The rest of `(?flags)` or `(?flags:`. It gives the last character.
    fn set_flags(&mut self) -> Result<char> {
        let mut turns_on = true;
        loop {
            match self.next()? {
                '-' if turns_on => turns_on = false,
                end @ (':' | ')') => return Ok(end),
                'c' => return Err(self.refusal("the flag (?c)")),
                flag @ ('d' | 'i' | 'm' | 's' | 'u' | 'x' | 'U') => {
                    let flags = [flag, if flag == 'U' { 'u' } else { flag }];
                    self.flags.retain(|on| !flags.contains(&on));
                    self.flags.extend(flags.into_iter().filter(|_| turns_on));
                }
                other => return Err(self.invalid(&format!("`{other}` is no flag"))),
            }
        }
    }

    pub fn literal(&mut self, character: char) -> Result<()> {
        let plain_text = self.out.plain_text.take().filter(|_| !self.has('i'));
        let range = self.range(character, character)?;
        self.write_class(&format!("[{range}]"));
        self.out.plain_text = plain_text.map(|mut text| {
            text.push(character);
            text
        });
        Ok(())
    }

    pub fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    /// Appends to both regular expressions.
    pub fn write(&mut self, text: &str) {
        self.out.plain_text = None;
        self.out.exact += text;
        self.out.fast.iter_mut().for_each(|fast| *fast += text);
    }

    pub fn write_backtracking(&mut self, text: &str) {
        self.out.fast = None;
        self.write(text);
    }

    /// Appends an assertion whose `fast` form is right unless `is_disputed` is true of the text.
    pub fn write_disputed(&mut self, fast: &str, exact: &str, is_disputed: fn(&str) -> bool) -> bool {
        self.out.plain_text = None;
        self.out.exact += exact;
        self.out.fast.iter_mut().for_each(|written| *written += fast);
        self.out.disputes.push(is_disputed);
        true
    }

    pub fn nested<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = if self.depth > DEEPEST { Err(self.refusal("nesting this deep")) } else { read(self) };
        self.depth -= 1;
        result
    }

    /// Passes over the white space and comments that `(?x)` allows, and into any `\Q...\E`.
    pub fn skip_ignored(&mut self) {
        while self.quoted.is_empty() {
            if self.eat(r"\Q") {
                self.quoted = self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            } else if self.has('x') && self.eat("#") {
                let ends = self.line_ends();
                self.rest = self.rest.trim_start_matches(|next| !ends.contains(next));
            } else if self.has('x') && self.rest.starts_with([' ', '\t', '\n', '\x0b', '\x0c', '\r']) {
                self.rest = &self.rest[1..];
            } else {
                return;
            }
        }
    }

    /// The next character that counts, if it is quoted.
    pub fn next_quoted(&mut self) -> Option<char> {
        self.skip_ignored();
        take_first(&mut self.quoted)
    }

    pub fn next(&mut self) -> Result<char> {
        take_first(&mut self.rest).ok_or_else(|| self.invalid("it ends too soon"))
    }

    /// Skips `expected` if it is next.
    pub fn eat(&mut self, expected: &str) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    /// The text before the next `end`. Both are skipped.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let before;
        (before, self.rest) = self.rest.split_once(end)?;
        Some(before)
    }

    pub fn invalid(&self, why: &str) -> Error {
        Error::new(
            "INVALID_PARAMETER_VALUE.PATTERN",
            format!("'{}' is not a regular expression: {why}.", self.pattern),
        )
    }

    pub fn refusal(&self, feature: &str) -> Error {
        refusal(feature, self.pattern)
    }
}

fn take_first(text: &mut &str) -> Option<char> {
    let first = text.chars().next()?;
    *text = &text[first.len_utf8()..];
    Some(first)
}
