//! The first and last steps that `EXCEPT ALL` and `INTERSECT ALL` have in common.

use catalyst_expressions::ReplicateRows;
use catalyst_logical::Generate;

use crate::prelude::*;

/// The rows of both sides together, with `N` extra columns that tell which side each came from.
pub(super) struct TaggedUnion<const N: usize> {
    plan: Plan,
    pub tags: [Expr; N],
    /// The columns that the set operation compares.
    pub columns: Vec<Expr>,
}

impl<const N: usize> TaggedUnion<N> {
    /// `SELECT left_tags, * FROM left UNION ALL SELECT right_tags, * FROM right`, with the tags called `names`.
    pub fn new(
        names: [&str; N],
        left: &Plan,
        left_tags: [Expr; N],
        right: &Plan,
        right_tags: [Expr; N],
    ) -> Self {
        let tagged = |side: &Plan, tags: [Expr; N]| {
            let tags = tags.iter().zip(names).map(|(tag, name)| tag.alias(name));
            side.project(tags.chain(Expr::columns(side.output())).collect())
        };
        // The union takes its ids from the left. Were one there twice, it would hide a column of the right.
        let left = left.with_distinct_ids();
        let plan: Plan = PlanKind::Union(vec![tagged(&left, left_tags), tagged(right, right_tags)]).into();

        // A column's type must allow for the NULLs inside the structs and arrays of either side. Whether the
        // column itself is nullable depends on the left alone, since only rows of the left can survive.
        let (tags, columns) = plan.output().split_at(N);
        let columns = columns.iter().zip(left.output()).map(|(both, left)| both.with_nullable(left.nullable));
        TaggedUnion {
            tags: std::array::from_fn(|index| (&tags[index]).into()),
            columns: columns.map(Expr::from).collect(),
            plan,
        }
    }

    /// `SELECT list FROM self GROUP BY columns`.
    pub fn per_distinct_row(&self, list: &[&[Expr]]) -> Plan {
        self.plan.aggregate(self.columns.clone(), list.concat())
    }

    /// Each row of `counted`, `copies` times over, with the columns of `left`.
    pub fn replicate(&self, counted: Plan, copies: Expr, left: &Plan) -> Plan {
        let generate = Generate {
            outer: false,
            qualifier: None,
            generator: ReplicateRows::of(copies, self.columns.clone()),
            unrequired: Vec::new(),
            // A copy equals its original, so it keeps its ids. That lets filters pass through the generator.
            generated: self.columns.iter().filter_map(Expr::to_attribute).collect(),
            child: counted,
        };
        Plan::from(PlanKind::Generate(generate)).project(Expr::columns(left.output()))
    }
}
