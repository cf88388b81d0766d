//! `TRUNCATE TABLE` replaces the files of a table, or of some partitions, with none, in the one step that an overwrite
//! takes.

use std::collections::BTreeSet;

use catalyst_expressions::Name;
use catalyst_logical::PartitionSpec;
use catalyst_types::{Result, bail};

use super::CommandContext;
use super::partitions::{not_found, require_partitioned};
use super::table_write::{Replaces, TableWrite};

pub(super) fn run(name: &[Name], spec: &PartitionSpec, cx: &CommandContext) -> Result<()> {
    let (edit, table) = cx.edit_table(&cx.require_table(name)?.name)?;
    if !table.is_managed() {
        bail!(
            "CANNOT_TRUNCATE_EXTERNAL_TABLE",
            "{} was given a location, so its files are not the catalog's to delete.",
            table.name.quoted()
        );
    }
    if !spec.is_empty() {
        require_partitioned(&table)?;
    }
    let values = spec.resolve(&table, cx.zone())?;
    let replaces = if values.is_empty() {
        Replaces::Matching(values)
    } else if values.iter().all(Option::is_some) && table.partitions_matching(&values, cx.zone())?.is_empty()
    {
        return Err(not_found(spec, &table));
    } else {
        Replaces::FilesOfMatching(values)
    };
    TableWrite::start(&table, cx)?.commit(&BTreeSet::new(), replaces, edit, table.clone(), cx)
}
