//! Reading and rebuilding a `Window` operator.

use catalyst_expressions::{Body, FrameBound, SortOrder, WindowCall, WindowFrame, WindowFunction};

use crate::prelude::*;

/// The parts of a `Window` operator.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub list: &'a [Expr],
    pub partition: &'a [Expr],
    pub order: &'a [SortOrder],
    pub input: &'a Plan,
}

impl<'a> Window<'a> {
    pub fn of(plan: &'a Plan) -> Option<Window<'a>> {
        let PlanKind::Window { list, partition, order, child } = plan.kind() else { return None };
        Some(Window { list, partition, order, input: child })
    }

    pub fn build(self) -> Plan {
        let list = self.list.to_vec();
        let partition = self.partition.to_vec();
        let order = self.order.to_vec();
        PlanKind::Window { list, partition, order, child: self.input.clone() }.into()
    }

    /// Whether `test` holds for every function that it computes.
    pub fn all_calls(self, test: impl Fn(&WindowCall) -> bool) -> bool {
        self.list.iter().all(|item| call_of(item).is_some_and(&test))
    }
}

/// Two windows, one above the other, perhaps with a projection between them.
pub(super) struct Stack<'a> {
    pub upper: Window<'a>,
    pub lower: Window<'a>,
    between: Option<&'a [Expr]>,
}

impl<'a> Stack<'a> {
    /// `None` unless the upper one reads only the input of the lower, so that it could be computed first.
    pub fn of(plan: &'a Plan) -> Option<Stack<'a>> {
        let upper = Window::of(plan)?;
        let (between, lower) = match upper.input.kind() {
            PlanKind::Project { list, child } => (Some(&list[..]), Window::of(child)?),
            _ => (None, Window::of(upper.input)?),
        };
        plan.references().is_subset(lower.input.output_set()).then_some(Stack { upper, lower, between })
    }

    /// `both`, which computes the functions of the two windows, under the projection that was between them.
    pub fn projected(&self, both: &Plan) -> Option<Plan> {
        let added = self.upper.list.iter().filter_map(Expr::to_attribute).map(Expr::from);
        Some(both.project(self.between?.iter().cloned().chain(added).collect()))
    }
}

/// The call that an item of a window's list names.
pub(super) fn call_of(item: &Expr) -> Option<&WindowCall> {
    if let ExprKind::Window(call) = item.without_alias().kind() { Some(call) } else { None }
}

/// Which function is called, unless it is an aggregate.
pub(super) fn function_of(window: &WindowCall) -> Option<WindowFunction> {
    if let Body::Window(function) = window.call.function.body { Some(function) } else { None }
}

/// Whether the function numbers the rows from 1, in order.
pub(super) fn is_ranking(function: WindowFunction) -> bool {
    matches!(function, WindowFunction::RowNumber | WindowFunction::Rank | WindowFunction::DenseRank)
}

/// Whether a row's value is the same whatever rows come after it.
pub(super) fn looks_only_back(window: &WindowCall) -> bool {
    use WindowFunction::{CumeDist, Ntile, PercentRank};
    let so_far = WindowFrame {
        counts_rows: true,
        lower: FrameBound::UnboundedPreceding,
        upper: FrameBound::CurrentRow,
    };
    // These divide by the size of the whole partition, whatever their frame.
    window.spec.frame == Some(so_far) && !matches!(function_of(window), Some(PercentRank | CumeDist | Ntile))
}
