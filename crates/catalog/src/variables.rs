//! A session's SQL variables, which `DECLARE` makes and a query reads like a column.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use catalyst_expressions::{Body, Function, Input, Name};
use catalyst_types::text::quote_parts;
use catalyst_types::{DataType, Error, Result, Value, bail};

/// Shows which variable a constant came from, until the optimizer leaves just the constant.
pub static VARIABLE_REFERENCE: Function = Function::new(
    "variablereference",
    &[Input::Any],
    |args| Ok(args[0].data_type().clone()),
    Body::Replaced(|args, _| args[0].clone()),
);

/// A value with a name.
#[derive(Clone)]
pub struct Variable {
    /// What every value that it is given is cast to.
    pub data_type: DataType,
    /// What it holds now.
    pub value: Value,
    /// The SQL after `DEFAULT`.
    pub default: Option<String>,
}

/// One session's variables. Each is called `x`, `session.x` or `system.session.x`, in any letter case.
#[derive(Default)]
pub struct Variables(Mutex<HashMap<String, Variable>>);

impl Variables {
    /// The last part of a variable's name, in lower case. Fails if the parts before it are not those of one.
    pub fn key(name: &[Name]) -> Result<String> {
        crate::catalog::session_name(name).ok_or_else(|| unresolved(name))
    }

    /// Whether none is declared.
    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    /// The variable with this name.
    pub fn get(&self, name: &[Name]) -> Result<Variable> {
        self.all().get(&Variables::key(name)?).cloned().ok_or_else(|| unresolved(name))
    }

    /// Declares a variable. A name that is taken is an error unless `replace` is set.
    pub fn put(&self, name: &[Name], variable: Variable, replace: bool) -> Result<()> {
        let (key, mut all) = (Variables::key(name)?, self.all());
        if !replace && all.contains_key(&key) {
            bail!("VARIABLE_ALREADY_EXISTS", "There is a variable `{key}` already. Use DECLARE OR REPLACE.");
        }
        all.insert(key, variable);
        Ok(())
    }

    /// Drops a variable, which must exist unless `if_exists` is set.
    pub fn remove(&self, name: &[Name], if_exists: bool) -> Result<()> {
        if self.all().remove(&Variables::key(name)?).is_none() && !if_exists {
            bail!("VARIABLE_NOT_FOUND", "There is no variable {}.", quote_parts(name));
        }
        Ok(())
    }

    pub(crate) fn copy(&self) -> Variables {
        Variables(Mutex::new(self.all().clone()))
    }

    fn all(&self) -> MutexGuard<'_, HashMap<String, Variable>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn unresolved(name: &[Name]) -> Error {
    Error::new("UNRESOLVED_VARIABLE", format!("{} is not the name of a variable.", quote_parts(name)))
}
