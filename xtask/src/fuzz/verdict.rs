//! Compares this engine's answer with that of a reference.

use std::sync::LazyLock;

use catalyst_inspect::RULES;

use super::answer::Answer;
use super::case::Case;
use super::engine::Engine;
use super::marked;
use super::spark::Spark;
use crate::Result;
use crate::dialogue::TOO_SLOW;

pub enum Reference<'a> {
    Spark(Spark<'a>),
    /// This engine, under settings that must not change an answer.
    Ourselves(&'static str, Vec<(&'static str, &'static str)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    SameRows,
    NoRows,
    BothFail,
    OnlyTheyFailOnData,
    OnlyWeFailOnData,
    NoReference,
    SparksFault,
    TooSlow,
    OtherError,
    OtherRows,
}

impl Verdict {
    pub fn is_difference(self) -> bool {
        matches!(self, Verdict::OtherError | Verdict::OtherRows)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Verdict::SameRows => "give the same rows",
            Verdict::NoRows => "give no rows in both",
            Verdict::BothFail => "fail in both",
            Verdict::OnlyTheyFailOnData => {
                "fail on a value only in the reference, and agree with ANSI mode off"
            }
            Verdict::OnlyWeFailOnData => "fail on a value only here, and agree with ANSI mode off",
            Verdict::NoReference => "hit an internal error of Spark's",
            Verdict::SparksFault => "differ by a known fault of Spark's",
            Verdict::TooSlow => "take too long to compare",
            Verdict::OtherError => "DIFFER in their error, or in having one",
            Verdict::OtherRows => "DIFFER in their rows",
        }
    }
}

impl Reference<'_> {
    /// The ways to run this engine that take other paths through it.
    pub fn other_settings(has_large_tables: bool) -> Vec<Self> {
        static ALL_RULES: LazyLock<String> =
            LazyLock::new(|| Vec::from_iter(RULES.iter().map(|rule| rule.name)).join(","));
        let plain =
            vec![("spark.sql.codegen.wholeStage", "false"), ("spark.sql.parquet.filterPushdown", "false")];
        let mut references = vec![Reference::Ourselves("the interpreter", plain)];
        // Tiny tables never spill, and with no optimizer a subquery can pair each row of a large one with every other.
        references.push(match has_large_tables {
            true => Reference::Ourselves("a tiny memory limit", vec![("catalyst.memory.limit", "100k")]),
            false => {
                Reference::Ourselves("no optimizer", vec![("spark.sql.optimizer.excludedRules", &ALL_RULES)])
            }
        });
        references
    }

    pub fn name(&self) -> &'static str {
        match self {
            Reference::Spark(_) => "Spark",
            Reference::Ourselves(name, _) => name,
        }
    }

    pub fn answer(&mut self, case: &Case, engine: &mut Engine) -> Result<Answer> {
        match self {
            Reference::Spark(spark) => spark.answer(case),
            Reference::Ourselves(_, settings) => engine.answer(case, settings),
        }
    }

    pub fn judge(&mut self, case: &Case, ours: &Answer, engine: &mut Engine) -> Result<Verdict> {
        let theirs = self.answer(case, engine)?;
        let is_spark = matches!(self, Reference::Spark(_));
        Ok(match (ours.condition(), theirs.condition()) {
            (None, None) if *ours != theirs => Verdict::OtherRows,
            (None, None) if matches!(ours, Answer::Rows { rows, .. } if rows.is_empty()) => Verdict::NoRows,
            (None, None) => Verdict::SameRows,
            (Some(TOO_SLOW), _) | (_, Some(TOO_SLOW)) => Verdict::TooSlow,
            (Some("INTERNAL_ERROR" | "NOT_IMPLEMENTED"), _) => Verdict::OtherError,
            (_, Some(condition)) if is_spark && is_internal(condition) => Verdict::NoReference,
            (ours, theirs) if ours == theirs => Verdict::BothFail,
            _ if ours.is_data_error() && theirs.is_data_error() => Verdict::BothFail,
            _ if case.ansi && (ours.is_data_error() || theirs.is_data_error()) => {
                let lenient = Case { ansi: false, ..case.clone() };
                match self.judge(&lenient, &engine.answer(&lenient, &[])?, engine)? {
                    verdict if verdict >= Verdict::NoReference => verdict,
                    _ if ours.is_data_error() => Verdict::OnlyWeFailOnData,
                    _ => Verdict::OnlyTheyFailOnData,
                }
            }
            _ => Verdict::OtherError,
        })
    }

    /// The smallest case that is found to get the same verdict, with the same kind of answer from this engine.
    pub fn shrink(&mut self, case: &Case, verdict: Verdict, engine: &mut Engine) -> Result<Case> {
        let original = engine.answer(case, &[])?;
        let query = marked::shrink(case.query.clone(), |query| -> Result<bool> {
            let smaller = Case { query: query.into(), ..case.clone() };
            let ours = engine.answer(&smaller, &[])?;
            Ok(ours.condition() == original.condition() && self.judge(&smaller, &ours, engine)? == verdict)
        })?;
        Ok(Case { query, ..case.clone() })
    }
}

/// Whether Spark's error is a bug of its own. What has no condition is a bare Java exception.
fn is_internal(condition: &str) -> bool {
    condition.starts_with("INTERNAL_ERROR")
        || condition.starts_with("PLAN_VALIDATION")
        || condition == "MISSING_ATTRIBUTES"
        || condition.contains(' ')
}
