//! Adds an optimizer rule that turns `length(s) = 0` into `s = ''`.

use catalyst_session::expressions::{ComparisonOp, Expr, ExprKind, lit};
use catalyst_session::functions::LENGTH;
use catalyst_session::logical::Plan;
use catalyst_session::tree::{Pattern, Rule};
use catalyst_session::types::{DataType, Result, SqlConf};
use catalyst_session::{PlanPhase, Session, UserOptimizer};

struct CompareWithEmptyString;

impl Rule<UserOptimizer> for CompareWithEmptyString {
    fn apply(&self, plan: &Plan, _: &UserOptimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::Comparison, rewrite))
    }
}

fn rewrite(expr: &Expr) -> Option<Expr> {
    let ExprKind::Comparison { op: ComparisonOp::Equal, left, right } = expr.kind() else { return None };
    let [text] = left.as_call(&LENGTH)? else { return None };
    // `length` also takes binary values, which cannot be compared with a string as they are.
    let applies = *text.data_type() == DataType::String && right.as_literal()?.as_integer() == Some(0);
    applies.then(|| text.equals(&lit("")))
}

fn main() -> Result<()> {
    let sql = "SELECT id, length(repeat('x', int(nullif(id, 2)))) = 0 AS is_empty FROM range(3)";
    let session = Session::new(SqlConf::default())?;
    let without_rule = session.sql(sql)?.collect()?;

    session.add_optimizer_rule(&CompareWithEmptyString);
    let query = session.sql(sql)?;
    query.show()?;
    assert_eq!(query.collect()?, without_rule);

    let steps = query.query_execution().steps_up_to(PlanPhase::Optimized)?;
    let step = &steps.last().expect("some rule fires").firing;
    let plans = step.map(|plan| plan.outline(&session.conf()));
    println!("{} ({})\n{}\n{}", step.rule, step.batch, plans.before, plans.after);
    assert_eq!(step.rule, "CompareWithEmptyString");
    Ok(())
}
