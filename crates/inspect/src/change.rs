//! Says in words how one snapshot differs from another, and then shows the lines.
//!
//! The older plan exists only as text, so both are read from their text. Whether they differ at all is decided
//! elsewhere, on every byte: what is overlooked here only shortens the report.

use std::collections::{BTreeMap, BTreeSet};

use crate::diff::{Edit, edits, unified};
use crate::dump::{name_in, without_stage};

/// The operators that cost the most, and what each is called.
const NOTABLE: [(&str, &str); 4] =
    [("Exchange", "shuffle"), ("Sort", "sort"), ("FileScan", "file scan"), ("Scan", "table scan")];

const JOINS: [(&str, &str); 5] = [
    ("BroadcastHashJoin", "broadcast join"),
    ("ShuffledHashJoin", "shuffled hash join"),
    ("SortMergeJoin", "sort-merge join"),
    ("BroadcastNestedLoopJoin", "nested loop join"),
    ("CartesianProduct", "cartesian product"),
];

/// A line for each change that matters, and a short diff.
pub fn describe_change(old: &str, new: &str, colour: bool) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let [old_gists, new_gists] =
        [&old, &new].map(|lines| lines.iter().map(|line| gist(line)).collect::<Vec<_>>());
    // Pushed filters have no ids, so their literals can be kept whole.
    let pushed = [&old, &new].map(|lines| scan_filters(lines, "PushedFilters", "ReadSchema"));
    let partitions =
        [&old_gists, &new_gists].map(|lines| scan_filters(lines, "PartitionFilters", "PushedFilters"));
    let mut findings = [
        settings(&old, &new),
        joins(&old_gists, &new_gists),
        counts(&old_gists, &new_gists),
        missing(&partitions[0], &partitions[1], "a partition filter was lost"),
        missing(&partitions[1], &partitions[0], "a partition filter was gained"),
        missing(&pushed[0], &pushed[1], "a filter is no longer pushed"),
        missing(&pushed[1], &pushed[0], "a filter is now pushed"),
    ]
    .concat();
    if findings.is_empty() {
        findings.push("the same joins, shuffles and scans, but other details".into());
    }
    let summary: String = findings.iter().map(|finding| format!("  * {finding}\n")).collect();

    // One new column moves every later id along, and one new stage every later stage.
    let by_gist = edits(&old_gists, &new_gists);
    if !by_gist.iter().any(Edit::is_change) {
        return format!("{summary}\n{}", unified(&edits(&old, &new), &old, &new, colour));
    }
    format!(
        "{summary}\n{}  (Lines that differ only in their numbering or depth are left out.)\n",
        unified(&by_gist, &old, &new, colour)
    )
}

/// A line without its margin and its stage.
fn bare(line: &str) -> &str {
    without_stage(if line.starts_with("--") { line } else { line.trim_start_matches([' ', ':', '+', '-']) })
}

/// A line without its ids too.
fn gist(line: &str) -> String {
    let text = bare(line);
    let mut pieces = text.split(", [plan_id=").next().unwrap_or(text).split('#');
    let first = pieces.next().unwrap_or_default().to_string();
    pieces.fold(first, |gist, piece| match piece.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.len() == piece.len() => gist + "#" + rest,
        rest => gist + rest.strip_prefix('L').unwrap_or(rest),
    })
}

fn settings(old: &[&str], new: &[&str]) -> Vec<String> {
    fn read<'a>(lines: &[&'a str]) -> BTreeMap<&'a str, &'a str> {
        lines.iter().filter_map(|line| line.strip_prefix("-- ")?.split_once('=')).collect()
    }
    let (old, new) = (read(old), read(new));
    let keys: BTreeSet<_> =
        old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).collect();
    let change = |key: &&str| {
        let [old, new] = [&old, &new].map(|values| values.get(key).copied().unwrap_or("its default"));
        format!("{key} was {old}, and is {new}")
    };
    keys.into_iter().map(change).collect()
}

/// Each join's kind, and its keys if it has any, less those that `other` has too.
fn joins_not_in(plan: &[String], other: &[String]) -> Vec<(&'static str, String)> {
    let read = |line: &String| {
        let (name, kind) = JOINS.iter().find(|(name, _)| name_in(line) == *name)?;
        let keys = line[name.len()..]
            .strip_prefix(" [")
            .and_then(|rest| rest.split_once("], ["))
            .and_then(|(left, rest)| Some(format!(" on {left} = {}", rest.split_once("], ")?.0)));
        Some((*kind, keys.unwrap_or_default()))
    };
    let mut joins: Vec<_> = plan.iter().filter_map(read).collect();
    for same in other.iter().filter_map(read) {
        joins.iter().position(|join| *join == same).map(|at| joins.remove(at));
    }
    joins
}

fn joins(old: &[String], new: &[String]) -> Vec<String> {
    let (mut gone, mut findings) = (joins_not_in(old, new), Vec::new());
    for (kind, keys) in joins_not_in(new, old) {
        findings.push(match gone.iter().position(|(_, old_keys)| *old_keys == keys) {
            Some(at) => format!("the {}{keys} turned into a {kind}", gone.remove(at).0),
            None => format!("a {kind}{keys} was added"),
        });
    }
    findings.extend(gone.iter().map(|(kind, keys)| format!("the {kind}{keys} is gone")));
    findings
}

fn counts(old: &[String], new: &[String]) -> Vec<String> {
    let change = |(name, noun): &(&str, &str)| {
        let [old, new] = [old, new].map(|plan| plan.iter().filter(|line| name_in(line) == *name).count());
        let verb = if new > old { "added" } else { "removed" };
        match old.abs_diff(new) {
            0 => None,
            1 => Some(format!("a {noun} was {verb} ({old} before, {new} now)")),
            several => Some(format!("{several} {noun}s were {verb} ({old} before, {new} now)")),
        }
    };
    NOTABLE.iter().filter_map(change).collect()
}

/// Some filters of the scans of each table or set of files.
type Filters<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// A finding for each table that both plans read, if `from` has filters for it that `to` lacks.
fn missing(from: &Filters, to: &Filters, words: &str) -> Vec<String> {
    let finding = |(table, filters): (&&str, &BTreeSet<&str>)| {
        let missing: Vec<_> = filters.difference(to.get(table)?).copied().collect();
        (!missing.is_empty()).then(|| format!("{words} in the scan of {table}: {}", missing.join(", ")))
    };
    from.iter().filter_map(finding).collect()
}

/// The items that scans list between `label` and `next`.
fn scan_filters<'a>(plan: &'a [impl AsRef<str>], label: &str, next: &str) -> Filters<'a> {
    let between = |line: &'a str, start: &str, end: &str| Some(line.split_once(start)?.1.split_once(end)?.0);
    let mut filters = Filters::new();
    for scan in plan.iter().map(|line| bare(line.as_ref())).filter(|line| name_in(line) == "FileScan") {
        let table = scan
            .splitn(3, ' ')
            .nth(2)
            .and_then(|rest| rest.split('[').next())
            .filter(|name| !name.is_empty());
        let source = table.or_else(|| between(scan, "[file:", "], ")).unwrap_or_default();
        let list = between(scan, &format!(", {label}: ["), &format!("], {next}: ")).unwrap_or_default();
        filters.entry(source).or_default().extend(items(list));
    }
    filters
}

/// A list's items. A comma inside brackets separates none.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let separates = move |c| {
        depth += i32::from(c == '(' || c == '[') - i32::from(c == ')' || c == ']');
        c == ',' && depth == 0
    };
    list.split(separates).map(str::trim).filter(|item| !item.is_empty())
}

#[cfg(test)]
mod tests {
    use super::describe_change;

    fn scan(partition_filters: &str) -> String {
        format!(
            "+- FileScan parquet db.t[a#1] Batched: true, PartitionFilters: [{partition_filters}], PushedFilters: [], ReadSchema: struct<a:int>"
        )
    }

    #[test]
    fn a_lost_partition_filter_is_named() {
        let report =
            describe_change(&scan("isnotnull(day#2), day#2 IN (1,2)"), &scan("isnotnull(day#3)"), false);
        assert!(
            report.starts_with("  * a partition filter was lost in the scan of db.t: day IN (1,2)\n\n"),
            "{report}"
        );
    }

    #[test]
    fn a_literal_that_looks_like_an_id_still_shows() {
        let report = describe_change("Filter (a#1 = Brand#12)", "Filter (a#1 = Brand#13)", false);
        assert!(report.ends_with("- Filter (a#1 = Brand#12)\n+ Filter (a#1 = Brand#13)\n"), "{report}");
    }
}
