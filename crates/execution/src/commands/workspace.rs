//! Where a session works: its catalog, and the directory that relative paths start from.

use std::path::PathBuf;
use std::sync::Arc;

use catalyst_catalog::{Catalog, Warehouse};
use catalyst_formats::{data_source, storage_error};
use catalyst_logical::{FileSource, Properties};
use catalyst_storage::{DataFile, Location, expand, list_files};
use catalyst_types::settings::WAREHOUSE_DIR;
use catalyst_types::{Field, Result, Schema, SqlConf, bail};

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
        let warehouse =
            Location::parse(&conf.get(&WAREHOUSE_DIR), &working_directory).map_err(storage_error)?;
        Ok(Workspace {
            catalog: Arc::new(Catalog::new(Warehouse::at(warehouse.as_path().into()))),
            working_directory,
        })
    }

    /// A workspace in which commands only declare things, in memory, and write nothing.
    pub fn draft(&self) -> Workspace {
        Workspace {
            catalog: Arc::new(self.catalog.draft()),
            working_directory: self.working_directory.clone(),
        }
    }

    pub(super) fn locate(&self, path: &str) -> Result<Location> {
        Location::parse(path, &self.working_directory).map_err(storage_error)
    }

    /// The data files at `location`, which must exist or be a pattern with some matches.
    pub(super) fn files_at(location: &Location) -> Result<Vec<DataFile>> {
        let listings =
            expand(location).and_then(|roots| roots.iter().map(list_files).collect::<Result<Vec<_>, _>>());
        Ok(listings.map_err(storage_error)?.into_iter().flatten().collect())
    }

    /// The size of the data files at `path`, which is zero if nothing is there.
    pub fn size_of(&self, path: &str) -> Result<u64> {
        match Workspace::files_at(&self.locate(path)?) {
            Err(error) if error.condition() == "PATH_NOT_FOUND" => Ok(0),
            files => Ok(files?.iter().map(|file| file.size).sum()),
        }
    }

    /// Fails unless `provider` names a file format that is built.
    pub fn check_provider(provider: &str) -> Result<()> {
        data_source(provider, &Properties::new(), &SqlConf::default()).map(drop)
    }

    /// Looks at the files at `path`, and infers their columns unless `schema` gives them.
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
        let (format, location) = (data_source(provider, options, conf)?, self.locate(path)?);
        let files = Workspace::files_at(&location)?;
        let schema = schema.map_or_else(|| format.infer_schema(&files), Ok)?;
        Ok(FileSource {
            provider: provider.to_lowercase(),
            location: location.to_string(),
            options: options.clone(),
            schema: schema.iter().map(Field::as_nullable).collect(),
            size_in_bytes: files.iter().map(|file| file.size).sum(),
            table: None,
        })
    }
}
