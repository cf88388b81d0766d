//! The key columns that a `USING` join leaves out of `*`, but that a query can still name.

use catalyst_expressions::Attribute;
use catalyst_tree::{Pattern, TreeNode, with_stack};

use crate::plan::Origin;
use crate::{Plan, PlanKind};

impl Plan {
    /// Marks a projection as the one that merges the key columns of a `USING` join.
    pub fn merging_join_keys(&self) -> Plan {
        Plan::with_origin(self.kind().clone(), Origin { merges_join_keys: true, ..self.0.cache().origin })
    }

    /// The columns that `*` leaves out but that can still be named: after `a JOIN b USING (id)`, that is `b.id`.
    pub fn hidden_output(&self) -> Vec<Attribute> {
        self.using_keys().into_iter().filter(|column| !self.output_set().contains(column)).collect()
    }

    /// Both sides' keys of the `USING` joins whose columns could be carried up to here.
    fn using_keys(&self) -> Vec<Attribute> {
        with_stack(|| match self.kind() {
            _ if !self.contains(Pattern::Join) => Vec::new(),
            PlanKind::Project { child: join, .. } if self.0.cache().origin.merges_join_keys => {
                let (below, keys) = (join.using_keys(), join.references());
                let is_new = |column: &&Attribute| {
                    keys.contains(column) && !below.iter().any(|key| key.id == column.id)
                };
                join.output().iter().filter(is_new).chain(&below).cloned().collect()
            }
            _ if let Some(input) = self.row_source() => input.using_keys(),
            PlanKind::Join { left, join_type, .. } if join_type.is_semi_or_anti() => left.using_keys(),
            PlanKind::Join { left, right, join_type, .. } => {
                join_type.output(&left.using_keys(), &right.using_keys())
            }
            _ => Vec::new(),
        })
    }

    /// The one input of this operator, if more of its columns could be passed on without changing the rows.
    pub fn row_source(&self) -> Option<&Plan> {
        use PlanKind::*;
        match self.kind() {
            Project { .. }
            | Filter { .. }
            | Sort { .. }
            | Window { .. }
            | Generate(_)
            | LateralJoin { .. }
            | Repartition { .. }
            | RepartitionByExpression { .. }
            | GlobalLimit { .. }
            | LocalLimit { .. }
            | Offset { .. }
            | Sample { .. }
            | ResolvedHint { .. }
            | PipeOperator(_) => Some(self.children()[0]),
            _ => None,
        }
    }
}
