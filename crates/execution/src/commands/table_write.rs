//! A change to the files of a table, or of some of its partitions, that is committed together with its entry.
//!
//! `INSERT`, `CREATE TABLE ... AS`, `LOAD DATA` and `TRUNCATE` all work this way. New files are staged with no lock held.
//! Which partitions they replace is decided only as they are committed, since a dynamic overwrite knows no sooner.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use catalyst_logical::{CatalogTable, Partition};
use catalyst_storage::{FileSystems, Location, Staging};
use catalyst_types::{Result, TimeZone, Value, bail};

use super::CommandContext;
use super::edit::Edit;

/// Which of a table's files a write takes away.
pub(super) enum Replaces {
    Nothing,
    /// Those of the partitions that get new ones.
    Written,
    /// Those of the partitions with these values, which are dropped unless they get new files.
    Matching(Vec<Option<Value>>),
    /// Those of the partitions with these values, which stay.
    FilesOfMatching(Vec<Option<Value>>),
}

pub(super) struct TableWrite<'a> {
    table: &'a CatalogTable,
    file_systems: FileSystems,
    root: Location,
    /// The partitions that exist, by the names that a write would give them. A table with none is one called ``.
    existing: HashMap<String, Vec<String>>,
    /// One for the table's directory, and one for each partition that lies elsewhere, as they are needed.
    stagings: Mutex<Vec<(Location, Staging)>>,
}

impl<'a> TableWrite<'a> {
    /// `table` need not be in the catalog yet.
    pub fn start(table: &'a CatalogTable, cx: &CommandContext) -> Result<TableWrite<'a>> {
        let root = cx.stored(table.location())?;
        let existing = by_usual_name(table, cx.zone())?;
        Ok(TableWrite { table, file_systems: cx.file_systems(), root, existing, stagings: Mutex::default() })
    }

    /// Where the new files of a partition go. Many threads may ask at once.
    pub fn directory(&self, name: &str) -> Result<Staging> {
        let location =
            self.file_systems.stored(&self.table.location_of(stored_name(name, &self.existing)))?;
        self.with_staging(&location, |staging, path| staging.subdirectory(path))
    }

    /// Gives `action` the staging that `location` is part of, and its path there.
    fn with_staging<T>(
        &self,
        location: &Location,
        action: impl FnOnce(&mut Staging, &str) -> catalyst_storage::Result<T>,
    ) -> Result<T> {
        let target = if location.below(&self.root).is_some() { &self.root } else { location };
        let mut stagings = self.stagings.lock().unwrap_or_else(PoisonError::into_inner);
        let position = stagings.iter().position(|(known, _)| known == target).unwrap_or(stagings.len());
        if position == stagings.len() {
            stagings.push((target.clone(), Staging::append(target)?));
        }
        let path = location.below(target).map(|path| path.to_string_lossy()).unwrap_or_default();
        Ok(action(&mut stagings[position].1, &path)?)
    }

    /// Publishes the files of the partitions `written`. `table` is as the catalog has it under `edit`.
    pub fn commit(
        self,
        written: &BTreeSet<String>,
        replaces: Replaces,
        mut edit: Edit,
        table: CatalogTable,
        cx: &CommandContext,
    ) -> Result<()> {
        let existing = if table.partitions == self.table.partitions {
            self.existing.clone()
        } else {
            by_usual_name(&table, cx.zone())?
        };
        self.check_unchanged(&table, written, &existing)?;
        let targets: BTreeSet<&str> = written.iter().map(|name| stored_name(name, &existing)).collect();
        let mut emptied: BTreeSet<&str> = match &replaces {
            Replaces::Nothing => BTreeSet::new(),
            Replaces::Written => {
                written.iter().filter_map(|name| existing.get(name)).flatten().map(String::as_str).collect()
            }
            Replaces::Matching(values) | Replaces::FilesOfMatching(values) => {
                table.partitions_matching(values, cx.zone())?.into_iter().collect()
            }
        };
        if !matches!(replaces, Replaces::Nothing) {
            emptied.extend(&targets);
            let is_everything =
                matches!(&replaces, Replaces::Matching(values) if values.iter().all(Option::is_none));
            self.take_away(
                emptied.iter().copied().chain(is_everything.then_some("")),
                &table,
                &mut edit,
                cx,
            )?;
        }

        let has_places_elsewhere = table.partitions.values().any(|partition| partition.location.is_some());
        let mut after = CatalogTable { statistics: None, ..table.clone() };
        let partitions = Arc::make_mut(&mut after.partitions);
        for name in emptied.union(&targets).filter(|name| !name.is_empty()) {
            let Partition { location, storage, .. } = partitions.remove(*name).unwrap_or_default();
            if storage.is_some() && !emptied.contains(name) {
                bail!(
                    "OPERATION_NOT_ALLOWED",
                    "The partition {name} has another serde than its table, so it can only be overwritten."
                );
            }
            if targets.contains(name) || matches!(replaces, Replaces::FilesOfMatching(_)) {
                partitions.insert(name.to_string(), Partition { location, ..Partition::default() });
            }
        }
        let stagings = self.stagings.into_inner().unwrap_or_else(PoisonError::into_inner);
        after.revision += u64::from(has_places_elsewhere);
        if after != table {
            edit.put_table(after)?;
        }
        edit.commit_with(stagings.into_iter().map(|(_, staging)| staging).collect())
    }

    /// Has the commit delete the files of some partitions.
    fn take_away<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        table: &CatalogTable,
        edit: &mut Edit,
        cx: &CommandContext,
    ) -> Result<()> {
        let inputs = cx.inputs()?;
        cx.check_deletable(&self.root, &[])?;
        for name in names {
            let location = cx.stored(&table.location_of(name))?;
            let is_inside = location.below(&self.root).is_some();
            if !is_inside || name.is_empty() {
                cx.check_deletable(&location, &inputs)?;
            }
            let is_staged = || {
                self.stagings
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .iter()
                    .any(|(target, _)| *target == location)
            };
            if is_inside || is_staged() {
                self.with_staging(&location, Staging::replace_subdirectory)?;
            } else {
                edit.delete(&location);
            }
        }
        Ok(())
    }

    /// The files were written for the table as it was. Another process may since have altered it, or made it anew.
    fn check_unchanged(
        &self,
        now: &CatalogTable,
        written: &BTreeSet<String>,
        existing: &HashMap<String, Vec<String>>,
    ) -> Result<()> {
        let before = self.table;
        let has_moved = |name: &String| {
            now.location_of(stored_name(name, existing))
                != before.location_of(stored_name(name, &self.existing))
        };
        if (now.created, &now.schema, &now.storage) != (before.created, &before.schema, &before.storage)
            || written.iter().any(has_moved)
        {
            bail!(
                "CONCURRENT_TABLE_CHANGE",
                "{} was altered meanwhile. Nothing was written.",
                now.name.quoted()
            );
        }
        Ok(())
    }
}

/// A repair keeps the names that it finds, so `month=02` is the partition that a write would call `month=2`.
fn by_usual_name(table: &CatalogTable, zone: TimeZone) -> Result<HashMap<String, Vec<String>>> {
    let mut names: HashMap<_, Vec<_>> = HashMap::new();
    for name in table.partitions.keys() {
        names
            .entry(table.partition_name(&table.partition_values(name, zone)?, zone)?)
            .or_default()
            .push(name.clone());
    }
    Ok(names)
}

fn stored_name<'n>(usual: &'n str, existing: &'n HashMap<String, Vec<String>>) -> &'n str {
    existing.get(usual).map_or(usual, |names| &names[0])
}
