//! Reads a name such as ``parquet.`/data/orders` `` as a format and a path.
//!
//! It runs after `ResolveRelations`, so a real table in a database called `parquet` wins.
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'export' USING parquet SELECT 1 AS id;
//! SELECT * FROM parquet.`export`
//! ```

use catalyst_logical::{Plan, PlanKind, Properties};
use catalyst_tree::{Pattern, Rule};
use catalyst_types::Result;

use super::resolve_relations::file_relation;
use crate::Analyzer;
use crate::traverse::resolve_operators;

#[allow(clippy::upper_case_acronyms)] // Spark's name
pub(crate) struct ResolveSQLOnFile;

impl Rule<Analyzer> for ResolveSQLOnFile {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedRelation, |relation| {
            let PlanKind::UnresolvedRelation(name) = relation.kind() else { return Ok(None) };
            let [provider, path] = name.as_slice() else { return Ok(None) };
            let provider = provider.to_lowercase();
            match analyzer.environment.check_provider(&provider) {
                // It is more likely a mistyped database than a mistyped format.
                Err(error) if error.condition() == "DATA_SOURCE_NOT_FOUND" => return Ok(None),
                known => known?,
            }
            let files =
                analyzer.environment.open_files(&provider, path, &Properties::new(), None, &analyzer.conf)?;
            Ok(Some(file_relation(files)))
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_a_known_format_makes_a_name_a_path() {
        assert_eq!(operators("TABLE PARQUET.`/data`"), ["Relation [id,item] parquet"]);
        assert_eq!(refusal("TABLE sales.`/data`"), "TABLE_OR_VIEW_NOT_FOUND");
    }
}
