//! Short ways to build plans, so that rules read like the SQL that they make, and to take them apart.

use catalyst_expressions::{Attribute, AttributeSet, Expr, Name};
use catalyst_tree::TreeNode;
use catalyst_types::Row;

use crate::plan::Origin;
use crate::{Command, JoinType, Plan, PlanKind};

impl Plan {
    /// A table of rows that are already known.
    pub fn local(output: &[Attribute], rows: Vec<Row>) -> Plan {
        PlanKind::LocalRelation { output: output.to_vec(), rows: rows.into() }.into()
    }

    /// `SELECT list FROM self`.
    pub fn project(&self, list: Vec<Expr>) -> Plan {
        PlanKind::Project { list, child: self.clone() }.into()
    }

    /// `SELECT *, items FROM self`.
    pub fn extended(&self, items: impl IntoIterator<Item = Expr>) -> Plan {
        self.project(self.output().iter().map(Expr::from).chain(items).collect())
    }

    /// This plan with just the columns of `original`, in their order. A rule that adds working columns ends with this.
    pub fn with_output_of(&self, original: &Plan) -> Plan {
        if self.has_output_of(original) {
            self.clone()
        } else {
            self.project(Expr::columns(original.output()))
        }
    }

    /// The same rows, with a new id for each column that repeats an earlier one, as in `SELECT a, a`.
    pub fn with_distinct_ids(&self) -> Plan {
        if !self.repeats_a_column() {
            return self.clone();
        }
        let mut seen = AttributeSet::default();
        let item = |column| {
            if seen.insert(column) { column.into() } else { Expr::from(column).alias(column.name.clone()) }
        };
        self.project(self.output().iter().map(item).collect())
    }

    /// [`with_distinct_ids`](Self::with_distinct_ids), where a repeated name still means the first of its columns.
    pub fn with_repeats_renamed(&self) -> Plan {
        let origin = Origin { renames_repeats: true, ..Origin::default() };
        let renamed = self.with_distinct_ids();
        if renamed.is_same(self) { renamed } else { Plan::with_origin(renamed.kind().clone(), origin) }
    }

    /// `self WHERE condition`.
    pub fn filter(&self, condition: Expr) -> Plan {
        PlanKind::Filter { condition, child: self.clone() }.into()
    }

    /// `self WHERE a AND b AND ...`, or just `self` if there are no conditions.
    pub fn filter_all(&self, conditions: impl IntoIterator<Item = Expr>) -> Plan {
        Expr::all_of(conditions).map_or_else(|| self.clone(), |condition| self.filter(condition))
    }

    /// `SELECT list FROM self GROUP BY grouping`.
    pub fn aggregate(&self, grouping: Vec<Expr>, list: Vec<Expr>) -> Plan {
        PlanKind::Aggregate { grouping, list, child: self.clone() }.into()
    }

    /// `self JOIN right ON condition`.
    pub fn join(&self, right: &Plan, join_type: JoinType, condition: Option<Expr>) -> Plan {
        PlanKind::Join {
            left: self.clone(),
            right: right.clone(),
            join_type,
            condition,
            hint: Default::default(),
        }
        .into()
    }

    /// `self LIMIT limit`: each partition is cut short first, and then their union.
    pub fn limit(&self, limit: Expr) -> Plan {
        let child = PlanKind::LocalLimit { limit: limit.clone(), child: self.clone() }.into();
        PlanKind::GlobalLimit { limit, child }.into()
    }

    /// `self AS name`.
    pub fn aliased(&self, name: Vec<Name>) -> Plan {
        PlanKind::SubqueryAlias { name, child: self.clone() }.into()
    }

    /// The items of a projection or an aggregate.
    pub fn select_list(&self) -> Option<&[Expr]> {
        if let PlanKind::Project { list, .. } | PlanKind::Aggregate { list, .. } = self.kind() {
            Some(list)
        } else {
            None
        }
    }

    /// Whether this is a projection or an aggregate.
    pub fn is_select_list(&self) -> bool {
        self.select_list().is_some()
    }

    /// This projection or aggregate, with other items.
    pub fn with_select_list(&self, items: Vec<Expr>) -> Plan {
        let mut kind = self.kind().clone();
        if let PlanKind::Project { list, .. } | PlanKind::Aggregate { list, .. } = &mut kind {
            *list = items;
        }
        self.replaced_by(kind)
    }

    /// The commands of `FROM t INSERT ... INSERT ...`, which is a union of them.
    pub fn as_several_inserts(&self) -> Option<&[Plan]> {
        let PlanKind::Union(inserts) = self.kind() else { return None };
        inserts[0].as_command().map(|_| &inserts[..])
    }

    /// The command at the root, if there is one.
    pub fn as_command(&self) -> Option<&Command> {
        if let PlanKind::Command(command) = self.kind() { Some(command) } else { None }
    }
}

impl From<Command> for Plan {
    fn from(command: Command) -> Plan {
        PlanKind::Command(command).into()
    }
}
