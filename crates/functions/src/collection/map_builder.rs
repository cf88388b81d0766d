//! The one way to make maps, which sees to it that no key is NULL or repeated.

use arrow_array::ArrayRef;
use arrow_buffer::OffsetBuffer;
use catalyst_expressions::Input;
use catalyst_expressions::kernel::Selection;
use catalyst_types::columnar::{array_of, map_array, value_at};
use catalyst_types::text::{Style, value_text};
use catalyst_types::{DataType, Dialect, Error, Result, Switch, Value, bail};
use hashbrown::hash_map::Entry;

use super::comparable::{Comparable, Seen, with_plain_floats};
use super::lists::{Lists, Picks, take};
use super::typing::entry_types;

/// The type of a map, unless its keys hold maps.
pub(crate) fn map_type(key: &DataType, value: &DataType, nullable: bool) -> Result<DataType> {
    if key.any(&|part| Input::Map.accepts(part)) {
        bail!(
            "DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE",
            "A key cannot hold a map, as \"{}\" does.",
            key.sql()
        );
    }
    Ok(DataType::map(key.clone(), value.clone(), nullable))
}

/// Makes maps of one type.
pub(crate) struct MapBuilder {
    pub key: DataType,
    pub value: DataType,
    dialect: Dialect,
}

impl MapBuilder {
    pub fn new(map: &DataType, dialect: Dialect) -> MapBuilder {
        let (key, value) = entry_types(map);
        MapBuilder { key: key.clone(), value: value.clone(), dialect }
    }

    /// For each selected row, a map of its keys to its values. The other rows are NULL.
    pub fn build(&self, keys: &Lists, values: &Lists, rows: &Selection) -> Result<ArrayRef> {
        let last_wins = self.dialect.has(Switch::LastMapKeyWins);
        let (comparable, mut seen) = (Comparable::of(&keys.elements)?, Seen::new());
        let mut chosen_values = Vec::new();
        let Picks { offsets, picked, nulls } = Picks::choose(rows, |row, chosen_keys| -> Result<()> {
            let row_keys = keys.range(row);
            let row_values = values.range(row);
            let slots = seen.afresh();
            if row_keys.len() != row_values.len() {
                let (keys, values) = (row_keys.len(), row_values.len());
                bail!("MAP_KEY_VALUE_DIFF_SIZES", "There are {keys} keys, but {values} values.");
            }
            for (key, value) in row_keys.zip(row_values) {
                match slots.entry(comparable.get(key)) {
                    slot if slot.key().is_none() => bail!("NULL_MAP_KEY", "A map's key cannot be NULL."),
                    Entry::Occupied(slot) if last_wins => chosen_values[*slot.get()] = value,
                    Entry::Occupied(_) => return Err(self.repeated(&value_at(&keys.elements, key))),
                    Entry::Vacant(slot) => {
                        slot.insert(chosen_values.len());
                        chosen_keys.push(key);
                        chosen_values.push(value);
                    }
                }
            }
            Ok(())
        })?;
        let keys = take(&keys.elements, &picked)?;
        // Spark stores a key of -0.0 as 0.0, but leaves one alone inside an array or a struct.
        let keys = if self.key.is_floating() { with_plain_floats(&keys)? } else { keys };
        Ok(map_array(offsets, keys, take(&values.elements, &chosen_values)?, nulls))
    }

    /// One map.
    pub fn of_values(&self, entries: &[(Value, Value)]) -> Result<Value> {
        let (keys, values): (Vec<_>, Vec<_>) = entries.iter().map(|(key, value)| (key, value)).unzip();
        let one_row = |items: &[&Value], of| Lists {
            offsets: OffsetBuffer::from_lengths([items.len()]),
            elements: array_of(items, of),
        };
        let map =
            self.build(&one_row(&keys, &self.key), &one_row(&values, &self.value), &Selection::all(1))?;
        Ok(value_at(&map, 0))
    }

    fn repeated(&self, key: &Value) -> Error {
        let key = value_text(key, &self.key, Style::Cast, self.dialect.zone);
        let advice = "Set spark.sql.mapKeyDedupPolicy to LAST_WIN to keep its last value.";
        Error::new("DUPLICATED_MAP_KEY", format!("The key {key} occurs twice in a map. {advice}"))
    }
}
