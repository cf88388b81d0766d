//! Parses the DDL schema of `from_json` and `from_csv`, which decides the type of the call.
//!
//! The functions cannot do so themselves, because the parser stands on them. So the schema is respelled here in
//! Spark's JSON form, which they do read.
//!
//! ```sql
//! SELECT from_json(item, 'size INT').size FROM orders
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_functions::{FROM_CSV, FROM_JSON, declared_schema, schema_argument};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule};
use catalyst_types::{Error, Result, Value};

use crate::Analyzer;
use crate::traverse::resolve_expressions;

pub(crate) struct ResolveSchemaArguments;

impl Rule<Analyzer> for ResolveSchemaArguments {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::Call, |call| respell(call, analyzer))
    }
}

fn respell(call: &Expr, analyzer: &Analyzer) -> Result<Option<Expr>> {
    let ExprKind::Call { function, args, dialect } = call.kind() else { return Ok(None) };
    let takes_schema = function.is(&FROM_JSON) || function.is(&FROM_CSV);
    if !takes_schema || !args[1].is_foldable() || declared_schema(&args[1]).is_ok() {
        return Ok(None);
    }
    let Value::String(text) = args[1].eval(&[])? else { return Ok(None) };
    let mut args = args.clone();
    args[1] = schema_argument(&analyzer.environment.parse_schema(&text, &analyzer.conf)?);
    // The JSON form is read back to a depth of 128, and a struct takes three levels of it.
    declared_schema(&args[1]).map_err(|_| Error::not_implemented("a schema that is nested this deeply"))?;
    Ok(Some(function.call(args, *dialect).at(call.span())))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn any_constant_can_give_the_schema() {
        assert_eq!(columns("SELECT from_json(item, 'size INT').size AS s FROM orders"), "s: int");
        assert_eq!(
            columns("SELECT from_csv(item, schema_of_csv('1')) AS s FROM orders"),
            "s: struct<_c0:int>"
        );
        assert_eq!(refusal("SELECT from_json(item, item) FROM orders"), "INVALID_SCHEMA.NON_STRING_LITERAL");
        assert_eq!(
            refusal("SELECT from_csv(item, 'ARRAY<INT>') FROM orders"),
            "INVALID_SCHEMA.NON_STRUCT_TYPE"
        );
    }
}
