//! The option `locale`, which says how decimals are punctuated. Names of months and days are only in English.

use catalyst_types::{Error, Result};

use crate::Options;

/// The locales that write `1.234,5`, and those that write `1 234,5`.
const POINTS: &str =
    "da da-DK de de-DE el el-GR es es-ES id id-ID it it-IT nl nl-BE nl-NL pt pt-BR ro ro-RO tr tr-TR";
const SPACES: &str =
    "cs cs-CZ fi fi-FI fr fr-FR hu hu-HU nb nb-NO pl pl-PL pt-PT ru ru-RU sk sk-SK sv sv-SE uk uk-UA";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Locale {
    pub point: char,
    /// What can come between thousands.
    pub groups: &'static [char],
}

impl Locale {
    pub const ENGLISH: Locale = Locale { point: '.', groups: &[','] };

    /// `takes_others` is whether the format can use a locale that is not English.
    pub fn new(options: &Options, takes_others: bool) -> Result<Locale> {
        let tag = options.get("locale").unwrap_or("en-US");
        let is_in = |tags: &str| tags.split(' ').any(|known| known.eq_ignore_ascii_case(tag));
        let has_words = ["dateFormat", "timestampFormat", "timestampNTZFormat"]
            .iter()
            .filter_map(|key| options.get(key))
            .any(|pattern| {
                ["MMM", "LLL", "QQQ", "qqq", "E", "G", "a", "B", "z"]
                    .iter()
                    .any(|word| pattern.contains(word))
            });
        match tag {
            _ if is_in("en en-US") => Ok(Locale::ENGLISH),
            _ if has_words => {
                Err(Error::not_implemented(format!("words in a datetime pattern with the locale {tag}")))
            }
            _ if is_in("en-AU en-CA en-GB en-IE en-NZ") => Ok(Locale::ENGLISH),
            _ if takes_others && is_in(POINTS) => Ok(Locale { point: ',', groups: &['.'] }),
            _ if takes_others && is_in(SPACES) => {
                Ok(Locale { point: ',', groups: &['\u{a0}', '\u{202f}', ' '] })
            }
            _ => Err(Error::not_implemented(format!("the option locale = '{tag}'"))),
        }
    }

    /// A number without its grouping, and with a point. `None` if a group is not three digits. Spark drops the marks
    /// wherever they are, and so reads `1,5` as 15.
    pub fn normalize(self, text: &str) -> Option<String> {
        let (whole, fraction) = text.split_once(self.point).unwrap_or((text, ""));
        let is_grouped = whole.split(self.groups).skip(1).all(|group| group.len() == 3);
        let has_stray_mark = fraction.contains(self.groups) || whole.replace(self.groups, "").contains('.');
        (is_grouped && !has_stray_mark).then(|| text.replace(self.groups, "").replace(self.point, "."))
    }
}
