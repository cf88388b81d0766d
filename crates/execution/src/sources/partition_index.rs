//! Finds the partitions that pass some conditions, and lists their files.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use catalyst_catalog::{Catalog, Warehouse};
use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::{
    CatalogTable, FileIndex, PartitionedBy, PrunedPartitions, Storage, TableName, partition_name,
};
use catalyst_storage::{DataFile, FileSystems, Location, Transaction, list_partitions};
use catalyst_types::{Error, Field, Result, Row, TimeZone, Value, bail};

use super::Discovery;

/// How often a reader lists a table whose partitions keep changing, before it holds the writers off.
const LISTINGS: usize = 3;

/// The one kind of [`FileIndex`].
pub(crate) struct PartitionIndex {
    pub origin: Origin,
    /// The partition columns.
    pub fields: Vec<Field>,
    pub file_systems: FileSystems,
    /// The zone that a timestamp in a partition's name is in.
    pub zone: TimeZone,
}

/// Who knows which partitions there are.
pub(crate) enum Origin {
    /// The catalog does, so no other directory is looked at.
    Table(Warehouse, TableName),
    /// Only the names of this directory's subdirectories do.
    Directory(Location),
}

/// A partition that is to be read.
pub(crate) struct PartitionFiles {
    pub name: String,
    pub location: String,
    /// One for each partition column.
    pub values: Row,
    /// How it is stored, if that is not as its table is.
    pub storage: Option<Storage>,
    pub files: Vec<DataFile>,
}

impl PartitionIndex {
    /// Puts this index in the form that a plan holds.
    pub fn lend(self) -> PartitionedBy {
        let columns = self.fields.iter().map(|field| field.name.clone()).collect();
        PartitionedBy { columns, index: Arc::new(self), pruned: None }
    }

    /// Takes back what was lent.
    pub fn of(partitioned_by: &PartitionedBy) -> Result<&PartitionIndex> {
        let index: &dyn Any = &*partitioned_by.index;
        index.downcast_ref().ok_or_else(|| Error::internal("A scan was given another kind of file index."))
    }

    /// The partitions that pass `conditions`, which read the partition `columns`, as they all were at one moment.
    pub fn list(&self, conditions: &[Expr], columns: &[Attribute]) -> Result<Vec<PartitionFiles>> {
        let condition = Expr::all_of(conditions.iter().cloned()).map(|all| all.bind(columns)).transpose()?;
        let values_if_kept = |name: &str| {
            let values = partition_name::values(name, &self.fields, self.zone)?;
            let verdict = condition.as_ref().map_or(Ok(true.into()), |condition| condition.eval(&values))?;
            Ok((verdict == Value::Boolean(true)).then_some(values))
        };
        match &self.origin {
            Origin::Table(warehouse, name) => self.list_table(warehouse, name, &values_if_kept),
            Origin::Directory(root) => {
                let mut kept = Vec::new();
                for (name, files) in Discovery::at(root)?.partitions {
                    let Some(values) = values_if_kept(&name)? else { continue };
                    kept.push(PartitionFiles {
                        location: root.join(&name).to_string(),
                        name,
                        values,
                        storage: None,
                        files,
                    });
                }
                Ok(kept)
            }
        }
    }

    /// A write changes a table's files and its entry together, but they are read one after the other. If the entry is
    /// the same afterwards, the files go with it.
    fn list_table(
        &self,
        warehouse: &Warehouse,
        name: &TableName,
        values_if_kept: &Keep,
    ) -> Result<Vec<PartitionFiles>> {
        let entry = || warehouse.table(name)?.ok_or_else(|| Catalog::not_found(&name.parts()));
        for _ in 0..LISTINGS {
            let before = entry()?;
            let partitions = self.list_entry(&before, values_if_kept)?;
            if entry()? == before {
                return Ok(partitions);
            }
        }
        let catalog = self.file_systems.stored(warehouse.root())?.join(Warehouse::CATALOG_DIRECTORY);
        let _lock = Transaction::begin(&catalog, &self.file_systems)?;
        self.list_entry(&entry()?, values_if_kept)
    }

    fn list_entry(&self, table: &CatalogTable, values_if_kept: &Keep) -> Result<Vec<PartitionFiles>> {
        if table.partition_fields() != self.fields {
            bail!(
                "CONCURRENT_TABLE_CHANGE",
                "{} has been made anew since the query was analyzed.",
                table.name.quoted()
            );
        }
        let (mut kept, mut locations) = (Vec::new(), Vec::new());
        for (name, partition) in table.partitions.iter() {
            let Some(values) = values_if_kept(name)? else { continue };
            let (location, storage) = (table.location_of(name), partition.storage.clone());
            locations.push(self.file_systems.stored(&location)?);
            kept.push(PartitionFiles { name: name.clone(), location, values, storage, files: Vec::new() });
        }
        let listed = list_partitions(&self.file_systems.stored(table.location())?, &locations)?;
        Ok(kept
            .into_iter()
            .zip(listed)
            .map(|(partition, files)| PartitionFiles { files, ..partition })
            .collect())
    }
}

/// Gives the values of the partition with a name, unless it is ruled out.
type Keep<'a> = dyn Fn(&str) -> Result<Option<Row>> + 'a;

impl PartitionFiles {
    pub fn size_in_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }
}

impl FileIndex for PartitionIndex {
    fn prune(&self, conditions: &[Expr], columns: &[Attribute]) -> Result<PrunedPartitions> {
        let kept = self.list(conditions, columns)?;
        let size_in_bytes = kept.iter().map(PartitionFiles::size_in_bytes).sum();
        let (names, locations) =
            kept.into_iter().map(|partition| (partition.name, partition.location)).unzip();
        Ok(PrunedPartitions { names, locations, size_in_bytes })
    }
}

impl fmt::Debug for PartitionIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("PartitionIndex").field(&self.fields).finish()
    }
}
