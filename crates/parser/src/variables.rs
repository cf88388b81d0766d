//! Replaces each `${name}` in a statement, before it is parsed.

use catalyst_tree::with_stack;
use catalyst_types::limits::check_length;
use catalyst_types::settings::VARIABLE_SUBSTITUTE;
use catalyst_types::{Result, SqlConf};

/// Replaces `${name}`, `${hivevar:name}`, `${hiveconf:name}`, `${spark:name}` and `${sparkconf:name}` with that key
/// of `conf`, or with nothing if it is not set, and `${env:NAME}` with a variable of the environment.
///
/// A value can refer to other variables. Any other reference, and one that leads back to itself, stays as written.
pub fn substitute_variables(sql: &str, conf: &SqlConf) -> Result<String> {
    if conf.get(&VARIABLE_SUBSTITUTE) { expand(sql, conf, &mut Vec::new()) } else { Ok(sql.into()) }
}

fn expand(mut text: &str, conf: &SqlConf, in_progress: &mut Vec<String>) -> Result<String> {
    let mut expanded = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once("${") {
        let (reference, rest) =
            after.split_at(after.find(|c: char| c == '}' || c.is_whitespace()).unwrap_or(after.len()));
        let is_usable = rest.starts_with('}')
            && !reference.is_empty()
            && !in_progress.iter().any(|open| open == reference);
        expanded += before;
        if let Some(value) = is_usable.then(|| value(reference, conf)).flatten() {
            in_progress.push(reference.into());
            expanded += &with_stack(|| expand(&value, conf, in_progress))?;
            check_length(expanded.len())
                .map_err(|error| error.context(format!("Cannot replace ${{{reference}}}")))?;
            in_progress.pop();
            text = &rest[1..];
        } else {
            expanded.extend(["${", reference]);
            text = rest;
        }
    }
    Ok(expanded + text)
}

fn value(reference: &str, conf: &SqlConf) -> Option<String> {
    match reference.split_once(':').unwrap_or(("spark", reference)) {
        ("spark" | "sparkconf" | "hivevar" | "hiveconf", key) => Some(conf.text(key).unwrap_or_default()),
        ("env", name) => std::env::var(name).ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_replaced_unless_they_cannot_be() {
        let mut conf = SqlConf::default();
        for (key, value) in [("day", "7"), ("path", "out/${hivevar:day}"), ("loop", "a${loop}")] {
            conf.set(key, value).unwrap();
        }
        assert_eq!(substitute_variables("${path} [${unset}] ${loop}", &conf).unwrap(), "out/7 [] a${loop}");
        assert_eq!(substitute_variables("${env:CARGO_PKG_NAME}", &conf).unwrap(), "catalyst-parser");
        assert_eq!(substitute_variables("${other:day} ${a b} ${", &conf).unwrap(), "${other:day} ${a b} ${");
        conf.set(VARIABLE_SUBSTITUTE.key, "false").unwrap();
        assert_eq!(substitute_variables("${day}", &conf).unwrap(), "${day}");
    }
}
