//! From a client's tree of messages to a `DataFrame`.
//!
//! The tree is translated from its leaves up, and each step is analyzed at once, as in a Rust program or in Spark's own
//! `Dataset`. So a step such as `fillna` can look at its input's columns, and `df.price` can find those of `df`.

mod catalog;
mod clauses;
mod commands;
mod expressions;
mod kept;
mod lineage;
mod listings;
mod literals;
mod methods;
mod sources;

use std::rc::Rc;

use catalyst_session::expressions::Name;
use catalyst_session::logical::Plan;
use catalyst_session::tree::with_stack;
use catalyst_session::types::{Dialect, Result};
use catalyst_session::{DataFrame, Session};
pub use kept::Kept;
use lineage::Frame;

use crate::proto::relation::RelType;
use crate::proto::set_operation::SetOpType;
use crate::proto::{Relation, required};

/// Translates one relation, and knows what its expressions can see.
#[derive(Clone)]
pub struct Translator<'a> {
    session: &'a Session,
    kept: &'a Kept,
    dialect: Dialect,
    plan_id: Option<i64>,
    /// The relations that its subqueries can name by their ids.
    references: &'a [Relation],
    /// Its inputs, once they are translated.
    inputs: Vec<Rc<Frame>>,
    /// In a subquery, the inputs of the operator that holds it.
    outer: Vec<Rc<Frame>>,
}

impl<'a> Translator<'a> {
    pub fn new(session: &'a Session, kept: &'a Kept) -> Translator<'a> {
        let dialect = session.conf().dialect();
        Translator {
            session,
            kept,
            dialect,
            plan_id: None,
            references: &[],
            inputs: Vec::new(),
            outer: Vec::new(),
        }
    }

    pub fn data_frame(&self, relation: &Relation) -> Result<DataFrame> {
        self.frame(relation)?.analyzed.clone()
    }

    fn frame(&self, relation: &Relation) -> Result<Rc<Frame>> {
        let kind = required(&relation.rel_type)?;
        let mut own = Translator { plan_id: relation.plan_id(), inputs: Vec::new(), ..self.clone() };
        let built = with_stack(|| -> Result<_> {
            Ok(match own.clause(kind)? {
                Some(plan) => (self.session.data_frame(plan.clone()), Some(plan)),
                None => (own.method(kind), None),
            })
        });
        let (plan, analyzed) = match built? {
            (Ok(rows), _) => {
                self.kept.as_persisted(relation, rows, self.session).map(|rows| (rows.rows(), Ok(rows)))?
            }
            // A correlated subquery makes sense only inside the query around it, and is analyzed with that.
            (Err(error), Some(plan)) if !self.outer.is_empty() => (plan, Err(error)),
            (Err(error), _) => return Err(error),
        };
        // As in Spark, the columns of a union are those of neither input.
        if matches!(kind, RelType::SetOp(operation) if operation.set_op_type() == SetOpType::Union) {
            own.inputs.clear();
        }
        let renews_ids = matches!(kind, RelType::Deduplicate(_));
        Ok(Rc::new(Frame { id: own.plan_id, plan, analyzed, inputs: own.inputs, renews_ids }))
    }

    /// Translates an input, whose columns this relation's expressions can then see.
    fn add_input(&mut self, input: &Option<Box<Relation>>) -> Result<Rc<Frame>> {
        let frame = self.frame(required(input)?)?;
        self.inputs.push(frame.clone());
        Ok(frame)
    }

    /// An input for an operator.
    fn plan(&mut self, input: &Option<Box<Relation>>) -> Result<Plan> {
        Ok(self.add_input(input)?.plan.clone())
    }

    /// An input for a method, which needs to know its columns.
    fn rows(&mut self, input: &Option<Box<Relation>>) -> Result<DataFrame> {
        self.add_input(input)?.analyzed.clone()
    }

    /// A query that can read this relation's inputs.
    fn subquery(&self, relation: &Relation) -> Result<Rc<Frame>> {
        Translator { outer: self.inputs.clone(), ..self.clone() }.frame(relation)
    }

    /// The parts of the name of a table, a database or a function.
    fn name(&self, written: &str) -> Result<Vec<Name>> {
        catalyst_parser::parse_name(written, &self.session.conf())
    }
}

impl Relation {
    /// The number that the client gave the DataFrame.
    fn plan_id(&self) -> Option<i64> {
        self.common.as_ref()?.plan_id
    }
}

fn texts(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn names(names: &[String]) -> Vec<Name> {
    names.iter().map(|name| name.as_str().into()).collect()
}
