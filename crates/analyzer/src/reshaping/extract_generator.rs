//! Moves each generator, in a select list or a `LATERAL VIEW`, into a `Generate` operator.
//!
//! A select list gives one row for each input row, so it cannot hold a function that gives several.
//!
//! ```sql
//! SELECT id, explode(array(1, 2)) FROM range(2)
//! ```

use catalyst_expressions::{Attribute, Body, Expr, ExprKind, Name};
use catalyst_logical::{Generate, Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};

use crate::Analyzer;
use crate::references::{starts_with_word, supply_missing_columns};
use crate::traverse::resolve_operators;

pub(crate) struct ExtractGenerator;

impl Rule<Analyzer> for ExtractGenerator {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Generator | Pattern::Generate, |operator| match operator.kind() {
            PlanKind::UnresolvedGenerate { generator, outer, qualifier, names, child }
                if generator.is_resolved() =>
            {
                let generated = generate(generator, names, *outer, qualifier.clone(), child)?;
                Ok(Some(supply_missing_columns(&generated)))
            }
            PlanKind::Project { list, .. } | PlanKind::Aggregate { list, .. } if is_ready(list)? => {
                let aggregates = matches!(operator.kind(), PlanKind::Aggregate { .. })
                    || operator.holds(Pattern::AggregateCall);
                if aggregates { above_aggregate(operator, list) } else { extract(operator, list) }.map(Some)
            }
            _ => Ok(None),
        })
    }
}

/// Whether `expr` is a call of a generator.
pub(crate) fn is_generator(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::Call { function, .. } if matches!(function.body, Body::Generator { .. }))
}

/// The call and the names that it is given, if an item of a select list is a resolved generator.
fn as_generator(item: &Expr) -> Option<(&Expr, &[Name])> {
    let (call, names) = match item.kind() {
        ExprKind::UnresolvedAlias(call) => (call, &[][..]),
        ExprKind::Alias { child, name, .. } => (child, std::slice::from_ref(name)),
        ExprKind::MultiAlias { child, names } => (child, &names[..]),
        _ => return None,
    };
    (is_generator(call) && call.is_resolved()).then_some((call, names))
}

/// Whether a select list has a generator, and nothing unresolved but what names a generated column.
fn is_ready(list: &[Expr]) -> Result<bool> {
    let mut generated = Vec::new();
    for (call, names) in list.iter().filter_map(as_generator) {
        generated.extend_from_slice(
            generate(call, names, false, None, &PlanKind::OneRowRelation.into())?.output(),
        );
    }
    let is_generated = |part: &Expr| generated.iter().any(|column| starts_with_word(part, &column.name));
    let can_wait =
        |item: &Expr| item.is_resolved() || as_generator(item).is_some() || item.nodes().any(is_generated);
    Ok(!generated.is_empty() && list.iter().all(can_wait))
}

fn extract(project: &Plan, list: &[Expr]) -> Result<Plan> {
    let (mut child, mut items) = (project.children()[0].clone(), Vec::new());
    for item in list {
        let Some((call, names)) = as_generator(item) else {
            items.push(item.clone());
            continue;
        };
        let passed_on = child.output().len();
        child = generate(call, names, false, None, &child)?;
        items.extend(Expr::columns(&child.output()[passed_on..]));
    }
    Ok(project.replaced_by(PlanKind::Project { list: items, child }))
}

/// A generator's arguments are computed for each group, and its rows are made afterwards.
fn above_aggregate(select: &Plan, list: &[Expr]) -> Result<Plan> {
    if list.iter().filter_map(as_generator).count() > 1 {
        bail!(
            "UNSUPPORTED_GENERATOR.MULTI_GENERATOR",
            "A select list that aggregates can have one generator."
        );
    }
    let mut below = Vec::new();
    let mut compute = |item: Expr| {
        below.push(item.clone());
        item.to_attribute().map_or(item, Expr::from)
    };
    let mut arguments = 0..;
    let mut split = |item: &Expr| match as_generator(item) {
        Some(_) => item.map_children(|call| {
            call.map_children(|arg| {
                let name = format!("_gen_input_{}", arguments.next().unwrap_or(0));
                if arg.is_foldable() { arg.clone() } else { compute(arg.alias(name)) }
            })
        }),
        None => compute(item.clone()),
    };
    let above = list.iter().map(&mut split).collect();
    Ok(select.with_select_list(below).project(above))
}

/// The `Generate` for `call` over `child`. Its columns have the generator's own names unless `names` are given.
pub(crate) fn generate(
    call: &Expr,
    names: &[Name],
    outer: bool,
    qualifier: Option<Name>,
    child: &Plan,
) -> Result<Plan> {
    let ExprKind::Call { function, args, .. } = call.kind() else { return not_a_generator(call) };
    let Body::Generator { generator, outer: is_outer } = function.body else { return not_a_generator(call) };
    if args.iter().any(|arg| arg.contains(Pattern::Generator)) {
        bail!("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "One generator cannot be inside another.");
    }
    let (fields, outer) = (generator.element_schema(args)?, outer || is_outer);
    if !names.is_empty() && names.len() != fields.len() {
        bail!(
            "UDTF_ALIAS_NUMBER_MISMATCH",
            "`{}` gives {} columns, but {} names were given.",
            function.name,
            fields.len(),
            names.len()
        );
    }
    let mut generated = Attribute::from_fields(&fields);
    for (index, column) in generated.iter_mut().enumerate() {
        column.name = names.get(index).unwrap_or(&column.name).clone();
        column.nullable |= outer;
        column.qualifier = qualifier.iter().cloned().collect();
    }
    let generator = Expr::new(ExprKind::Generator { generator, args: args.clone() }, call.span());
    Ok(PlanKind::Generate(Generate {
        generator,
        unrequired: Vec::new(),
        generated,
        outer,
        qualifier,
        child: child.clone(),
    })
    .into())
}

fn not_a_generator(call: &Expr) -> Result<Plan> {
    bail!("UNSUPPORTED_GENERATOR.NOT_GENERATOR", "\"{}\" gives one value, not rows.", call.column_name())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_generator_must_be_a_whole_item() {
        let plan = operators("SELECT id, posexplode(array(item)) AS (n, x) FROM orders");
        assert_eq!(plan[..2], ["Project [id, n, x]", "Generate posexplode(array(item)), false, [n, x]"]);
        assert_eq!(columns("SELECT explode(array(min(id), max(id))) FROM orders"), "col: bigint");
        assert_eq!(
            refusal("SELECT size(explode(array(array(1))))"),
            "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS"
        );
    }
}
