//! Finds the values at some ranks without sorting them all.
//!
//! One pass puts the middle value in its place, with the smaller ones before it. Only a half that holds a wanted
//! rank is looked at again, so finding a median takes linear time.

use catalyst_types::compare_doubles;

/// A value that stands for `weight` rows.
#[derive(Clone, Copy)]
pub(super) struct Weighted {
    pub value: f64,
    pub weight: u64,
}

/// How many rows `entries` stand for.
pub(super) fn total_weight(entries: &[Weighted]) -> u128 {
    entries.iter().map(|entry| u128::from(entry.weight)).sum()
}

/// The value at each of `ranks`, which count rows from zero and are below the total weight.
pub(super) fn values_at(ranks: &[u128], mut entries: Vec<Weighted>) -> Vec<f64> {
    let mut wanted: Vec<(u128, usize)> = ranks.iter().copied().zip(0..).collect();
    wanted.sort_unstable();
    let mut found = vec![0.0; ranks.len()];
    select(&mut entries, 0, &wanted, &mut found);
    found
}

/// `wanted` pairs each rank with its place in `found`. The least of `entries` has the rank `first`.
fn select(entries: &mut [Weighted], first: u128, wanted: &[(u128, usize)], found: &mut [f64]) {
    if wanted.is_empty() {
        return;
    }
    let (below, middle, above) =
        entries.select_nth_unstable_by(entries.len() / 2, |a, b| compare_doubles(a.value, b.value));
    let start = first + total_weight(below);
    let end = start + u128::from(middle.weight);
    let [earlier, later] = [start, end].map(|limit| wanted.partition_point(|(rank, _)| *rank < limit));
    wanted[earlier..later].iter().for_each(|(_, place)| found[*place] = middle.value);
    select(below, first, &wanted[..earlier], found);
    select(above, end, &wanted[later..], found);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_sorting_every_row() {
        let entries =
            Vec::from_iter((0..50).map(|n| Weighted { value: (n * 37 % 23) as f64, weight: 1 + n % 3 }));
        let mut rows =
            Vec::from_iter(entries.iter().flat_map(|entry| vec![entry.value; entry.weight as usize]));
        rows.sort_by(|a, b| b.total_cmp(a));
        assert_eq!(values_at(&Vec::from_iter((0..total_weight(&entries)).rev()), entries), rows);
    }
}
