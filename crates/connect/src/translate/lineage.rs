//! Finds the column that `df.price` means. A client sends its name, and the number that it gave `df`.
//!
//! Each use of a DataFrame in a plan has column ids of its own. In a self-join there are several, and the analyzer
//! takes the one that is in sight.

use std::rc::Rc;

use catalyst_session::DataFrame;
use catalyst_session::expressions::{Attribute, Expr, ExprId, ExprKind, Name};
use catalyst_session::logical::Plan;
use catalyst_session::tree::with_stack;
use catalyst_session::types::{Result, bail};

use super::Translator;

/// A translated relation.
pub struct Frame {
    pub id: Option<i64>,
    /// Analyzed, unless it is part of a correlated subquery.
    pub plan: Plan,
    pub analyzed: Result<DataFrame>,
    pub inputs: Vec<Rc<Frame>>,
    /// Whether it gives its input's columns, in order, under other ids.
    pub renews_ids: bool,
}

impl Translator<'_> {
    /// `df[name]`.
    pub(super) fn column_of(&self, plan_id: i64, name: Vec<Name>) -> Result<Expr> {
        let last = name[name.len() - 1].clone();
        let by_name = Expr::from(ExprKind::UnresolvedAttribute(name));
        let found = match self.find(plan_id).map(|frame| (frame, &frame.analyzed)) {
            Some((_, Err(_))) => return Ok(by_name),
            Some((frame, Ok(rows))) => {
                Some((frame, rows.resolve(&by_name)?)).filter(|(_, found)| found.is_resolved())
            }
            None => None,
        };
        let Some((frame, found)) = found else {
            return Ok(ExprKind::DataFrameColumn { name: last, ids: Vec::new() }.into());
        };
        let in_sight = found.replace_attributes(|column| {
            Some(self.column_at(plan_id, frame.columns().iter().position(|own| own.id == column.id)?, column))
        });
        Ok(if found.as_attribute().is_some() { in_sight } else { in_sight.alias(last) })
    }

    /// `df["*"]`.
    pub(super) fn columns_of(&self, plan_id: i64) -> Result<Vec<Expr>> {
        let Some(frame) = self.find(plan_id) else {
            bail!(
                "CANNOT_RESOLVE_DATAFRAME_COLUMN",
                "`*` is taken from a DataFrame that is no part of this one."
            )
        };
        frame.analyzed.as_ref().map_err(Clone::clone)?;
        Ok(frame
            .plan
            .output()
            .iter()
            .enumerate()
            .map(|(position, column)| self.column_at(plan_id, position, column))
            .collect())
    }

    fn find(&self, plan_id: i64) -> Option<&Frame> {
        self.inputs.iter().chain(&self.outer).find_map(|frame| frame.find(plan_id))
    }

    /// As in Spark, if a DataFrame is itself an input, it means that one, even if the other is made from it.
    fn column_at(&self, plan_id: i64, position: usize, column: &Attribute) -> Expr {
        let uses = |frames: &[Rc<Frame>]| {
            let meant = preferring(frames.iter().collect(), |frame| frame.id == Some(plan_id));
            Vec::from_iter(meant.into_iter().flat_map(|frame| frame.uses(plan_id, position)))
        };
        let ids = Some(uses(&self.inputs)).filter(|own| !own.is_empty()).unwrap_or_else(|| uses(&self.outer));
        ExprKind::DataFrameColumn { name: column.name.clone(), ids }.into()
    }
}

impl Frame {
    fn find(&self, plan_id: i64) -> Option<&Frame> {
        if self.id == Some(plan_id) {
            Some(self)
        } else {
            with_stack(|| self.inputs.iter().find_map(|input| input.find(plan_id)))
        }
    }

    fn columns(&self) -> Vec<Attribute> {
        [self.plan.output(), &self.plan.hidden_output()].concat()
    }

    /// The id here of the column at `position` of each use of a DataFrame in this one.
    fn uses(&self, plan_id: i64, position: usize) -> Vec<ExprId> {
        if self.id == Some(plan_id) {
            return Vec::from_iter(self.columns().get(position).map(|column| column.id));
        }
        let below = self.inputs.iter().flat_map(|input| with_stack(|| input.uses(plan_id, position)));
        let renewed = |id: ExprId| {
            let old = self.inputs.first().filter(|_| self.renews_ids)?.plan.output();
            Some(self.plan.output()[old.iter().position(|old| old.id == id)?].id)
        };
        below.map(|id| renewed(id).unwrap_or(id)).collect()
    }
}

/// Those that pass `test`, or all if none does.
fn preferring<T>(mut choices: Vec<T>, test: impl Fn(&T) -> bool) -> Vec<T> {
    if choices.iter().any(&test) {
        choices.retain(test);
    }
    choices
}
