//! Gives each window call its frame, and checks that the function, the order and the frame go together.
//!
//! With `ORDER BY`, the default frame runs from the start of the partition to the last row that sorts with the
//! current one. Without it, the frame is the whole partition. A ranking function brings its own.
//!
//! ```sql
//! SELECT sum(id) OVER (ORDER BY id) FROM range(3)
//! ```

use catalyst_expressions::FrameBound::{self, *};
use catalyst_expressions::{
    AggregateCall, Body, Expr, ExprKind, WindowCall, WindowFrame, WindowFunction, WindowSpec, lit,
};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{DataType, Dialect, Result, Value, bail};

use crate::Analyzer;
use crate::coercion::implicit_cast;
use crate::traverse::resolve_expressions;

pub(crate) struct ResolveWindowFrame;

impl Rule<Analyzer> for ResolveWindowFrame {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::WindowCall, |expr| match expr.kind() {
            ExprKind::UnresolvedWindow { name: Some(name), .. } => {
                bail!("MISSING_WINDOW_SPECIFICATION", "No WINDOW clause defines `{name}`.")
            }
            ExprKind::UnresolvedWindow { function, spec, .. }
                if expr.children().iter().all(|child| child.is_resolved()) =>
            {
                Ok(Some(Expr::new(
                    ExprKind::Window(resolve(windowed_call(function)?, spec.clone(), analyzer.dialect)?),
                    expr.span(),
                )))
            }
            _ => Ok(None),
        })
    }
}

fn windowed_call(function: &Expr) -> Result<AggregateCall> {
    match function.kind() {
        ExprKind::Aggregate(call) if call.distinct => {
            bail!("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "A window function cannot take DISTINCT.")
        }
        ExprKind::Aggregate(call) => Ok(call.clone()),
        ExprKind::Replaceable { function, replacement, written, dialect }
            if !written.contains(replacement) =>
        {
            let call = windowed_call(replacement)?;
            // `every(v)` keeps its name until the optimizer makes it `min(v)`, so it needs the casts too.
            let args = function
                .signature
                .expected()
                .zip(written)
                .map(|(input, arg)| implicit_cast(arg, input, *dialect));
            let as_written = AggregateCall { function, args: args.collect(), ..call.clone() };
            Ok(if as_written.replacement().as_ref() == Some(&call) { as_written } else { call })
        }
        _ => bail!(
            "UNSUPPORTED_EXPR_FOR_WINDOW",
            "\"{}\" is neither an aggregate nor a window function.",
            function.column_name()
        ),
    }
}

fn resolve(mut call: AggregateCall, spec: WindowSpec, dialect: Dialect) -> Result<WindowCall> {
    let name = call.function.name;
    if !spec.order.iter().all(|key| key.child.data_type().is_orderable()) {
        bail!("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "A window cannot be ordered by a map.");
    }
    if !spec.partition.iter().all(|key| key.data_type().is_orderable()) {
        bail!("EXPRESSION_TYPE_IS_NOT_ORDERABLE", "A window cannot be partitioned by a map.");
    }
    if (call.function.needs_whole_partition)(&call.args)
        && !(spec.order.is_empty() && spec.frame.iter().all(is_whole))
    {
        bail!(
            "INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC",
            "The window of `{name}` can have neither ORDER BY nor a frame."
        );
    }
    let mut own_frame = None;
    if let Body::Window(function) = call.function.body {
        if spec.order.is_empty() {
            bail!("WINDOW_FUNCTION_FRAME_NOT_ORDERED", "`{name}` needs a window with ORDER BY.");
        }
        if matches!(function, WindowFunction::Rank | WindowFunction::DenseRank | WindowFunction::PercentRank)
        {
            call.args = spec.order.iter().map(|key| key.child.clone()).collect();
        }
        own_frame = frame_of(function, &call.args)?;
    }
    let frame = match (&spec.frame, own_frame) {
        (Some(given), Some(own)) if *given != own => {
            bail!("WINDOW_FUNCTION_AND_FRAME_MISMATCH", "`{name}` cannot be given this frame.")
        }
        (_, Some(own)) => own,
        (Some(given), None) => checked(given, &spec, dialect)?,
        (None, None) if spec.order.is_empty() => {
            WindowFrame { counts_rows: true, lower: UnboundedPreceding, upper: UnboundedFollowing }
        }
        (None, None) => WindowFrame { counts_rows: false, lower: UnboundedPreceding, upper: CurrentRow },
    };
    Ok(WindowCall { call, spec: WindowSpec { frame: Some(frame), ..spec } })
}

fn is_whole(frame: &WindowFrame) -> bool {
    (&frame.lower, &frame.upper) == (&UnboundedPreceding, &UnboundedFollowing)
}

fn frame_of(function: WindowFunction, args: &[Expr]) -> Result<Option<WindowFrame>> {
    Ok(match function {
        WindowFunction::NthValue => None,
        WindowFunction::Lead | WindowFunction::Lag => {
            let Some(Value::Int(rows)) = args[1].is_foldable().then(|| args[1].eval(&[])).transpose()? else {
                bail!(
                    "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT",
                    "The offset of `lead` or `lag` must be a constant number."
                );
            };
            let row = Offset(lit(if function == WindowFunction::Lag { rows.saturating_neg() } else { rows }));
            Some(WindowFrame { counts_rows: true, lower: row.clone(), upper: row })
        }
        ranking => Some(WindowFrame {
            counts_rows: ranking != WindowFunction::CumeDist,
            lower: UnboundedPreceding,
            upper: CurrentRow,
        }),
    })
}

/// A frame that the user wrote, with its offsets in the sort key's type.
fn checked(frame: &WindowFrame, spec: &WindowSpec, dialect: Dialect) -> Result<WindowFrame> {
    if matches!((&frame.lower, &frame.upper), (UnboundedFollowing, _) | (_, UnboundedPreceding)) {
        bail!("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "The frame ends before it starts.");
    }
    if !frame.counts_rows && spec.order.is_empty() && !is_whole(frame) {
        bail!("DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER", "A RANGE frame needs ORDER BY.");
    }
    let bound = |bound: &FrameBound| match (bound, &spec.order[..]) {
        (Offset(rows), _) if frame.counts_rows && *rows.data_type() != DataType::Int => {
            bail!(
                "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
                "A ROWS frame counts in INTs, not {}.",
                rows.data_type().sql()
            )
        }
        (Offset(distance), [key]) if !frame.counts_rows => {
            along(key.child.data_type(), distance, dialect).map(Offset)
        }
        (Offset(_), _) if !frame.counts_rows => bail!(
            "DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER",
            "A RANGE with an offset needs exactly one sort key."
        ),
        _ => Ok(bound.clone()),
    };
    let (lower, upper) = (bound(&frame.lower)?, bound(&frame.upper)?);
    if let (Offset(lower), Offset(upper)) = (&lower, &upper) {
        if lower.data_type() != upper.data_type() {
            bail!(
                "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_DIFF_TYPES",
                "Both ends of a frame must have one type."
            );
        }
        if lower.eval(&[])?.compare(&upper.eval(&[])?).is_gt() {
            bail!(
                "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON",
                "The frame's first offset is past its last."
            );
        }
    }
    Ok(WindowFrame { counts_rows: frame.counts_rows, lower, upper })
}

/// `distance`, in a type that can be added to a sort key of the type `key`.
fn along(key: &DataType, distance: &Expr, dialect: Dialect) -> Result<Expr> {
    match distance.data_type() {
        DataType::Int if *key == DataType::Date => Ok(distance.clone()),
        // A date moves by whole days.
        DataType::DayTimeInterval(range)
            if *key == DataType::Date && range.end != catalyst_types::IntervalField::Day =>
        {
            bail!(
                "DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE",
                "A RANGE over DATE cannot be measured in parts of a day."
            )
        }
        interval if interval.is_interval() && key.is_datetime() => Ok(distance.clone()),
        same if same == key && (key.is_numeric() || key.is_interval()) => Ok(distance.clone()),
        other
            if ((other.is_numeric() || *other == DataType::String) && key.is_numeric())
                || (other.is_interval() && key.is_interval()) =>
        {
            Ok(distance.cast(key.clone(), dialect))
        }
        other => bail!(
            "DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE",
            "A RANGE over {} cannot be measured in {}.",
            key.sql(),
            other.sql()
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_default_frame_depends_on_the_order() {
        let name = |window| columns(&format!("SELECT max(id) OVER ({window}) FROM orders"));
        assert_eq!(
            name(""),
            "max(id) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING): bigint"
        );
        assert_eq!(
            name("ORDER BY id"),
            "max(id) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): bigint"
        );
    }

    #[test]
    fn a_replaced_aggregate_keeps_its_name() {
        let plan = operators("SELECT NOT every(id > 1L) OVER () AS b FROM orders");
        assert!(plan[2].starts_with("Window [every(_w0) "), "{plan:?}");
    }

    #[test]
    fn a_frame_must_fit_its_order() {
        assert_eq!(refusal("SELECT rank() OVER () FROM orders"), "WINDOW_FUNCTION_FRAME_NOT_ORDERED");
        assert_eq!(
            refusal("SELECT max(id) OVER (ORDER BY item RANGE 1 PRECEDING) FROM orders"),
            "DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE"
        );
    }
}
