//! Dropping characters from the ends of a string. By default they are spaces.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Form, Function, Shown};

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&TRIM, &LTRIM, &RTRIM, &BTRIM];

static TRIM: Function =
    trimming("trim", |call| bind(call, |text, unwanted| text.trim_matches(|c| unwanted.contains(c))))
        .shown_as(|call| show("BOTH", call))
        .doc("Drops spaces, or the characters given first, from both ends.", "trim('*', '**tea*')", "tea");

static LTRIM: Function =
    trimming("ltrim", |call| bind(call, |text, unwanted| text.trim_start_matches(|c| unwanted.contains(c))))
        .shown_as(|call| show("LEADING", call))
        .doc("Drops spaces, or the characters given first, from the start.", "ltrim('0', '00700')", "700");

static RTRIM: Function =
    trimming("rtrim", |call| bind(call, |text, unwanted| text.trim_end_matches(|c| unwanted.contains(c))))
        .shown_as(|call| show("TRAILING", call))
        .doc("Drops spaces, or the characters given first, from the end.", "rtrim('0', '00700')", "007");

static BTRIM: Function = Function::new(
    "btrim",
    &[STRING, STRING],
    decided_later,
    Body::Replaced(|args, dialect| TRIM.call(args.iter().rev().cloned().collect(), dialect)),
)
.optional_after(1, &[])
.doc("Like `trim`, but the characters come second.", "btrim('[tea]', '[]')", "tea");

const fn trimming(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[STRING, STRING], same_as_first, Body::Scalar(bind)).optional_after(1, &[])
}

fn bind(call: &Binding, trim: impl for<'a> Fn(&'a str, &str) -> &'a str + Send + Sync + 'static) -> Bound {
    match call.args.len() {
        1 => call.text_kernel::<Text, _>(move |text, out| out.extend(trim(text, " ").as_bytes())),
        _ => call.text_kernel::<(Text, Text), _>(move |(unwanted, text), out| {
            out.extend(trim(text, unwanted).as_bytes())
        }),
    }
}

fn show(ends: &str, call: &Shown) -> String {
    match (call.form, &call.args[..]) {
        (Form::Plan, [unwanted, text]) => format!("{}({text}, Some({unwanted}))", call.name),
        (Form::ColumnName, [unwanted, text]) => format!("TRIM({ends} {unwanted} FROM {text})"),
        _ => with_settings("None", call),
    }
}
