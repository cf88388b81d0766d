//! The relations that are clauses of SQL too. Each becomes the operator that the parser would give.

use catalyst_session::expressions::{Expr, ExprKind, GroupingKind, Subquery, SubqueryKind, lit};
use catalyst_session::logical::{JoinUsing, Plan, PlanKind};
use catalyst_session::types::{Error, Result, bail};
use catalyst_session::{JoinType, select_item};

use super::{Translator, names};
use crate::proto::aggregate::GroupType;
use crate::proto::expression::ExprType;
use crate::proto::relation::RelType;
use crate::proto::set_operation::SetOpType;
use crate::proto::{self, invalid, join, required};

impl Translator<'_> {
    /// `None` if the relation is no clause.
    pub(super) fn clause(&mut self, relation: &RelType) -> Result<Option<Plan>> {
        Ok(Some(match relation {
            RelType::Project(project) => {
                let input = if project.input.is_some() {
                    self.plan(&project.input)?
                } else {
                    PlanKind::OneRowRelation.into()
                };
                input.project(self.expressions(&project.expressions)?.into_iter().map(select_item).collect())
            }
            RelType::Filter(filter) => {
                self.plan(&filter.input)?.filter(self.expression(required(&filter.condition)?)?)
            }
            RelType::Aggregate(aggregate) if aggregate.group_type() != GroupType::Pivot => {
                self.aggregate(aggregate)?
            }
            RelType::Sort(sort) => {
                let child = self.plan(&sort.input)?;
                PlanKind::Sort { order: self.sort_orders(&sort.order)?, global: sort.is_global(), child }
                    .into()
            }
            RelType::Limit(limit) => self.plan(&limit.input)?.limit(lit(limit.limit)),
            RelType::Offset(skip) => {
                PlanKind::Offset { offset: lit(skip.offset), child: self.plan(&skip.input)? }.into()
            }
            RelType::Join(join) => self.join(join)?,
            RelType::LateralJoin(join) => self.lateral_join(join)?,
            RelType::SetOp(operation) if !operation.by_name() => self.set_operation(operation)?,
            RelType::SubqueryAlias(alias) => self
                .plan(&alias.input)?
                .aliased([names(&alias.qualifier), vec![alias.alias.as_str().into()]].concat()),
            RelType::Hint(hint) => {
                let child = self.plan(&hint.input)?;
                PlanKind::UnresolvedHint {
                    name: hint.name.as_str().into(),
                    args: self.expressions(&hint.parameters)?,
                    child,
                }
                .into()
            }
            RelType::Repartition(repartition) => {
                let partitions = partitions(repartition.num_partitions)?;
                let shuffle = repartition.shuffle();
                PlanKind::Repartition { partitions, shuffle, child: self.plan(&repartition.input)? }.into()
            }
            RelType::RepartitionByExpression(repartition) => self.repartition(repartition)?,
            RelType::UnresolvedTableValuedFunction(call) => {
                let name = self.name(&call.function_name)?;
                let args = self.expressions(&call.arguments)?;
                PlanKind::UnresolvedTableValuedFunction { name, args }.into()
            }
            RelType::Range(range) => {
                let numbers = [range.start(), range.end, range.step]
                    .into_iter()
                    .chain(range.num_partitions.map(i64::from));
                PlanKind::UnresolvedTableValuedFunction {
                    name: vec!["range".into()],
                    args: numbers.map(lit).collect(),
                }
                .into()
            }
            RelType::WithRelations(with)
                if !matches!(required(&with.root)?.rel_type, Some(RelType::Sql(_))) =>
            {
                let root = Translator { references: &with.references, ..self.clone() }
                    .frame(required(&with.root)?)?;
                // The client gives both relations a number, but they are one step.
                self.inputs.clone_from(&root.inputs);
                root.plan.clone()
            }
            _ => return Ok(None),
        }))
    }

    fn aggregate(&mut self, aggregate: &proto::Aggregate) -> Result<Plan> {
        let input = self.plan(&aggregate.input)?;
        let unnamed = |keys: &[Expr]| Vec::from_iter(keys.iter().map(|key| key.without_alias().clone()));
        let keys = self.expressions(&aggregate.grouping_expressions)?;
        let in_sets = |kind, sets| vec![ExprKind::GroupingSets { kind, sets }.into()];
        let each_alone = || unnamed(&keys).into_iter().map(|key| vec![key]).collect();
        let grouping = match aggregate.group_type() {
            GroupType::Rollup => in_sets(GroupingKind::Rollup, each_alone()),
            GroupType::Cube => in_sets(GroupingKind::Cube, each_alone()),
            GroupType::GroupingSets => {
                let sets = aggregate
                    .grouping_sets
                    .iter()
                    .map(|set| Ok(unnamed(&self.expressions(&set.grouping_set)?)));
                in_sets(GroupingKind::SetsOfLast, sets.chain([Ok(unnamed(&keys))]).collect::<Result<_>>()?)
            }
            _ => unnamed(&keys),
        };
        let list = keys.into_iter().chain(self.expressions(&aggregate.aggregate_expressions)?);
        Ok(input.aggregate(grouping, list.map(select_item).collect()))
    }

    fn join(&mut self, join: &proto::Join) -> Result<Plan> {
        let left = self.plan(&join.left)?;
        let right = self.plan(&join.right)?;
        let join_type = join_type(join.join_type());
        if join.join_data_type.is_some() {
            return Err(Error::not_implemented("joinWith"));
        }
        if join.using_columns.is_empty() {
            return Ok(left.join(&right, join_type, self.optional(&join.join_condition)?));
        }
        let using = JoinUsing::Columns(names(&join.using_columns));
        Ok(PlanKind::UnresolvedUsingJoin { left, right, join_type, using }.into())
    }

    fn lateral_join(&mut self, join: &proto::LateralJoin) -> Result<Plan> {
        let (left, join_type) = (self.plan(&join.left)?, join_type(join.join_type()));
        if !join_type.is_inner() && join_type != JoinType::LeftOuter {
            bail!("INVALID_LATERAL_JOIN_TYPE", "A lateral join is inner, cross or left outer.");
        }
        let inner = self.subquery(required(&join.right)?)?;
        let right = Subquery::new(SubqueryKind::Lateral, inner.plan.clone()).into();
        self.inputs.push(inner);
        Ok(PlanKind::LateralJoin { left, right, join_type, condition: self.optional(&join.join_condition)? }
            .into())
    }

    fn set_operation(&mut self, operation: &proto::SetOperation) -> Result<Plan> {
        let left = self.plan(&operation.left_input)?;
        let right = self.plan(&operation.right_input)?;
        let all = operation.is_all();
        Ok(Plan::from(match operation.set_op_type() {
            SetOpType::Except => PlanKind::Except { left, right, all },
            SetOpType::Intersect => PlanKind::Intersect { left, right, all },
            SetOpType::Union if all => PlanKind::Union(vec![left, right]),
            SetOpType::Union => PlanKind::Distinct(PlanKind::Union(vec![left, right]).into()),
            SetOpType::Unspecified => return Err(invalid("A set operation does not say which it is.")),
        }))
    }

    /// A client asks for ranges by giving sort orders as the keys.
    fn repartition(&mut self, repartition: &proto::RepartitionByExpression) -> Result<Plan> {
        let child = self.plan(&repartition.input)?;
        let mut by_range = false;
        let mut keys = Vec::new();
        for key in &repartition.partition_exprs {
            keys.push(match &key.expr_type {
                Some(ExprType::SortOrder(order)) => {
                    by_range = true;
                    let order =
                        Some(self.sort_order(order)?).filter(|order| order.ascending && order.nulls_first);
                    order
                        .ok_or_else(|| {
                            Error::not_implemented("repartitionByRange in another order than the default")
                        })?
                        .child
                }
                _ => self.expression(key)?,
            });
        }
        let partitions = repartition.num_partitions.map(partitions).transpose()?;
        Ok(PlanKind::RepartitionByExpression { keys, by_range, partitions, child }.into())
    }
}

fn partitions(count: i32) -> Result<usize> {
    usize::try_from(count)
        .ok()
        .filter(|count| *count > 0)
        .ok_or_else(|| invalid("There must be at least one partition."))
}

fn join_type(message: join::JoinType) -> JoinType {
    match message {
        join::JoinType::Inner | join::JoinType::Unspecified => JoinType::Inner,
        join::JoinType::Cross => JoinType::Cross,
        join::JoinType::FullOuter => JoinType::FullOuter,
        join::JoinType::LeftOuter => JoinType::LeftOuter,
        join::JoinType::RightOuter => JoinType::RightOuter,
        join::JoinType::LeftSemi => JoinType::LeftSemi,
        join::JoinType::LeftAnti => JoinType::LeftAnti,
    }
}
