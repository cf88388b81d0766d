//! A session in a directory of its own.

use std::path::{Path, PathBuf};

use catalyst_session::types::text::{Style, value_text};
use catalyst_session::types::{Error, Row, SqlConf};
use catalyst_session::{DataFrame, Session, split_statements};
use tempfile::TempDir;

pub struct Sandbox {
    pub session: Session,
    root: PathBuf,
    _directory: TempDir,
}

impl Sandbox {
    /// Its settings do not depend on the machine.
    pub fn new() -> Sandbox {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().canonicalize().unwrap().join("work");
        std::fs::create_dir(&root).unwrap();
        Sandbox { session: Sandbox::open(&root), root, _directory: directory }
    }

    fn open(root: &Path) -> Session {
        let mut conf = SqlConf::default();
        conf.set("spark.sql.session.timeZone", "Europe/Paris").unwrap();
        conf.set("spark.sql.leafNodeDefaultParallelism", "2").unwrap();
        conf.set("spark.sql.maxMetadataStringLength", "1000").unwrap();
        Session::in_directory(root, conf).unwrap()
    }

    /// Starts another session in the same directory, as a later process would.
    pub fn restart(&mut self) {
        self.session = Sandbox::open(&self.root);
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Runs a script, and gives the rows of its last statement as `spark-sql` prints them.
    pub fn run(&self, script: &str) -> Vec<String> {
        let run = |sql: &str| self.session.sql(sql).unwrap_or_else(|error| panic!("{sql}\n{error}"));
        self.printed(&statements(script).into_iter().map(run).fold(None, |_, last| Some(last)).unwrap())
    }

    /// Like [`run`](Self::run), with the rows sorted.
    pub fn sorted(&self, script: &str) -> Vec<String> {
        let mut rows = self.run(script);
        rows.sort();
        rows
    }

    pub fn printed(&self, frame: &DataFrame) -> Vec<String> {
        let (schema, zone) = (frame.schema(), self.session.conf().dialect().zone);
        let line = |row: &Row| {
            let cells = row
                .iter()
                .zip(schema.iter())
                .map(|(value, field)| value_text(value, &field.data_type, Style::Hive, zone));
            cells.collect::<Vec<_>>().join("\t")
        };
        frame.collect().unwrap().iter().map(line).collect()
    }

    /// The error that a statement fails with.
    pub fn error(&self, sql: &str) -> Error {
        self.session.sql(sql).and_then(|frame| frame.collect()).expect_err(sql)
    }

    /// The names in a directory, hidden ones included, sorted.
    pub fn names_in(&self, directory: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.root.join(directory)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The text of a directory's `part-*` files, in order of name.
    pub fn text_in(&self, directory: &str) -> String {
        let parts = self.names_in(directory).into_iter().filter(|name| name.starts_with("part-"));
        parts.map(|name| std::fs::read_to_string(self.root.join(directory).join(name)).unwrap()).collect()
    }
}

pub fn statements(script: &str) -> Vec<&str> {
    split_statements(script).into_iter().map(|statement| statement.text).collect()
}
