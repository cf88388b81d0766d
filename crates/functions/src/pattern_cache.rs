//! Compiling a pattern no more often than it changes.

use std::sync::{Arc, Mutex, PoisonError};

use catalyst_expressions::Binding;
use catalyst_types::{Result, Value};

type Compile<P> = Box<dyn Fn(&str) -> Result<P> + Send + Sync>;

/// The pattern of a call.
pub(crate) enum Pattern<P> {
    /// Compiled once. If that failed, it is an error only for a row that needs it.
    Constant(Result<P>),
    /// Read from each row. The last one is kept, since neighbouring rows tend to share it.
    Varying(Compile<P>, Mutex<Option<Arc<(String, P)>>>),
}

impl<P> Pattern<P> {
    /// The pattern that is the call's second argument, as most are.
    pub fn new(call: &Binding, compile: impl Fn(&str) -> Result<P> + Send + Sync + 'static) -> Pattern<P> {
        Pattern::of_argument(call, 1, compile)
    }

    pub fn of_argument(
        call: &Binding,
        index: usize,
        compile: impl Fn(&str) -> Result<P> + Send + Sync + 'static,
    ) -> Pattern<P> {
        match call.constant(index) {
            Some(Value::String(text)) => Pattern::Constant(compile(&text)),
            _ => Pattern::Varying(Box::new(compile), Mutex::default()),
        }
    }

    /// Runs `search` with the compiled form of a row's pattern.
    #[inline]
    pub fn with<T>(&self, text: &str, search: impl FnOnce(&P) -> Result<T>) -> Result<T> {
        match self {
            Pattern::Constant(compiled) => search(compiled.as_ref().map_err(Clone::clone)?),
            Pattern::Varying(compile, last) => {
                let lock = || last.lock().unwrap_or_else(PoisonError::into_inner);
                let kept = lock().clone().filter(|kept| kept.0 == text);
                let compiled = match kept {
                    Some(kept) => kept,
                    None => {
                        let fresh = Arc::new((text.to_owned(), compile(text)?));
                        lock().insert(fresh).clone()
                    }
                };
                search(&compiled.1)
            }
        }
    }
}
