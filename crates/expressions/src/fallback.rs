//! The marker for expressions that are not compiled.

use crate::{Expr, ExprKind};

/// Marks a function or a generator as having no generated code.
///
/// It has two effects. The operator that holds the expression stays outside every `*(n)` stage of the physical
/// plan, as in Spark. And an [`Evaluator`](crate::Evaluator) runs the expression through the row interpreter,
/// rather than a column at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CodegenFallback;

impl ExprKind {
    pub(crate) fn fallback(&self) -> Option<CodegenFallback> {
        match self {
            ExprKind::Call { function, .. } => function.fallback,
            ExprKind::Aggregate(call) => call.function.fallback,
            ExprKind::Generator { generator, .. } => generator.fallback(),
            _ => None,
        }
    }
}

impl Expr {
    /// Whether this node itself is marked [`CodegenFallback`]. To ask about a whole tree, look for
    /// [`Pattern::CodegenFallback`](catalyst_tree::Pattern::CodegenFallback).
    pub fn is_codegen_fallback(&self) -> bool {
        self.kind().fallback().is_some()
    }
}
