//! `TRUNCATE TABLE` replaces a table's files with none, in the one step that an overwrite takes.

use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_formats::storage_error;
use catalyst_logical::TableType;
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result, bail};

use super::CommandContext;
use super::publish::require_location;

pub(super) fn run(name: &[Name], cx: &CommandContext) -> Result<()> {
    let is_a_view = || {
        Error::new(
            "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
            format!("{} is a view, and has no rows of its own.", quote_parts(name)),
        )
    };
    if cx.catalog().temp_view(name).is_some() {
        return Err(is_a_view());
    }
    let table =
        cx.catalog().warehouse().table(&cx.table_name(name)?)?.ok_or_else(|| Catalog::not_found(name))?;
    match table.table_type {
        TableType::View => Err(is_a_view()),
        TableType::External => bail!(
            "CANNOT_TRUNCATE_EXTERNAL_TABLE",
            "{} was given a location, so its files are not the catalog's to delete.",
            table.name.quoted()
        ),
        TableType::Managed => {
            let files = cx.workspace.locate(require_location(&table.storage)?)?;
            cx.stage(&files, true)?.publish().map_err(storage_error)
        }
    }
}
