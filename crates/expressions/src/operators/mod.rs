//! The operations that have their own [`ExprKind`], because rules look inside them.

mod arithmetic;
mod cast;
mod cast_failure;
mod cast_intervals;
mod cast_kernels;
mod comparison;
mod decimal_arithmetic;
mod membership;
mod operands;
mod structural;

use std::sync::Arc;

pub use arithmetic::{ArithmeticMode, ArithmeticOp};
pub use cast::{Cast, CastMode};
use catalyst_tree::TreeNode;
use catalyst_types::{Dialect, Error, Result};
pub use comparison::ComparisonOp;
pub(crate) use membership::is_computed;
pub(crate) use structural::present;

use crate::{Binding, Body, Expr, ExprKind, Function, Kernel};

impl Expr {
    /// The kernel that computes this node from the values of its children. It is chosen once, on first use.
    pub(crate) fn kernel(&self) -> Result<&Arc<dyn Kernel>> {
        self.0
            .cache()
            .kernel
            .get_or_init(|| self.choose_kernel())
            .as_ref()
            .map_err(|error| error.clone().at(self.span()))
    }

    fn choose_kernel(&self) -> Result<Arc<dyn Kernel>> {
        let cannot = || Error::internal(format!("Cannot evaluate {self}."));
        let output = self.kind().check_types().ok_or_else(cannot)??;
        let args: Vec<Expr> = self.children().into_iter().cloned().collect();
        let call = Binding { args: &args, output: &output, dialect: Dialect::default() };
        match self.kind() {
            ExprKind::Call { function: Function { body: Body::Scalar(bind), .. }, dialect, .. } => {
                bind(&Binding { dialect: *dialect, ..call })
            }
            ExprKind::Arithmetic { op, mode, .. } => {
                op.kernel(&Binding { dialect: Dialect { ansi: mode.ansi, ..call.dialect }, ..call })
            }
            ExprKind::Cast(cast) => cast.kernel(),
            ExprKind::Comparison { op, .. } => op.kernel(&call),
            ExprKind::In { list, .. } => membership::kernel(&call, list),
            ExprKind::InSet { set, .. } => membership::kernel(&call, set),
            ExprKind::Not(_) => Ok(Arc::new(structural::Not)),
            ExprKind::IsNull(_) => Ok(Arc::new(structural::NullTest { wants_null: true })),
            ExprKind::IsNotNull(_) => Ok(Arc::new(structural::NullTest { wants_null: false })),
            ExprKind::GetStructField { ordinal, .. } => Ok(Arc::new(structural::StructField(*ordinal))),
            _ => Err(cannot()),
        }
    }
}
