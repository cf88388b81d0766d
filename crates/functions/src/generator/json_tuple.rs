//! `json_tuple(json, key...)`: one row with the values of some keys of a JSON object.
//!
//! A string is given as what it says, and any other value as compact JSON. Text that is no object gives NULLs.
//! As in Spark, strings may be in single quotes and may hold control characters, which JSON libraries refuse.

use catalyst_expressions::{Body, Expr, Function, GeneratedRows, Generator, Input};
use catalyst_types::{DataType, Field, Result, Row, Schema, Value, bail, text};

use super::rows_of;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&JSON_TUPLE];

static JSON_TUPLE: Function = Function::new(
    "json_tuple",
    &[Input::Any, Input::Any],
    |args| rows_of(&JsonTuple, args),
    Body::Generator { generator: &JsonTuple, outer: false },
)
.repeating(&[Input::Any])
.doc(
    "A row with the values of some keys of a JSON object, as strings.",
    r#"json_tuple('{"item": "tea", "sizes": [1, 2]}', 'sizes', 'item', 'price')"#,
    "[1,2]\ttea\tNULL",
);

struct JsonTuple;

impl Generator for JsonTuple {
    fn name(&self) -> &'static str {
        "json_tuple"
    }

    fn element_schema(&self, args: &[Expr]) -> Result<Schema> {
        if args.iter().any(|arg| *arg.data_type() != DataType::String) {
            bail!("DATATYPE_MISMATCH.NON_STRING_TYPE", "Every argument of `json_tuple` must be a string.");
        }
        Ok((0..args.len() - 1).map(|key| Field::new(format!("c{key}"), DataType::String, true)).collect())
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        let row = args[0].as_str().and_then(|json| pick(json, &args[1..]));
        Ok(Box::new(std::iter::once(row.unwrap_or_default())))
    }
}

/// Of a key that occurs twice, the last value that is not `null` counts. What follows the object is ignored.
fn pick(json: &str, keys: &[Value]) -> Option<Row> {
    let mut row = vec![Value::Null; keys.len()];
    Reader(json).list('{', '}', |reader| {
        let key = reader.key()?;
        let value = match reader.peek()? {
            '"' | '\'' => Some(reader.string()?),
            _ => Some(reader.compact(0)?).filter(|json| json != "null"),
        };
        for (_, cell) in keys.iter().zip(&mut row).filter(|(wanted, _)| wanted.as_str() == Some(&key)) {
            value.iter().for_each(|value| *cell = value.as_str().into());
        }
        Some(())
    })?;
    Some(row)
}

/// Reading recurses once for each level.
const MAX_DEPTH: usize = 200;

/// Holds the text that is left. Each method gives `None` if it is malformed.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        self.0 = self.0.trim_ascii_start();
        self.0.chars().next()
    }

    fn eat(&mut self, wanted: char) -> Option<()> {
        (self.peek()? == wanted).then(|| self.0 = &self.0[1..])
    }

    fn list(&mut self, open: char, close: char, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.eat(open)?;
        let mut has_more = self.peek()? != close;
        while has_more {
            item(self)?;
            has_more = self.eat(',').is_some();
        }
        self.eat(close)
    }

    fn key(&mut self) -> Option<String> {
        self.string().filter(|_| self.eat(':').is_some())
    }

    /// Respells a string as strict JSON, and has the library undo its escapes.
    fn string(&mut self) -> Option<String> {
        let quote = self.peek().filter(|quote| matches!(quote, '"' | '\''))?;
        let (mut strict, mut rest) = (String::from('"'), self.0[1..].chars());
        loop {
            match rest.next()? {
                end if end == quote => break,
                '\\' => match rest.next()? {
                    '\'' => strict.push('\''),
                    escaped => strict.extend(['\\', escaped]),
                },
                special @ ('"' | ..' ') => strict += &format!("\\u{:04x}", special as u32),
                plain => strict.push(plain),
            }
        }
        self.0 = rest.as_str();
        serde_json::from_str(&(strict + "\"")).ok()
    }

    /// The next value, as JSON without white space.
    fn compact(&mut self, depth: usize) -> Option<String> {
        let (quoted, mut items) = (|text| serde_json::Value::String(text).to_string(), Vec::new());
        match self.peek().filter(|_| depth < MAX_DEPTH)? {
            '"' | '\'' => self.string().map(quoted),
            '[' => {
                self.list('[', ']', |reader| reader.compact(depth + 1).map(|item| items.push(item)))?;
                Some(format!("[{}]", items.join(",")))
            }
            '{' => {
                self.list('{', '}', |reader| {
                    items.push(format!("{}:{}", quoted(reader.key()?), reader.compact(depth + 1)?));
                    Some(())
                })?;
                Some(format!("{{{}}}", items.join(",")))
            }
            _ => self.word(),
        }
    }

    /// A whole number keeps all its digits. Any other is written as a double is.
    fn word(&mut self) -> Option<String> {
        let word;
        (word, self.0) =
            self.0.split_at(self.0.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c))?);
        serde_json::from_str::<serde_json::Value>(word).ok()?;
        Some(match word.parse() {
            Ok(number) if word.contains(['.', 'e', 'E']) => {
                text::render(|out| text::write_double(out, number))
            }
            _ if word == "-0" => "0".into(),
            _ => word.into(),
        })
    }
}
