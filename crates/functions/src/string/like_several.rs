//! `LIKE ANY` and `LIKE ALL`, with patterns that are constants.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, Nulls, lit};
use catalyst_tree::join;
use catalyst_types::{DataType, Dialect, Result, Value};

use super::like::Like;
use crate::collection::element::items;
use crate::describe::*;

/// One of the four tests of a string against several patterns.
#[derive(Clone, Copy, PartialEq)]
pub struct SeveralPatterns {
    /// Whether each pattern is tested with `NOT LIKE`.
    pub negated: bool,
    /// Whether every test must pass, rather than any.
    pub all: bool,
}

/// The patterns are one array, so that a NULL among them is no NULL argument.
static TESTS: [(SeveralPatterns, Function); 4] = [
    (SeveralPatterns { negated: false, all: false }, test("likeany", bind::<false, false>)),
    (SeveralPatterns { negated: false, all: true }, test("likeall", bind::<false, true>)),
    (SeveralPatterns { negated: true, all: false }, test("notlikeany", bind::<true, false>)),
    (SeveralPatterns { negated: true, all: true }, test("notlikeall", bind::<true, true>)),
];

impl SeveralPatterns {
    /// This test of `text`. Each pattern is a string or NULL.
    pub fn call(self, text: Expr, patterns: Vec<Value>, dialect: Dialect) -> Expr {
        let (_, function) = &TESTS[2 * usize::from(self.negated) + usize::from(self.all)];
        function.call(vec![text, lit(Value::Array(patterns.into()))], dialect)
    }

    /// The test, the text and the patterns, if `expr` is such a call.
    pub fn of(expr: &Expr) -> Option<(SeveralPatterns, &Expr, &[Value])> {
        let (test, args) =
            TESTS.iter().find_map(|(test, function)| Some((*test, expr.as_call(function)?)))?;
        Some((test, &args[0], patterns(args)))
    }
}

fn patterns(args: &[Expr]) -> &[Value] {
    args[1].as_literal().map_or(&[], items)
}

const fn test(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[STRING, Input::Array], |_| Ok(DataType::Boolean), Body::Scalar(bind))
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(|call| match call.form {
            Form::Plan => {
                let patterns = patterns(call.exprs).iter().map(|pattern| pattern.as_str().unwrap_or("null"));
                format!("{}({}, {})", call.name, call.args[0], join(patterns, ", "))
            }
            Form::ColumnName => format!("{}({})", call.name, call.args[0]),
        })
}

/// As in `AND` and `OR`, a NULL pattern matters only if no other settles the answer.
fn bind<const NEGATED: bool, const ALL: bool>(call: &Binding) -> Bound {
    let patterns = patterns(call.args);
    let unsettled = (!patterns.iter().any(Value::is_null)).then_some(ALL);
    let compiled: Result<Vec<_>> =
        patterns.iter().filter_map(Value::as_str).map(|text| Like::new(text, '\\')).collect();
    call.kernel::<Text, Result<_>>(move |text| {
        let settles = |like: &Like| (like.matches(text) != NEGATED) != ALL;
        Ok(if compiled.as_ref().map_err(Clone::clone)?.iter().any(settles) { Some(!ALL) } else { unsettled })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_null_pattern_counts_only_when_nothing_else_decides() {
        let answers = TESTS.each_ref().map(|(test, _)| {
            test.call(lit("tea"), vec![Value::Null, "t%".into()], Dialect::default()).eval(&[]).unwrap()
        });
        assert_eq!(answers, [true.into(), Value::Null, Value::Null, false.into()]);
    }
}
