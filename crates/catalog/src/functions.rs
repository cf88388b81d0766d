//! The functions that SQL can call: the built-in ones, and those that a program has registered.

use std::sync::{PoisonError, RwLock};

use catalyst_expressions::{Function, Name};
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result, bail};

/// One session's functions. Names are matched in any letter case.
#[derive(Default)]
pub struct Functions {
    registered: RwLock<Vec<&'static Function>>,
}

impl Functions {
    /// The function with this name.
    pub fn lookup(&self, name: &str) -> Option<&'static Function> {
        catalyst_functions::lookup(name).or_else(|| named(name, &self.registered()))
    }

    /// The function that a call names, or why there is none.
    pub fn require(&self, name: &[Name]) -> Result<&'static Function> {
        match Functions::bare_name(name) {
            Some(bare) if let Some(function) = self.lookup(bare) => Ok(function),
            Some(bare) if bare.eq_ignore_ascii_case("range") => {
                bail!("NOT_A_SCALAR_FUNCTION", "`range` gives a table, so it belongs after FROM.")
            }
            Some(bare) if catalyst_functions::is_known_to_spark(bare) => {
                Err(Error::not_implemented(format!("the function `{bare}`")))
            }
            None if let Some(function) = catalyst_functions::data_frame::lookup(name) => Ok(function),
            None if name.len() > 3 => {
                bail!(
                    "REQUIRES_SINGLE_PART_NAMESPACE",
                    "{} has too many parts for a function's name.",
                    quote_parts(name)
                )
            }
            _ => bail!("UNRESOLVED_ROUTINE", "There is no function {}.", quote_parts(name)),
        }
    }

    /// The last part of `f`, `builtin.f` or `system.builtin.f`, which are the ways to name a function.
    pub fn bare_name(name: &[Name]) -> Option<&Name> {
        let (last, qualifier) = name.split_last()?;
        let mut pairs = qualifier.iter().rev().zip(["builtin", "system"]);
        (qualifier.len() <= 2 && pairs.all(|(written, wanted)| written.eq_ignore_ascii_case(wanted)))
            .then_some(last)
    }

    pub(crate) fn copy(&self) -> Functions {
        Functions { registered: RwLock::new(self.registered()) }
    }

    /// Those that are not built in.
    pub fn registered(&self) -> Vec<&'static Function> {
        self.registered.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Adds a function. Rules tell functions apart by name, so a name that is taken is refused.
    pub fn register(&self, function: &'static Function) -> Result<()> {
        let mut registered = self.registered.write().unwrap_or_else(PoisonError::into_inner);
        if catalyst_functions::lookup(function.name).or(named(function.name, &registered)).is_some() {
            bail!("ROUTINE_ALREADY_EXISTS", "There is a function `{}` already.", function.name);
        }
        registered.push(function);
        Ok(())
    }
}

fn named(name: &str, functions: &[&'static Function]) -> Option<&'static Function> {
    functions.iter().copied().find(|function| function.name.eq_ignore_ascii_case(name))
}
