//! Taking URLs apart, and escaping text for them.

mod escape;
mod parse_url;
mod uri;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[escape::FUNCTIONS, parse_url::FUNCTIONS];
