//! What an engine says to a query, in a form in which equal answers are equal.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::generate::IN_ORDER;
use crate::Result;

/// The errors that a value causes in ANSI mode. Whether one comes up depends on which rows an expression is computed
/// for, and SQL leaves that to the engine.
const DATA_ERRORS: [&str; 5] =
    ["OVERFLOW", "_BY_ZERO", "CAST_INVALID_INPUT", "NUMERIC_VALUE_OUT_OF_RANGE", "INVALID_ARRAY_INDEX"];

#[derive(Debug, Deserialize, PartialEq)]
#[serde(untagged)]
pub enum Answer {
    Rows {
        columns: Vec<(String, String)>,
        rows: Vec<String>,
    },
    Error {
        #[serde(rename = "error")]
        condition: String,
        message: String,
    },
}

impl Answer {
    /// From a line of `catalyst sql --stdio`, which answered `sql`.
    pub fn parse(line: &str, sql: &str) -> Result<Answer> {
        let mut answer = serde_json::from_str(line)?;
        match &mut answer {
            Answer::Error { condition, .. } => {
                condition.truncate(condition.find('.').unwrap_or(condition.len()))
            }
            Answer::Rows { columns, rows } => {
                for row in rows.iter_mut() {
                    *row = Vec::from_iter(row.split('\t').zip(&*columns).map(cell)).join(" | ");
                }
                if !sql.ends_with(IN_ORDER) {
                    rows.sort();
                }
            }
        }
        Ok(answer)
    }

    pub fn condition(&self) -> Option<&str> {
        match self {
            Answer::Rows { .. } => None,
            Answer::Error { condition, .. } => Some(condition),
        }
    }

    pub fn is_data_error(&self) -> bool {
        self.condition().is_some_and(|condition| DATA_ERRORS.iter().any(|part| condition.contains(part)))
    }

    /// A line about this answer, with the first few rows that it has more often than `other`.
    pub fn beside(&self, other: &Answer) -> String {
        let (columns, rows) = match self {
            Answer::Rows { columns, rows } => (columns, rows),
            Answer::Error { condition, message } => return format!("{condition:.300} {message:.300}"),
        };
        let mut surplus = BTreeMap::<&String, i64>::new();
        rows.iter().for_each(|row| *surplus.entry(row).or_default() += 1);
        if let Answer::Rows { rows, .. } = other {
            rows.iter().for_each(|row| *surplus.entry(row).or_default() -= 1);
        }
        let extra = surplus.iter().filter(|(_, copies)| **copies > 0).take(5);
        let extra =
            String::from_iter(extra.map(|(row, copies)| format!("\n    {copies} more of {row:.200}")));
        let columns = Vec::from_iter(columns.iter().map(|(name, data_type)| format!("{name} {data_type}")));
        format!("{} rows of {}{extra}", rows.len(), columns.join(", "))
    }
}

/// Java 17 prints some floats with a digit too many. And of two zeros that are equal, either may be the one kept.
fn cell((text, (_, data_type)): (&str, &(String, String))) -> String {
    let number = match data_type.as_str() {
        "double" => text.parse::<f64>().ok().map(|number| format!("{:?}", number + 0.0)),
        "float" => text.parse::<f32>().ok().map(|number| format!("{:?}", number + 0.0)),
        _ => None,
    };
    number.unwrap_or_else(|| text.into())
}
