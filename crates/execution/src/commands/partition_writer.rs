//! Deals a query's rows into the files of their partitions, however many there are.
//!
//! A file for every partition at once would run out of handles, and of memory for their buffers. So each thread lets
//! rows wait until they fill [`WAITING_BYTES`], and then writes them out a partition at a time. A few files stay open for
//! the next round. The other partitions get a new file in each round that has rows for them.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};

use arrow_array::UInt32Array;
use arrow_row::{RowConverter, SortField};
use catalyst_expressions::Attribute;
use catalyst_formats::{FileFormat, FileWriter};
use catalyst_logical::partition_name;
use catalyst_planner::SparkPlan;
use catalyst_storage::Staging;
use catalyst_types::{BATCH_ROWS, Batch, Field, Result, Schema, TimeZone};
use indexmap::IndexMap;

use super::CommandContext;
use crate::gather::{concatenate, take};
use crate::job::check_cancelled;
use crate::profile;
use crate::query::write_shares;

/// How much memory the rows that wait for one thread may take.
const WAITING_BYTES: usize = 64 << 20;
/// How many files one thread keeps open between rounds.
const OPEN_FILES: usize = 8;

/// Writes rows that have the columns of `schema` and then those of `partition_fields`.
pub(super) struct PartitionWriter<'a> {
    pub format: &'a dyn FileFormat,
    /// The columns that go into the files.
    pub schema: Schema,
    pub partition_fields: &'a [Field],
    pub zone: TimeZone,
    /// Where the files of the partition with some name go.
    pub directory: &'a (dyn Fn(&str) -> Result<Staging> + Sync),
}

/// The files of one thread that are open, by the names of their partitions.
type OpenFiles = HashMap<String, Box<dyn FileWriter>>;

impl PartitionWriter<'_> {
    /// Runs `query`, and gives the names of the partitions that it had rows for.
    pub fn write(&self, query: &SparkPlan, cx: &CommandContext) -> Result<BTreeSet<String>> {
        let (columns, next_part) = (query.output(), AtomicUsize::new(0));
        let shares = write_shares(query, cx.conf, cx.plan_query, 1, |_, batches| {
            self.write_share(batches, columns, &next_part)
        })?;
        Ok(shares.into_iter().flatten().collect())
    }

    fn write_share(
        &self,
        batches: &mut dyn Iterator<Item = Batch>,
        columns: &[Attribute],
        next_part: &AtomicUsize,
    ) -> Result<BTreeSet<String>> {
        let (mut open, mut written) = (OpenFiles::new(), BTreeSet::new());
        while let Some(mut rows) = next_round(batches, columns)? {
            let groups = self.groups(&rows.columns.split_off(self.schema.len()))?;
            open.extract_if(|name, _| !groups.contains_key(name)).try_for_each(|(_, file)| file.finish())?;
            for (name, positions) in groups {
                check_cancelled()?;
                let create = || {
                    self.format.writer(
                        &(self.directory)(&name)?,
                        next_part.fetch_add(1, Ordering::Relaxed),
                        &self.schema,
                    )
                };
                let mut file = open.remove(&name).map_or_else(create, Ok)?;
                for some in positions.chunks(BATCH_ROWS) {
                    file.write(&take(&rows, &UInt32Array::from(some.to_vec()))?)?;
                }
                if open.len() < OPEN_FILES {
                    open.insert(name.clone(), file);
                } else {
                    file.finish()?;
                }
                written.insert(name);
            }
            profile::delivered(rows.rows);
        }
        open.into_values().try_for_each(|file| file.finish()).map(|()| written)
    }

    /// The positions of each partition's rows, given their partition columns.
    fn groups(&self, keys: &[arrow_array::ArrayRef]) -> Result<IndexMap<String, Vec<u32>>> {
        let sort_fields = keys.iter().map(|key| SortField::new(key.data_type().clone())).collect();
        let encoded = RowConverter::new(sort_fields)?.convert_columns(keys)?;
        let keys = Batch::new(keys.to_vec(), encoded.num_rows());
        let (mut known, mut groups) = (hashbrown::HashMap::new(), IndexMap::<String, Vec<u32>>::new());
        for (position, key) in encoded.iter().enumerate() {
            let group = match known.get(&key) {
                Some(group) => *group,
                None => {
                    // NULL and the empty string are two keys with one name.
                    let entry = groups.entry(partition_name::checked(
                        self.partition_fields,
                        &keys.row(position),
                        self.zone,
                    )?);
                    let group = entry.index();
                    entry.or_default();
                    *known.entry(key).or_insert(group)
                }
            };
            groups[group].push(position as u32);
        }
        Ok(groups)
    }
}

/// As many of the rows that are left as may wait.
fn next_round(batches: &mut dyn Iterator<Item = Batch>, columns: &[Attribute]) -> Result<Option<Batch>> {
    let (mut waiting, mut bytes) = (Vec::new(), 0);
    while bytes < WAITING_BYTES
        && let Some(batch) = batches.next()
    {
        // Strings may point into far larger buffers, which would count against every batch that shares them.
        let batch = crate::gather::compacted(batch);
        bytes += batch.columns.iter().map(|column| column.get_array_memory_size()).sum::<usize>();
        waiting.push(batch);
    }
    (!waiting.is_empty()).then(|| concatenate(waiting, columns)).transpose()
}
