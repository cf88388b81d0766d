//! The parts of an operator's line that logical and physical plans show alike.

use std::fmt::Display;

use catalyst_expressions::{Expr, SortOrder, WindowFunction};
use catalyst_tree::join;
use catalyst_types::SqlConf;
use catalyst_types::settings::{MAX_METADATA_STRING_LENGTH, MAX_TO_STRING_FIELDS};

/// An operator's name and its arguments, of which an empty one or an empty list is not shown at all.
pub fn operator_line(name: &str, arguments: impl IntoIterator<Item = String>) -> String {
    let shown = arguments.into_iter().filter(|argument| !matches!(argument.as_str(), "" | "[]"));
    format!("{name} {}", join(shown, ", ")).trim_end().into()
}

/// The items with `separator` between them, ending in `... 5 more fields` if there are too many to show.
pub fn truncated<T: Display>(items: impl IntoIterator<Item = T>, separator: &str, conf: &SqlConf) -> String {
    let (mut items, most): (Vec<String>, _) =
        (items.into_iter().map(|item| item.to_string()).collect(), conf.get(&MAX_TO_STRING_FIELDS));
    if items.len() > most {
        let hidden = items.drain(most..).len();
        items.push(format!("... {hidden} more fields"));
    }
    items.join(separator)
}

/// `[a, b]`, [`truncated`] if it is long.
pub fn bracketed<T: Display>(items: impl IntoIterator<Item = T>, conf: &SqlConf) -> String {
    format!("[{}]", truncated(items, ", ", conf))
}

/// A detail of a scan, ending in `...` if it is too long to show.
pub fn abbreviate(text: String, conf: &SqlConf) -> String {
    let most = conf.get(&MAX_METADATA_STRING_LENGTH);
    if text.chars().count() <= most {
        text
    } else {
        text.chars().take(most.saturating_sub(3)).chain("...".chars()).collect()
    }
}

/// An operator's condition. One that is just a column is shown with its type.
pub fn shown_condition(condition: &Expr) -> String {
    match condition.as_attribute() {
        Some(column) => format!("{column}: {}", column.data_type),
        None => condition.to_string(),
    }
}

/// The call that a window group limit stands in for, such as `rank(price#1)`.
pub fn ranking_call(function: WindowFunction, order: &[SortOrder]) -> String {
    let keys = join(order.iter().map(|key| &key.child), ", ");
    match function {
        WindowFunction::Rank => format!("rank({keys})"),
        WindowFunction::DenseRank => format!("dense_rank({keys})"),
        _ => "row_number()".into(),
    }
}
