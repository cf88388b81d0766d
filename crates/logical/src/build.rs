//! Short ways to build plans, so that rules read like the SQL that they make.

use catalyst_expressions::{Attribute, Expr, Name};
use catalyst_types::Row;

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
