//! Windows and grouping sets as text.

use catalyst_tree::join;

use super::Form;
use crate::{Expr, FrameBound, GroupingKind, SortOrder, WindowSpec};

impl WindowSpec {
    /// Its text in a plan or in a column's name, as `form` says.
    pub fn spell(&self, form: Form) -> String {
        if form == Form::Plan { self.spell_for_plan() } else { self.spell_for_column() }
    }

    fn spell_for_plan(&self) -> String {
        let bound = |bound: &FrameBound| match bound {
            FrameBound::Offset(offset) => offset.to_string(),
            special => format!("{special:?}$()").to_lowercase(),
        };
        let frame = self.frame.as_ref().map_or("unspecifiedframe$()".into(), |frame| {
            let unit = if frame.counts_rows { "RowFrame" } else { "RangeFrame" };
            format!("specifiedwindowframe({unit}, {}, {})", bound(&frame.lower), bound(&frame.upper))
        });
        let parts =
            self.partition.iter().map(Expr::to_string).chain(self.order.iter().map(SortOrder::to_string));
        format!("windowspecdefinition({})", join(parts.chain([frame]), ", "))
    }

    fn spell_for_column(&self) -> String {
        let bound = |bound: &FrameBound| match bound {
            FrameBound::UnboundedPreceding => "UNBOUNDED PRECEDING".into(),
            FrameBound::CurrentRow => "CURRENT ROW".into(),
            FrameBound::UnboundedFollowing => "UNBOUNDED FOLLOWING".into(),
            FrameBound::Offset(offset) => match offset.kind() {
                crate::ExprKind::Call { function, args, .. } if function.name == "negative" => {
                    format!("{} PRECEDING", args[0].column_name())
                }
                _ => format!("{} FOLLOWING", offset.column_name()),
            },
        };
        let key = |key: &SortOrder| format!("{} {}", key.child.column_name(), key.direction());
        let clauses = [
            ("PARTITION BY", join(self.partition.iter().map(Expr::column_name), ", ")),
            ("ORDER BY", join(self.order.iter().map(key), ", ")),
        ];
        let frame = self.frame.iter().map(|frame| {
            format!(
                "{} BETWEEN {} AND {}",
                if frame.counts_rows { "ROWS" } else { "RANGE" },
                bound(&frame.lower),
                bound(&frame.upper)
            )
        });
        let clauses = clauses
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(keyword, list)| format!("{keyword} {list}"));
        format!("({})", join(clauses.chain(frame), " "))
    }
}

/// Each set is shown as positions in the list of all the expressions, which follows.
pub(super) fn grouping_sets(kind: GroupingKind, sets: &[Vec<Expr>]) -> String {
    let mut next = 0..;
    let positions = sets[..sets.len() - usize::from(kind == GroupingKind::SetsOfLast)]
        .iter()
        .map(|set| format!("Vector({})", join(next.by_ref().take(set.len()), ", ")))
        .collect::<Vec<_>>();
    let name = match kind {
        GroupingKind::Rollup => "rollup",
        GroupingKind::Cube => "cube",
        GroupingKind::Sets | GroupingKind::SetsOfLast => "groupingsets",
    };
    format!("{name}({})", join(positions.into_iter().chain(sets.iter().flatten().map(Expr::to_string)), ", "))
}
