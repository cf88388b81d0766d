//! Dropping characters from the ends of a string. By default they are spaces.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Form, Function, Shown};

use super::output::cutting;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&TRIM, &LTRIM, &RTRIM, &BTRIM];

static TRIM: Function = trimming("trim", bind::<true, true>).shown_as(|call| show("BOTH", call)).doc(
    "Drops spaces, or the characters given first, from both ends.",
    "trim('*', '**tea*')",
    "tea",
);

static LTRIM: Function = trimming("ltrim", bind::<true, false>).shown_as(|call| show("LEADING", call)).doc(
    "Drops spaces, or the characters given first, from the start.",
    "ltrim('0', '00700')",
    "700",
);

static RTRIM: Function = trimming("rtrim", bind::<false, true>).shown_as(|call| show("TRAILING", call)).doc(
    "Drops spaces, or the characters given first, from the end.",
    "rtrim('0', '00700')",
    "007",
);

static BTRIM: Function = Function::new(
    "btrim",
    &[STRING, STRING],
    decided_later,
    Body::Replaced(|args, dialect| TRIM.call(args.iter().rev().cloned().collect(), dialect)),
)
.optional_after(1, &[])
.doc("Like `trim`, but the characters come second.", "btrim('[tea]', '[]')", "tea");

const fn trimming(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[STRING, STRING], same_as_first, Body::Scalar(bind))
        .optional_after(1, &[])
        .with_nulls(NULL_IF_ARGUMENT_IS)
}

fn bind<const START: bool, const END: bool>(call: &Binding) -> Bound {
    match call.args.len() {
        1 => cutting::<Text>(|text, out| {
            out.push(trim::<START, END>(text, |next| next == ' '));
            Ok(())
        }),
        _ => cutting::<(Text, Text)>(|(unwanted, text), out| {
            out.push(trim::<START, END>(text, |next| unwanted.contains(next)));
            Ok(())
        }),
    }
}

fn trim<const START: bool, const END: bool>(text: &str, is_unwanted: impl Fn(char) -> bool) -> &str {
    let text = if START { text.trim_start_matches(&is_unwanted) } else { text };
    if END { text.trim_end_matches(is_unwanted) } else { text }
}

fn show(ends: &str, call: &Shown) -> String {
    match (call.form, &call.args[..]) {
        (Form::Plan, [unwanted, text]) => format!("{}({text}, Some({unwanted}))", call.name),
        (Form::ColumnName, [unwanted, text]) => format!("TRIM({ends} {unwanted} FROM {text})"),
        _ => with_settings("None", call),
    }
}
