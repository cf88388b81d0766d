//! Damages the inputs of our parsers at random. `tests/fuzz/` does the same for longer, guided by coverage.

mod targets;

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use targets::TARGETS;

#[test]
fn no_damaged_input_causes_a_panic() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert_eq!(
            Vec::from_iter(seeds.iter().filter_map(|seed| (target.read)(seed).err())),
            [],
            "{}",
            target.name
        );
        let config = Config {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let edits = vec((any::<[Index; 2]>(), 0..4usize, vec(any::<u8>(), 0..2)), 1..4);
        let outcome = TestRunner::new(config).run(&(select(seeds), edits), |(seed, edits)| {
            let mut bytes = seed.clone();
            for ([to, from], length, noise) in edits {
                let (to, from) = (to.index(bytes.len() + 1), from.index(seed.len()));
                let pasted = seed[from..].iter().take(from % 5).copied().chain(noise);
                bytes.splice(to..bytes.len().min(to + length), pasted);
            }
            let _ = (target.read)(&bytes);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{}: {failure}", target.name));
    }
}
