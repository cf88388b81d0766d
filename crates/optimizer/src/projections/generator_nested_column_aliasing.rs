//! The part of `ColumnPruning` for an array of structs that is exploded.
//!
//! If only one field of the elements is read, the array of that field is exploded instead.
//!
//! ```sql
//! SELECT e.p FROM VALUES (array(named_struct('p', 1, 'q', 2))) AS n(v) LATERAL VIEW explode(v) AS e
//! ```

use catalyst_functions::array_struct_field;
use catalyst_logical::Generate;
use catalyst_types::Dialect;

use crate::columns::named;
use crate::prelude::*;

/// `reader`, a projection, over a generator that makes only the field that it reads.
pub(super) fn explode_one_field(reader: &Plan, dialect: Dialect) -> Option<Plan> {
    let PlanKind::Project { list, child } = reader.kind() else { return None };
    let PlanKind::Generate(generate) = child.kind() else { return None };
    let ExprKind::Generator { generator, args } = generate.generator.kind() else { return None };
    let ([array], [element]) = (&args[..], &generate.generated[..]) else { return None };
    let is_element = |expr: &Expr| expr.as_attribute().is_some_and(|column| column.id == element.id);
    let (field, ordinal, name) = list.iter().flat_map(Expr::nodes).find_map(|part| match part.kind() {
        ExprKind::GetStructField { child, ordinal, name } if is_element(child) => {
            Some((part, *ordinal, name))
        }
        _ => None,
    })?;
    let value = Attribute { data_type: field.data_type().clone(), nullable: true, ..element.with_fresh_id() };
    let read_value = |part: &Expr| part.semantic_eq(field).then(|| Expr::from(&value));
    let list: Vec<Expr> =
        list.iter().map(|item| item.transform_down(Pattern::GetStructField, read_value)).collect();
    let reads_more = list.iter().flat_map(Expr::nodes).any(is_element);
    if generator.name() != "explode" || array.as_attribute().is_none() || reads_more {
        return None;
    }
    let (definition, fields) =
        named(&format!("_extract_{name}"), array_struct_field(array.clone(), ordinal, name, dialect));
    let input = generate.child.extended([definition]);
    let generator = generate.generator.map_children(|_| fields.clone());
    let narrower = Generate { generator, generated: vec![value], child: input, ..generate.clone() };
    Some(Plan::from(PlanKind::Generate(narrower)).project(list))
}

#[cfg(test)]
mod tests {
    use catalyst_types::SqlConf;

    use crate::testing::optimized;

    const EXPLODED: &str =
        "(SELECT collect_list(named_struct('p', a, 'q', b)) AS v FROM t) LATERAL VIEW explode(v) AS e";

    #[test]
    fn one_field_is_exploded_alone() {
        optimized(&format!("SELECT e.p FROM {EXPLODED}"), &SqlConf::default()).has("explode(_extract_p)");
    }

    #[test]
    fn two_need_the_whole_element() {
        optimized(&format!("SELECT e.p, e.q FROM {EXPLODED}"), &SqlConf::default()).has("explode(v)");
    }
}
