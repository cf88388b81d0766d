//! `LOAD DATA`: puts files into a Hive table as they are, without reading them.
//!
//! ```sql
//! LOAD DATA LOCAL INPATH 'logs/mon.tsv' INTO TABLE logs PARTITION (day = 'mon')
//! ```

use catalyst_logical::command::LoadData;
use catalyst_storage::{DataFile, InputFile, Staging, expand, list_files};
use catalyst_types::{Error, Result, bail};

use super::CommandContext;
use super::partitions::all_values;
use super::table_write::{Replaces, TableWrite};
use crate::job::check_cancelled;

pub(super) fn run(command: &LoadData, cx: &CommandContext) -> Result<()> {
    let table = cx.require_table(&command.table)?;
    if !table.is_hive() {
        bail!(
            "OPERATION_NOT_ALLOWED",
            "LOAD DATA is for Hive tables, and {} is not one.",
            table.name.quoted()
        );
    }
    let name = table.partition_name(&all_values(&command.partition, &table, cx)?, cx.zone())?;
    let files = files_to_load(command, cx)?;
    let write = TableWrite::start(&table, cx)?;
    let root = cx.stored(table.location())?.resolved();
    let directory = write.directory(&name)?;
    for (number, file) in files.iter().enumerate() {
        if file.location.resolved().below(&root).is_some() {
            bail!("OPERATION_NOT_ALLOWED", "{} is inside the table already.", file.location);
        }
        copy(file, number, &directory)?;
    }
    let (mut edit, now) = cx.edit_table(&table.name)?;
    files.iter().filter(|_| !command.is_local).for_each(|file| edit.delete(&file.location));
    let replaces = if command.overwrite { Replaces::Written } else { Replaces::Nothing };
    write.commit(&[name].into(), replaces, edit, now, cx)
}

fn files_to_load(command: &LoadData, cx: &CommandContext) -> Result<Vec<DataFile>> {
    let roots = match expand(&cx.resolve_directory(&command.path, command.is_local)?) {
        Err(catalyst_storage::Error::NotFound(path)) => {
            bail!("LOAD_DATA_PATH_NOT_EXISTS", "There is nothing at {path}.")
        }
        roots => roots?,
    };
    Ok(roots.iter().map(list_files).collect::<Result<Vec<_>, _>>()?.concat())
}

/// The copy's name is unique, and ends as the original's does, which says how it is compressed.
fn copy(file: &DataFile, number: usize, directory: &Staging) -> Result<()> {
    check_cancelled()?;
    let mut output =
        directory.create_file(&format!("part-{number:05}-{}-{}", directory.id(), file.location.name()))?;
    let copied = std::io::copy(&mut InputFile::open(&file.location)?, &mut output);
    copied
        .map(drop)
        .map_err(|error| Error::new("IO_ERROR", format!("Could not copy {}: {error}.", file.location)))
}
