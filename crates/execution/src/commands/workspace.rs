//! Where a session works: its catalog, and the directory that relative paths start from.

use std::path::PathBuf;
use std::sync::Arc;

use catalyst_catalog::{Catalog, Warehouse};
use catalyst_formats::data_source;
use catalyst_logical::{CatalogTable, FileSource, PartitionedBy, Properties};
use catalyst_storage::{FileSystems, Location};
use catalyst_types::{Field, Result, Schema, SqlConf, bail};

use super::entry_files::EntryFiles;
use super::position_of;
use crate::sources::{Discovery, Origin, PartitionIndex};

/// A catalog and a working directory.
pub struct Workspace {
    /// The tables and views that commands read and change.
    pub catalog: Arc<Catalog>,
    /// An absolute path.
    pub working_directory: PathBuf,
}

impl Workspace {
    /// Works in `working_directory`, an absolute path, with the warehouse that `conf` names.
    pub fn new(working_directory: PathBuf, conf: &SqlConf) -> Result<Workspace> {
        let file_systems = FileSystems::new(conf, &working_directory);
        let root = file_systems.locate_warehouse(conf)?;
        let entries = EntryFiles::at(root.join(Warehouse::CATALOG_DIRECTORY), file_systems);
        let catalog = Catalog::new(Warehouse::at(root.to_string(), Arc::new(entries)));
        Ok(Workspace { catalog: Arc::new(catalog), working_directory })
    }

    /// A workspace in which commands only declare things, in memory, and write nothing.
    pub fn draft(&self) -> Workspace {
        Workspace {
            catalog: Arc::new(self.catalog.draft()),
            working_directory: self.working_directory.clone(),
        }
    }

    pub(super) fn file_systems(&self, conf: &SqlConf) -> FileSystems {
        FileSystems::new(conf, &self.working_directory)
    }

    /// A path that a user gave, as the catalog would hold it.
    pub fn locate(&self, path: &str, conf: &SqlConf) -> Result<String> {
        Ok(self.file_systems(conf).locate(path)?.to_string())
    }

    /// Fails unless `provider` names a file format that is built.
    pub fn check_provider(provider: &str) -> Result<()> {
        data_source(provider, &Properties::new(), &SqlConf::default()).map(drop)
    }

    /// Looks at the files at `path`, and infers their columns unless `schema` gives them. The columns in the names of
    /// its subdirectories come last.
    pub fn open_files(
        &self,
        provider: &str,
        path: &str,
        options: &Properties,
        schema: Option<Schema>,
        conf: &SqlConf,
    ) -> Result<FileSource> {
        if path.is_empty() {
            bail!("INVALID_EMPTY_LOCATION", "The path of the {provider} files is empty.");
        }
        let format = data_source(provider, options, conf)?;
        let location = self.file_systems(conf).locate(path)?;
        let (found, is_declared) = (Discovery::at(&location)?, schema.is_some());
        let infer = || format.infer_schema(&Vec::from_iter(found.files().cloned()));
        let mut fields: Vec<Field> = schema.map_or_else(infer, Ok)?.iter().map(Field::as_nullable).collect();
        for inferred in found.inferred_fields(conf) {
            let same = position_of(&inferred.name, &fields).map(|position| fields.remove(position));
            fields.push(same.filter(|_| is_declared).unwrap_or(inferred));
        }
        Ok(FileSource {
            provider: provider.to_lowercase(),
            location: location.to_string(),
            options: options.clone(),
            size_in_bytes: Some(found.size_in_bytes()),
            partitioned_by: self.discovered(&found, location, &fields, conf),
            schema: fields.into(),
            ..FileSource::default()
        })
    }

    /// The size of the data files at `location`, which is zero if nothing is there, and which columns of `schema` are
    /// in the names of its subdirectories.
    pub fn survey(
        &self,
        location: &str,
        schema: &Schema,
        conf: &SqlConf,
    ) -> Result<(u64, Option<PartitionedBy>)> {
        let location = self.file_systems(conf).stored(location)?;
        let found = Discovery::unless_missing(&location)?;
        Ok((found.size_in_bytes(), self.discovered(&found, location, schema, conf)))
    }

    fn discovered(
        &self,
        found: &Discovery,
        root: Location,
        schema: &[Field],
        conf: &SqlConf,
    ) -> Option<PartitionedBy> {
        let fields = found.columns.iter().filter_map(|name| Some(schema[position_of(name, schema)?].clone()));
        (!found.columns.is_empty())
            .then(|| self.index(Origin::Directory(root), fields.collect(), conf).lend())
    }

    /// What will find the partitions that the catalog has for `table`.
    pub fn partitions_of(&self, table: &CatalogTable, conf: &SqlConf) -> PartitionedBy {
        self.index_of(table, conf).lend()
    }

    pub(super) fn index_of(&self, table: &CatalogTable, conf: &SqlConf) -> PartitionIndex {
        let origin = Origin::Table(self.catalog.warehouse().clone(), table.name.clone());
        self.index(origin, table.partition_fields().into(), conf)
    }

    fn index(&self, origin: Origin, fields: Vec<Field>, conf: &SqlConf) -> PartitionIndex {
        PartitionIndex { origin, fields, file_systems: self.file_systems(conf), zone: conf.dialect().zone }
    }
}
