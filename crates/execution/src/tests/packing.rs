use arrow_array::make_array;
use arrow_buffer::NullBuffer;
use catalyst_types::columnar::arrow_type;
use catalyst_types::{Batch, DataType};

use super::random::Random;
use crate::packed::{KeyTable, Keys, Layout};

fn pack(types: &[DataType], batch: &Batch) -> (Layout, Keys) {
    let layout = Layout::new(types.iter().map(|data_type| (data_type, true))).unwrap();
    let mut keys = Keys::default();
    keys.load(&layout, batch).unwrap();
    (layout, keys)
}

#[test]
fn packed_rows_unpack_to_what_they_were() {
    for seed in 0..300 {
        let mut random = Random(seed);
        let mut types = random.types(1 + seed as usize % 11);
        if seed % 7 == 0 {
            types.push(DataType::map(DataType::Int, types[0].clone(), true));
        }
        let rows = random.rows(&types, 60, 30);
        let (layout, keys) = pack(&types, &Batch::from_rows(&rows, &types).slice(3, 57));
        let unpacked = Batch::new(layout.unpack(&keys.rows, 0..57).unwrap(), 57);
        assert_eq!(unpacked.to_rows().collect::<Vec<_>>(), rows[3..], "seed {seed}");
        for (column, data_type) in unpacked.columns.iter().zip(&types) {
            assert_eq!(column.data_type(), &arrow_type(data_type));
            column.to_data().validate_full().unwrap();
        }
    }
}

#[test]
fn what_lies_under_a_null_is_no_part_of_the_key() {
    for data_type in
        [DataType::Boolean, DataType::Long, DataType::String, DataType::array(DataType::Int, true)]
    {
        let types = [data_type];
        let values = Batch::from_rows(&Random(1).rows(&types, 50, 20), &types).columns[0].to_data();
        let hidden = make_array(values.into_builder().nulls(Some(NullBuffer::new_null(50))).build().unwrap());
        let (layout, keys) = pack(&types, &Batch::new(vec![hidden], 50));
        let mut table = KeyTable::new(&layout);
        table.insert(&keys.rows, &keys.hashes, &mut Vec::new());
        assert_eq!(table.len(), 1, "{}", types[0]);
    }
}

#[test]
fn keys_with_the_same_hash_are_told_apart_by_value() {
    for types in [[DataType::Long], [DataType::String]] {
        let rows = Random(2).rows(&types, 200, 40);
        let (layout, keys) = pack(&types, &Batch::from_rows(&rows, &types));
        let mut numbers = Vec::new();
        KeyTable::new(&layout).insert(&keys.rows, &[7; 200], &mut numbers);
        for (a, b) in (0..200).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_eq!(numbers[a] == numbers[b], rows[a] == rows[b]);
        }
    }
}
