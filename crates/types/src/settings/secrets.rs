//! Keeps keys and passwords out of what is shown.

use std::ops::Range;

/// What is shown in place of a secret, as in Spark.
pub const REDACTED: &str = "*********(redacted)";

const SECRET_WORDS: [&str; 7] =
    ["secret", "password", "token", "access.key", "access_key", "accesskey", "encryption.key"];

/// Whether the name of a setting, an option or a property says that its value is a secret.
pub fn is_secret(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| key.contains(word))
}

/// The value of a setting, an option or a property, as it may be shown.
pub fn shown_value(key: &str, value: &str) -> String {
    if is_secret(key) { REDACTED.into() } else { without_secrets(value) }
}

/// SQL or a path as it may be shown, with a star for each byte of a secret, so that positions in it stay right.
///
/// The secrets are the login in a file system's URI, and the value after a secret key that is `SET`, is one of `fs.*`,
/// or is in a list of options or properties.
pub fn without_secrets(text: &str) -> String {
    let mut shown = text.to_string();
    for secret in logins(text).chain(secret_values(text)) {
        shown.replace_range(secret.clone(), &"*".repeat(secret.len()));
    }
    shown
}

/// The `key:secret` of each `s3a://key:secret@bucket`.
fn logins(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = ["s3://", "s3a://", "s3n://"].into_iter().flat_map(|scheme| text.match_indices(scheme));
    starts.filter_map(|(at, scheme)| {
        let start = at + scheme.len();
        let end =
            start + text[start..].find(|c: char| !c.is_ascii_alphanumeric() && !"+/=%_-:".contains(c))?;
        let has_password = text[start..end].split('/').next()?.contains(':');
        (has_password && text[end..].starts_with('@')).then_some(start..end)
    })
}

fn secret_values(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_key = |c: char| c.is_ascii_alphanumeric() || "._-:".contains(c);
    let (mut follows_set, mut is_in_list) = (false, false);
    text.split(move |c| !is_in_key(c)).filter(|word| !word.is_empty()).filter_map(move |word| {
        let upper = word.to_ascii_uppercase();
        let is_set = std::mem::replace(&mut follows_set, upper == "SET");
        is_in_list = upper == "OPTIONS" || upper.ends_with("PROPERTIES") || (is_in_list && upper != "SELECT");
        let is_setting = is_set || word.starts_with("fs.") || word.contains(".fs.");
        if !(is_setting || is_in_list) || !is_secret(word) {
            return None;
        }
        let after_key = &text[word.as_ptr().addr() - text.as_ptr().addr() + word.len()..];
        let after_key = after_key.strip_prefix(['\'', '"', '`']).unwrap_or(after_key).trim_start();
        let assigned = after_key.strip_prefix('=').map(str::trim_start);
        let (value, end) = match assigned.unwrap_or(after_key) {
            value if let Some(quoted) = value.strip_prefix('\'') => (quoted, '\''),
            value if let Some(quoted) = value.strip_prefix('"') => (quoted, '"'),
            _ => (assigned.filter(|_| is_setting)?, ';'),
        };
        let mut is_escaped = false;
        let is_end = |c| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && c == '\\';
            c == '\n' || (c == end && !was_escaped)
        };
        let start = text.len() - value.len();
        Some(start..start + value.find(is_end).unwrap_or(value.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_secrets_are_hidden() {
        for (text, shown) in [
            (
                "set spark.hadoop.fs.s3a.secret.key = é/b+c; SELECT 1",
                "set spark.hadoop.fs.s3a.secret.key = ******; SELECT 1",
            ),
            ("SET `my.password`=abc", "SET `my.password`=***"),
            ("OPTIONS ('fs.s3a.access.key' 'abc', sep ';')", "OPTIONS ('fs.s3a.access.key' '***', sep ';')"),
            (
                r"TBLPROPERTIES (token = 'a\'b') AS SELECT token = 'c'",
                "TBLPROPERTIES (token = '****') AS SELECT token = 'c'",
            ),
            ("csv.`s3a://key:se/cret@lake/a`", "csv.`s3a://***********@lake/a`"),
        ] {
            assert_eq!(without_secrets(text), shown);
        }
        for text in
            ["SELECT * FROM t WHERE token = 'a'", "SET fs.s3a.secret.key; SELECT 1", "s3://lake/at:noon@home"]
        {
            assert_eq!(without_secrets(text), text);
        }
    }
}
