//! `ADD`, `DROP` and `RENAME` of partitions, and `MSCK REPAIR TABLE`.
//!
//! The catalog says which partitions a table has. A directory that it does not know of is no part of the table, until a
//! repair adds it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use catalyst_logical::{CatalogTable, Partition, PartitionSpec, TableName, partition_name};
use catalyst_storage::{Location, list_tree};
use catalyst_types::{Error, Result, Row, bail};

use super::CommandContext;
use super::edit::Edit;

pub(super) fn require_partitioned(table: &CatalogTable) -> Result<()> {
    if table.partition_columns.is_empty() {
        bail!(
            "INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY",
            "{} is not partitioned.",
            table.name.quoted()
        );
    }
    Ok(())
}

pub(super) fn not_found(spec: &PartitionSpec, table: &CatalogTable) -> Error {
    Error::new("PARTITIONS_NOT_FOUND", format!("{} has no partition {spec}.", table.name.quoted()))
}

fn already_exists(spec: &PartitionSpec, table: &CatalogTable) -> Error {
    Error::new(
        "PARTITIONS_ALREADY_EXIST",
        format!("{} has the partition {spec} already.", table.name.quoted()),
    )
}

/// The values of a clause that must give one to each partition column.
pub(super) fn all_values(spec: &PartitionSpec, table: &CatalogTable, cx: &CommandContext) -> Result<Row> {
    spec.resolve(table, cx.zone())?.into_iter().collect::<Option<_>>().ok_or_else(|| spec.mismatch(table))
}

/// The name of the one partition that `spec` stands for, if it exists.
fn find(spec: &PartitionSpec, table: &CatalogTable, cx: &CommandContext) -> Result<Option<String>> {
    let values: Vec<_> = all_values(spec, table, cx)?.into_iter().map(Some).collect();
    Ok(table.partitions_matching(&values, cx.zone())?.first().map(|name| name.to_string()))
}

/// Like [`find`], where it must exist.
pub(super) fn require(spec: &PartitionSpec, table: &CatalogTable, cx: &CommandContext) -> Result<String> {
    find(spec, table, cx)?.ok_or_else(|| not_found(spec, table))
}

/// The entry of the partition that `spec` stands for.
pub(super) fn entry<'a>(
    spec: &PartitionSpec,
    table: &'a mut CatalogTable,
    cx: &CommandContext,
) -> Result<&'a mut Partition> {
    let name = require(spec, table, cx)?;
    Ok(Arc::make_mut(&mut table.partitions).entry(name).or_default())
}

fn known_values(table: &CatalogTable, cx: &CommandContext) -> Result<HashSet<Row>> {
    table.partitions.keys().map(|name| table.partition_values(name, cx.zone())).collect()
}

pub(super) fn add(
    table: &mut CatalogTable,
    added: &[(PartitionSpec, Option<String>)],
    if_not_exists: bool,
    cx: &CommandContext,
) -> Result<()> {
    require_partitioned(table)?;
    let mut known = known_values(table, cx)?;
    for (spec, location) in added {
        let values = all_values(spec, table, cx)?;
        let name = table.partition_name(&values, cx.zone())?;
        if known.insert(values) {
            let location = location.as_ref().map(|path| locate(path, table, cx)).transpose()?;
            if !cx.is_draft() {
                cx.stored(location.as_ref().unwrap_or(&table.location_of(&name)))?.create_directory()?;
            }
            Arc::make_mut(&mut table.partitions).insert(name, Partition { location, ..Partition::default() });
        } else if !if_not_exists {
            return Err(already_exists(spec, table));
        }
    }
    table.statistics = None;
    Ok(())
}

/// Reads the location that a partition is given. A relative one starts from its table's directory.
pub(super) fn locate(path: &str, table: &CatalogTable, cx: &CommandContext) -> Result<String> {
    let location = cx.locate(path)?;
    let is_relative = !path.starts_with('/') && !path.contains(":/");
    Ok(if is_relative { cx.stored(&format!("{}/{path}", table.location()))? } else { location }.to_string())
}

/// The files of an external table stay.
pub(super) fn drop(
    name: &TableName,
    specs: &[PartitionSpec],
    if_exists: bool,
    cx: &CommandContext,
) -> Result<()> {
    let (mut edit, table) = cx.edit_table(name)?;
    require_partitioned(&table)?;
    let mut after = CatalogTable { statistics: None, ..table.clone() };
    let mut deleted = Vec::new();
    for spec in specs {
        let names = table.partitions_matching(&spec.resolve(&table, cx.zone())?, cx.zone())?;
        if names.is_empty() && !if_exists {
            return Err(not_found(spec, &table));
        }
        for name in names {
            Arc::make_mut(&mut after.partitions).remove(name);
            deleted.extend(table.is_managed().then(|| cx.stored(&table.location_of(name))).transpose()?);
        }
    }
    deleted.retain(|directory| !is_in_use(directory, &after));
    deleted.iter().try_for_each(|directory| edit.delete_directory(directory))?;
    delete_emptied_parents(&deleted, &mut edit);
    edit.put_table(after)?;
    edit.commit()
}

/// Whether `directory` is or holds that of the table, or that of a partition which was given a location.
fn is_in_use(directory: &Location, table: &CatalogTable) -> bool {
    let given = table.partitions.values().filter_map(|partition| partition.location.as_deref());
    let inside = format!("{directory}/");
    given.chain([table.location()]).any(|location| format!("{location}/").starts_with(&inside))
}

/// Has the commit remove `country=se` if its last day is among the `directories` that go.
fn delete_emptied_parents<'a>(directories: impl IntoIterator<Item = &'a Location>, edit: &mut Edit) {
    let parents = directories.into_iter().flat_map(|directory| {
        std::iter::successors(directory.parent(), Location::parent)
            .take_while(|parent| parent.name().contains('='))
    });
    // A directory sorts before those inside it, which must go first.
    let by_name: BTreeMap<_, _> = parents.map(|parent| (parent.to_string(), parent)).collect();
    by_name.values().rev().for_each(|parent| edit.delete_if_empty(parent));
}

/// The directory of a managed table's partition moves with its name. Any other stays where it is.
pub(super) fn rename(
    name: &TableName,
    from: &PartitionSpec,
    to: &PartitionSpec,
    cx: &CommandContext,
) -> Result<()> {
    let (mut edit, mut table) = cx.edit_table(name)?;
    require_partitioned(&table)?;
    let old = require(from, &table, cx)?;
    let new = table.partition_name(&all_values(to, &table, cx)?, cx.zone())?;
    if find(to, &table, cx)?.is_some() {
        return Err(already_exists(to, &table));
    }
    let (old_place, new_place) = (table.location_of(&old), table.location_of(&new));
    let moves = table.is_managed() && table.partitions[&old].location.is_none();
    let partitions = Arc::make_mut(&mut table.partitions);
    let partition = partitions.remove(&old).unwrap_or_default();
    partitions.insert(new, Partition { location: (!moves).then(|| old_place.clone()), ..partition });
    edit.put_table(table)?;
    if !moves || cx.is_draft() {
        return edit.commit();
    }
    let old_place = cx.stored(&old_place)?;
    delete_emptied_parents([&old_place], &mut edit);
    edit.commit_moving(&old_place, &cx.stored(&new_place)?)
}

/// Makes the catalog agree with the table's directories.
pub(super) fn repair(table: &mut CatalogTable, add: bool, drop: bool, cx: &CommandContext) -> Result<()> {
    if table.partition_columns.is_empty() {
        bail!(
            "NOT_A_PARTITIONED_TABLE",
            "{} is not partitioned, so it has nothing to repair.",
            table.name.quoted()
        );
    }
    let mut partitions = BTreeMap::new();
    for (name, partition) in table.partitions.iter() {
        if !drop || cx.stored(&table.location_of(name))?.try_exists()? {
            partitions.insert(name.clone(), partition.clone());
        }
    }
    if add {
        for name in unclaimed_directories(table, &partitions, cx)? {
            partitions.entry(name).or_default();
        }
    }
    (table.partitions, table.statistics) = (partitions.into(), None);
    Ok(())
}

/// The names of the table's directories that look like partitions, but for those that `known` rules out. A partition
/// that was renamed or given a location may own a directory of another name, or leave one unused.
fn unclaimed_directories(
    table: &CatalogTable,
    known: &BTreeMap<String, Partition>,
    cx: &CommandContext,
) -> Result<Vec<String>> {
    let placed = || known.iter().filter_map(|(name, partition)| Some((name, partition.location.clone()?)));
    let taken: HashSet<String> = placed().map(|(_, location)| location).collect();
    let elsewhere: HashSet<Row> =
        placed().map(|(name, _)| table.partition_values(name, cx.zone())).collect::<Result<_>>()?;
    let columns = Vec::from_iter(table.partition_columns.iter().map(|column| column.to_lowercase()));
    let mut names = Vec::new();
    for directory in list_tree(&cx.stored(table.location())?)? {
        let name = directory.names.join("/");
        let levels = Vec::from_iter(partition_name::levels(&name).map(|(column, _)| column.to_lowercase()));
        if directory.names.len() == columns.len()
            && levels == columns
            && !elsewhere.contains(&table.partition_values(&name, cx.zone())?)
            && !taken.contains(&table.location_of(&name))
        {
            names.push(name);
        }
    }
    Ok(names)
}
