//! Calling a function on literals, in tests.

use crate::registry::built_in;

use catalyst_expressions::{Expr, lit};
use catalyst_tree::TreeNode;
use catalyst_types::text::{Style, value_text};
use catalyst_types::{Decimal, Dialect, TimeZone};

/// `answer!(name(a, b))` is the result as text, or else the condition of the error.
macro_rules! answer {
    ($name:ident($($arg:expr),*) $(, $switch:expr)*) => {
        $crate::string::testing::evaluate(
            stringify!($name),
            vec![$(catalyst_expressions::lit($arg)),*],
            catalyst_types::Dialect::default()$(.with($switch))*,
        )
    };
}
pub(crate) use answer;

pub(crate) fn evaluate(name: &str, args: Vec<Expr>, dialect: Dialect) -> String {
    let function = built_in(name);
    let call = function.call(function.signature.complete(name, args).unwrap(), dialect);
    let checked = call.nodes().find_map(|node| node.kind().check_types()?.err()).map_or(Ok(()), Err);
    match checked.and_then(|()| call.eval(&[])) {
        Ok(value) if value.is_null() => lit(value).column_name(),
        Ok(value) => value_text(&value, call.data_type(), Style::Cast, TimeZone::UTC),
        Err(error) => error.condition().into(),
    }
}

pub(crate) fn decimal(text: &str) -> Decimal {
    let magnitude = Decimal::parse_exact(text.trim_start_matches('-')).unwrap();
    Decimal { unscaled: magnitude.unscaled * if text.starts_with('-') { -1 } else { 1 }, ..magnitude }
}
