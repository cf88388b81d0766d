//! `InsertIntoDataSourceDirCommand`: writes a query's rows to a directory as Parquet, CSV, JSON or text.
//!
//! ```sql
//! INSERT OVERWRITE DIRECTORY 'missing' USING csv OPTIONS (header 'true') SELECT * FROM orders
//! ```

use catalyst_formats::data_source;
use catalyst_logical::command::InsertIntoDataSourceDirCommand;
use catalyst_types::Result;

use super::CommandContext;
use super::publish::{failed_inserting, require_location};

pub(super) fn run(command: &InsertIntoDataSourceDirCommand, cx: &CommandContext) -> Result<()> {
    let location = require_location(&command.storage)?;
    let format = data_source(&command.provider, &command.storage.properties, cx.conf)?;
    let target = cx.resolve_directory(location, false)?;
    let query = (cx.plan_query)(&command.query)?;
    cx.write(&query, &*format, &command.query.schema(), &target, command.overwrite)
        .map_err(failed_inserting(location))
}
