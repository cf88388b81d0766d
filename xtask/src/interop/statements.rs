//! The SQL that writes and reads the files of a case. It is the same for both engines.

use catalyst_session::Session;
use catalyst_session::types::{DataType, Field};

use super::cases::{Case, Columns, Storage};
use crate::Result;

/// The variable for the directory that has each case's files.
pub const FILES: &str = "files";

pub struct Statements {
    /// The settings, and then the write.
    pub write: Vec<String>,
    /// These give the types that were inferred, if any, and then the rows, and leave nothing behind.
    pub read: Vec<String>,
}

impl Statements {
    /// `samples` has the views.
    pub fn of(case: &Case, samples: &Session) -> Result<Statements> {
        let mut fields = samples.sql(&format!("TABLE {}", case.view))?.schema().to_vec();
        fields.retain(|field| match case.columns {
            Columns::AllBut(names) => !names.split(' ').any(|name| *name == *field.name),
            Columns::Only(names) => names.split(' ').any(|name| *name == *field.name),
        });
        let query = format!("SELECT /*+ COALESCE(1) */ {} FROM {}", list(&fields, name), case.view);
        let columns = format!("({}) ", list(&fields, |field| format!("{} {}", field.name, field.data_type)));
        let (table, path) = (&case.name, format!("'${{{FILES}}}/{}'", case.name));
        let mut write = Vec::from_iter(case.settings.iter().map(|setting| format!("SET {setting}")));
        let (create, drop) = match &case.storage {
            Storage::Source(source, options) => {
                // PySpark has Avro's reader and writer, but not their short name.
                let source = source.replace("avro", "org.apache.spark.sql.avro.AvroFileFormat");
                let using = format!("USING {source} OPTIONS (path {path}{options})");
                write.push(format!("INSERT OVERWRITE DIRECTORY {using} {query}"));
                let columns = if case.is_inferred { "" } else { &columns };
                (format!("CREATE TEMP VIEW {table} {columns}{using}"), format!("DROP VIEW {table}"))
            }
            Storage::Hive(clauses) => {
                let create = format!("CREATE EXTERNAL TABLE {table} {columns}{clauses} LOCATION {path}");
                let drop = format!("DROP TABLE {table}");
                write.extend([create.clone(), format!("INSERT INTO {table} {query}"), drop.clone()]);
                (create, drop)
            }
        };
        let rows = match case.view {
            "many" | "repeats" => format!("count(*) AS row_count, {}", list(&fields, checksum)),
            _ if matches!(case.storage, Storage::Source("text", _)) => "*".into(),
            _ => list(&fields, |field| format!("{} AS {}", text(field), field.name)),
        };
        let mut read = vec![create];
        read.extend(case.is_inferred.then(|| format!("TABLE {table} LIMIT 0")));
        read.extend([format!("SELECT {rows} FROM {table}"), drop]);
        Ok(Statements { write, read })
    }
}

fn list(fields: &[Field], each: impl Fn(&Field) -> String) -> String {
    fields.iter().map(each).collect::<Vec<_>>().join(", ")
}

fn name(field: &Field) -> String {
    field.name.to_string()
}

fn text(field: &Field) -> String {
    format!("{}({})", if field.data_type == DataType::Binary { "hex" } else { "string" }, field.name)
}

/// It changes if any value does, or moves to another row.
fn checksum(field: &Field) -> String {
    format!("sum(crc32(concat(id, ':', {}))) AS {}", text(field), field.name)
}
