//! A small summary of many numbers, which finds any percentile to within a known number of ranks. The method is
//! Greenwald and Khanna's.
//!
//! The summary is a sorted sample of the numbers. Each sample knows its rank among all of them, to within
//! `slack`. A sample is dropped whenever its neighbour can stand for it without the doubt about any rank growing
//! past `2 * error * count`.

use catalyst_types::compare_doubles;

/// New numbers wait until there are this many, so that the samples are rewritten seldom.
const MOST_WAITING: usize = 50_000;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub value: f64,
    /// How far its least possible rank is above that of the sample before it.
    pub step: u64,
    /// How far its greatest possible rank is above its least.
    pub slack: u64,
}

/// Each method takes the `error`: the fraction of all ranks by which an answer may be off.
#[derive(Clone, Default)]
pub(super) struct QuantileSummary {
    samples: Vec<Sample>,
    waiting: Vec<f64>,
}

fn count(samples: &[Sample]) -> u64 {
    samples.iter().map(|sample| sample.step).sum()
}

fn allowed_doubt(count: u64, error: f64) -> f64 {
    2.0 * error * count as f64
}

impl QuantileSummary {
    #[inline]
    pub fn add(&mut self, value: f64, error: f64) {
        self.waiting.push(value);
        if self.waiting.len() >= MOST_WAITING.max(self.samples.len()) {
            self.settle(error);
        }
    }

    /// The samples, which stand for every number that was added.
    pub fn samples(&self, error: f64) -> Vec<Sample> {
        let mut settled = self.clone();
        settled.settle(error);
        settled.samples
    }

    /// Takes in the samples of another summary.
    pub fn merge(&mut self, other: Vec<Sample>, error: f64) {
        self.settle(error);
        if self.samples.is_empty() {
            self.samples = other;
        } else if !other.is_empty() {
            let mut both =
                [doubted(&other, &self.samples, true, error), doubted(&self.samples, &other, false, error)]
                    .concat();
            both.sort_by(|a, b| compare_doubles(a.value, b.value));
            self.samples = thinned(both, error);
        }
    }

    /// Makes samples of the waiting numbers.
    fn settle(&mut self, error: f64) {
        if self.waiting.is_empty() {
            return;
        }
        self.waiting.sort_unstable_by(|a, b| compare_doubles(*a, *b));
        let mut seen = count(&self.samples);
        self.samples.extend(self.waiting.drain(..).map(|value| {
            seen += 1;
            Sample { value, step: 1, slack: allowed_doubt(seen, error) as u64 }
        }));
        self.samples.sort_by(|a, b| compare_doubles(a.value, b.value));
        // There is no doubt about the ranks of the least and the greatest.
        for end in [0, self.samples.len() - 1] {
            self.samples[end].slack = 0;
        }
        self.samples = thinned(std::mem::take(&mut self.samples), error);
    }
}

/// A sample that falls between two of the `other` summary's is only as sure of its rank as they are. Among
/// equal values, one summary's go first.
fn doubted(samples: &[Sample], other: &[Sample], goes_first: bool, error: f64) -> Vec<Sample> {
    let added = allowed_doubt(count(other), error) as u64;
    let is_after = |sample: &Sample, end: &Sample| {
        let order = compare_doubles(sample.value, end.value);
        if goes_first { order.is_gt() } else { order.is_ge() }
    };
    let is_inside =
        |sample: &Sample| is_after(sample, &other[0]) && !is_after(sample, &other[other.len() - 1]);
    let doubt =
        |sample: &Sample| Sample { slack: sample.slack + u64::from(is_inside(sample)) * added, ..*sample };
    samples.iter().map(doubt).collect()
}

/// Drops the samples that the next one can stand for. The least is always kept.
fn thinned(mut samples: Vec<Sample>, error: f64) -> Vec<Sample> {
    let allowed = allowed_doubt(count(&samples), error);
    let least = samples.remove(0);
    samples.reverse();
    samples.dedup_by(|lower, kept| {
        let fits = ((lower.step + kept.step + kept.slack) as f64) < allowed;
        kept.step += if fits { lower.step } else { 0 };
        fits
    });
    samples.push(least);
    samples.reverse();
    samples
}

/// Answers queries on the samples of a summary that has some.
pub(super) fn percentiles(samples: &[Sample], error: f64) -> impl Fn(f64) -> f64 {
    let tolerance = samples.iter().map(|sample| sample.step + sample.slack).max().unwrap_or(0) / 2;
    let least_ranks = Vec::from_iter(samples.iter().scan(0, |rank, sample| {
        *rank += sample.step;
        Some(*rank)
    }));
    let last = samples.len() - 1;
    move |fraction| {
        let rank = (fraction * least_ranks[last] as f64).ceil() as u64;
        let index = if fraction <= error {
            0
        } else if fraction >= 1.0 - error {
            last
        } else {
            let first_high_enough = least_ranks.partition_point(|least| least + tolerance < rank);
            let is_low_enough =
                |index: &usize| least_ranks[*index] + samples[*index].slack <= rank + tolerance;
            (first_high_enough..last).find(is_low_enough).unwrap_or(last)
        };
        samples[index].value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(values: impl Iterator<Item = u64>, error: f64) -> Vec<Sample> {
        let mut summary = QuantileSummary::default();
        values.for_each(|value| summary.add(value as f64, error));
        summary.samples(error)
    }

    #[test]
    fn a_coarse_summary_gives_sparks_answers() {
        let samples = summary(0..1000, 0.1);
        assert_eq!([0.01, 0.25, 0.5, 0.99].map(percentiles(&samples, 0.1)), [0.0, 155.0, 412.0, 999.0]);
    }

    #[test]
    fn the_error_stays_within_its_bound_however_many_summaries_are_merged() {
        let (rows, error) = (240_000, 0.001);
        // Each visits every number below `rows` once, so a number is its own rank.
        for stride in [1, 7_919, rows - 1] {
            for parts in [1, 3, 40] {
                let mut merged = QuantileSummary::default();
                for part in 0..parts {
                    let share = part * rows / parts..(part + 1) * rows / parts;
                    merged.merge(summary(share.map(|row| row * stride % rows), error), error);
                }
                let samples = merged.samples(error);
                assert!(parts > 1 || samples.len() < 24_000, "{} samples", samples.len());
                let percentile = percentiles(&samples, error);
                for fraction in (0..=200).map(|step| f64::from(step) / 200.0) {
                    let missed = (percentile(fraction) + 1.0 - fraction * rows as f64).abs();
                    assert!(missed <= error * rows as f64 + 1.0, "{missed} at {fraction} of {parts} parts");
                }
            }
        }
    }
}
