//! `spark.read`.

use std::sync::Arc;

use catalyst_expressions::Attribute;
use catalyst_logical::{PlanKind, Properties};
use catalyst_types::{Result, Schema, bail};

use crate::{DataFrame, Session};

impl Session {
    /// The files at each of `paths`, read by a data source such as `csv`. Without a `schema`, their columns are inferred
    /// for each path, and matched by name.
    pub fn read(
        &self,
        provider: &str,
        paths: &[&str],
        options: &Properties,
        schema: Option<Schema>,
    ) -> Result<DataFrame> {
        let open = |path: &&str| {
            let source = self.workspace.open_files(provider, path, options, schema.clone(), &self.conf())?;
            let output = Attribute::from_fields(&source.schema);
            self.data_frame(PlanKind::Relation { output, source: Arc::new(source) }.into())
        };
        let parts: Vec<_> = paths.iter().map(open).collect::<Result<_>>()?;
        match &parts[..] {
            [] => bail!("UNABLE_TO_INFER_SCHEMA", "No path is given to read {provider} files from."),
            [only] => Ok(only.clone()),
            [first, rest @ ..] if rest.iter().all(|part| part.schema() == first.schema()) => {
                self.data_frame(PlanKind::Union(parts.iter().map(DataFrame::rows).collect()).into())
            }
            [first, rest @ ..] => {
                rest.iter().try_fold(first.clone(), |all, next| all.union_by_name(next, true))
            }
        }
    }
}
