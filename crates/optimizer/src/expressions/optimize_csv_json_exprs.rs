//! Has `from_json` and `from_csv` convert only the field that is taken from their result.
//!
//! A call with options is left alone, since `FAILFAST` must see every field. So is the field for malformed
//! records, which any other field may be the cause of.
//!
//! ```sql
//! SELECT from_json(s, 'item STRING, size INT').size FROM t
//! ```

use catalyst_functions::{
    FROM_CSV, FROM_JSON, PRUNED_FROM_CSV, array_struct_field, declared_schema, schema_argument,
};
use catalyst_types::settings::JSON_EXPRESSION_OPTIMIZATION;

use crate::prelude::*;

pub(crate) struct OptimizeCsvJsonExprs;

impl Rule<Optimizer> for OptimizeCsvJsonExprs {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::Call, |expr| match expr.kind() {
            ExprKind::GetStructField { child, ordinal, name } => {
                let child = pruned(child, *ordinal, optimizer)?;
                Some(ExprKind::GetStructField { child, ordinal: 0, name: name.clone() }.into())
            }
            ExprKind::Call { function, args, dialect } if function.name == "getarraystructfields" => {
                let array = pruned(&args[0], args[1].as_literal()?.as_integer()? as usize, optimizer)?;
                Some(array_struct_field(array, 0, args[2].as_literal()?.as_str()?, *dialect))
            }
            _ => None,
        }))
    }
}

/// A `call` that gives only the field at `ordinal`.
fn pruned(call: &Expr, ordinal: usize, optimizer: &Optimizer) -> Option<Expr> {
    let ExprKind::Call { function, args, dialect } = call.kind() else { return None };
    let [text, schema] = &args[..] else { return None };
    let wanted = || only_field(&declared_schema(schema).ok()?, ordinal).as_ref().map(schema_argument);
    if function.is(&FROM_JSON) && optimizer.conf.get(&JSON_EXPRESSION_OPTIMIZATION) {
        Some(FROM_JSON.call(vec![text.clone(), wanted()?], *dialect))
    } else if function.is(&FROM_CSV) {
        Some(PRUNED_FROM_CSV.call(vec![text.clone(), schema.clone(), wanted()?], *dialect))
    } else {
        None
    }
}

/// A struct, or an array of structs, with one of its several fields.
fn only_field(schema: &DataType, ordinal: usize) -> Option<DataType> {
    match schema {
        DataType::Array(array) => {
            Some(DataType::array(only_field(&array.element, ordinal)?, array.contains_null))
        }
        DataType::Struct(fields) if fields.len() > 1 && &*fields[ordinal].name != "_corrupt_record" => {
            Some(DataType::Struct([fields[ordinal].as_nullable()].into()))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn unread_fields_go() {
        after(OptimizeCsvJsonExprs, "SELECT from_json(s, 'x INT, y DATE').y AS y FROM t")
            .has("from_json(StructField(y,DateType,true), s,");
        after(OptimizeCsvJsonExprs, "SELECT from_json(s, 'ARRAY<STRUCT<x: INT, y: DATE>>').y AS y FROM t")
            .has("from_json(ArrayType(StructType(StructField(y,DateType,true)),true), s,");
        after(OptimizeCsvJsonExprs, "SELECT from_csv(s, 'x INT, y DATE').y AS y FROM t")
            .has("Some(StructType(StructField(y,DateType,true)))).y");
    }

    #[test]
    fn what_depends_on_every_field_stays() {
        let strict = "from_json(s, 'x INT, y DATE', map('mode', 'FAILFAST')).y";
        let corrupt = "from_json(s, 'x INT, _corrupt_record STRING')._corrupt_record";
        after(OptimizeCsvJsonExprs, &format!("SELECT {strict}, {corrupt} FROM t")).is_unchanged();
    }
}
