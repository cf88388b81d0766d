//! Cutting prose into sentences and words.
//!
//! Java's rules are older than Unicode's, and differ from them on everyday text: `well-known` is one word. So
//! they are stated here as two regular expressions.

use std::sync::LazyLock;

use catalyst_expressions::{Function, Nulls, lit};
use catalyst_types::limits::{MOST_ELEMENTS, check_elements};
use catalyst_types::{DataType, Error, Result, Value};
use regex::Regex;

use crate::describe::*;
use crate::method::{method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SENTENCES];

static SENTENCES: Function = standing_for!(
    "sentences",
    method(
        "ExpressionImplUtils.getSentences",
        &[STRING, STRING, STRING],
        |_| Ok(DataType::array(DataType::array(DataType::String, false), false)),
        |call| call.row_kernel(sentences)
    )
    .with_nulls(Nulls::Handle(|_, _| true))
)
.optional_after(1, &[|| lit(""), || lit("")])
.doc(
    "The words of each sentence. A language and a country may follow.",
    "sentences('Tea is up. Milk, anyone?')",
    r#"[["Tea","is","up"],["Milk","anyone"]]"#,
);

/// The end of a sentence. A full stop needs the right start of a next one, which a group looks at.
static END: LazyLock<Regex> = LazyLock::new(|| {
    let (space, closer) = (r"[\t\n\f\r\u{2028}\p{Zs}]", r#"[\p{Pe}\p{Pf}"']"#);
    let (mark, stop) = (r"[!?。！？]", r"[.．]");
    let (not_small, opener) = (r"[\p{L}--\p{Ll}]", r#"[\p{Ps}\p{Pi}"']"#);
    let starter = format!(r"[^\p{{L}}\p{{N}},\u{{2029}}{space}{closer}{mark}{stop}]");
    let spaced = format!(r"{not_small}|{space}\p{{L}}");
    let opened = format!(r"[{opener}{starter}]+\p{{L}}");
    let after_stop = format!("{stop}[{stop}{closer}]*(?:{space}+({spaced})|{space}*({opened}))");
    let after_mark = format!("{mark}[{mark}{stop}{closer}]*{space}*\u{2029}?");
    Regex::new(&format!("\u{2029}|[।॥]{space}*|{after_stop}|{after_mark}")).expect("the pattern is valid")
});

/// A run of words and numbers, which may hold some punctuation, or a run of one Chinese or Japanese script.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let han = r"[々\u{4e00}-\u{9fa5}\u{f900}-\u{fa2d}]";
    let marks = r"\u{3099}-\u{309c}・ー";
    let hiragana = format!("[ぁ-ゔゝゞ{marks}]");
    let katakana = format!("[ァ-ヺヽヾ{marks}]");
    let letter = format!(r"(?:[\p{{L}}\p{{Mc}}--[{han}{hiragana}{katakana}]][\p{{Mn}}\p{{Me}}\p{{Cf}}]*)");
    let word = format!(r#"(?:{letter}+(?:[\p{{Pd}}\p{{Pc}}‧"'.]{letter}+)*[।॥]?)"#);
    let number = r#"(?:\p{N}+(?:["',٫.]\p{N}+)*)"#;
    let prefix = r"[\p{Sc}#.--¢]";
    let last_number = format!("(?:{number}[%&¢٪‰‱]?)");
    let rest = format!("(?:{number}{word})*{last_number}?");
    let run = format!("(?:{word}|{prefix}|{number}{word}){rest}|{last_number}");
    Regex::new(&format!("{run}|{han}+|{hiragana}+|{katakana}+")).expect("the pattern is valid")
});

fn sentences(args: &[Value]) -> Result<Value> {
    let Some(mut rest) = args[0].as_str() else { return Ok(Value::Null) };
    if args[1].as_str().is_some_and(|language| language.eq_ignore_ascii_case("th")) {
        return Err(Error::not_implemented("`sentences` in Thai, which takes a dictionary"));
    }
    let (mut sentences, mut elements) = (Vec::new(), 0);
    while !rest.is_empty() {
        let end = END.captures(rest).map_or(rest.len(), |found| {
            found.get(1).or(found.get(2)).map_or(found.get_match().end(), |next| next.start())
        });
        let runs = WORD.find_iter(&rest[..end]).map(|run| run.as_str());
        let words = runs.filter(|run| run.starts_with(char::is_alphanumeric));
        let words: Vec<&str> = words.take(MOST_ELEMENTS).collect();
        elements += 1 + words.len();
        check_elements(elements)?;
        sentences.push(Value::Array(words.into_iter().map(Value::from).collect()));
        rest = &rest[end..];
    }
    Ok(Value::Array(sentences.into()))
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn a_full_stop_ends_a_sentence_only_before_a_capital() {
        let text = "Dr. Oz isn't in... He owes $3.50, i.e. 5% of 1,000. a well-known sum! 中文";
        let expected = "[[Dr], [Oz, isn't, in], [He, owes, i.e, 5%, of, 1,000, a, well-known, sum], [中文]]";
        assert_eq!(answer!(sentences(text)), expected);
    }
}
