//! Arrays, maps and structs.
//!
//! A column of arrays is one column of elements, cut into rows by offsets. So most bodies here never look at
//! an element's type: they work out *which* elements each result holds, and Arrow copies them. Read `lists.rs`
//! first, then `reshape.rs`. The bodies that compare elements do so through `comparable.rs`.

mod comparable;
pub(crate) mod construct;
pub(crate) mod element;
mod insert;
mod join;
mod layout;
pub(crate) mod lists;
pub(crate) mod map_builder;
mod maps;
mod order;
pub(crate) mod reshape;
mod search;
mod sequence;
mod sets;
mod shuffle;
mod str_to_map;
pub(crate) mod struct_field;
mod typing;
mod zip;

use catalyst_expressions::{Form, Shown};

use crate::describe::optional;
use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    construct::FUNCTIONS,
    element::FUNCTIONS,
    insert::FUNCTIONS,
    join::FUNCTIONS,
    layout::FUNCTIONS,
    maps::FUNCTIONS,
    order::FUNCTIONS,
    reshape::FUNCTIONS,
    search::FUNCTIONS,
    sequence::FUNCTIONS,
    sets::FUNCTIONS,
    shuffle::FUNCTIONS,
    str_to_map::FUNCTIONS,
    zip::FUNCTIONS,
];

/// Plans show a third argument that may be left out as `Some(c)` or `None`, and then the `rest`.
fn with_optional_third(rest: &str, call: &Shown) -> String {
    if call.form == Form::ColumnName {
        return call.plain();
    }
    let third = optional(call, 2);
    format!("{}({}, {third}{rest})", call.name, call.args[..2].join(", "))
}
