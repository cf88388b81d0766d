//! Rules, batches of rules, and the loop that runs them to a fixed point.

use crate::TreeNode;

/// A step of query compilation that is made of rules, such as the analyzer or the optimizer.
///
/// The phase is also its rules' context: it holds the settings, the catalog and whatever else they consult.
pub trait Phase {
    /// What the rules rewrite.
    type Tree: TreeNode;
    /// How they fail.
    type Error;

    /// How many passes a batch may take before [`did_not_settle`](Self::did_not_settle) is called.
    fn max_passes(&self) -> usize {
        100
    }

    /// Decides what it means that `batch` was still changing the tree after its last pass. By default the
    /// tree is used as it stands.
    fn did_not_settle(&self, _batch: &str) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Whether the user turned this rule off.
    fn is_excluded(&self, _rule: &str) -> bool {
        false
    }

    /// Refuses a tree that has grown too large to go on with. Called after each change.
    fn admit(&self, _tree: &Self::Tree) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Checks the invariants that every rule must keep. Called after each change, in debug builds only.
    fn validate(&self, _rule: &str, _before: &Self::Tree, _after: &Self::Tree) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// One rewrite of a tree.
pub trait Rule<P: Phase>: Sync {
    /// Returns the rewritten tree, or the same tree if the rule has nothing to do.
    fn apply(&self, tree: &P::Tree, phase: &P) -> Result<P::Tree, P::Error>;

    /// The name shown in traces: the name of the implementing type.
    fn name(&self) -> &'static str {
        let path = std::any::type_name::<Self>();
        path.rfind(':').map_or(path, |colon| &path[colon + 1..])
    }
}

/// Rules that run together, in order.
pub struct Batch<'a, P: Phase + 'static> {
    /// The name shown in traces.
    pub name: &'static str,
    /// The rules, in the order that they run.
    pub rules: &'a [&'static dyn Rule<P>],
    to_fixed_point: bool,
}

impl<'a, P: Phase> Batch<'a, P> {
    /// A batch that runs each rule once.
    pub const fn once(name: &'static str, rules: &'a [&'static dyn Rule<P>]) -> Self {
        Batch { name, rules, to_fixed_point: false }
    }

    /// A batch that repeats until a whole pass leaves the tree as it was.
    pub const fn fixed_point(name: &'static str, rules: &'a [&'static dyn Rule<P>]) -> Self {
        Batch { name, rules, to_fixed_point: true }
    }

    /// Runs `batches` one after another, recording each change in `trace`.
    pub fn run_all(
        batches: &[Self],
        tree: &P::Tree,
        phase: &P,
        trace: &mut Trace<P::Tree>,
    ) -> Result<P::Tree, P::Error> {
        batches.iter().try_fold(tree.clone(), |tree, batch| batch.run(tree, phase, trace))
    }

    fn run(&self, mut tree: P::Tree, phase: &P, trace: &mut Trace<P::Tree>) -> Result<P::Tree, P::Error> {
        let rules: Vec<_> = self.rules.iter().filter(|rule| !phase.is_excluded(rule.name())).collect();
        // How many rules in a row have left the tree alone. Once all have, the rest of a pass would be wasted.
        let mut idle = 0;
        for _ in 0..phase.max_passes() {
            let before_pass = tree.clone();
            for rule in &rules {
                let after = rule.apply(&tree, phase)?;
                // An equal tree is not taken, since the old one already knows the facts about its nodes.
                if after == tree {
                    idle += 1;
                    if idle == rules.len() {
                        return Ok(tree);
                    }
                    continue;
                }
                phase.admit(&after)?;
                if cfg!(debug_assertions) {
                    phase.validate(rule.name(), &tree, &after)?;
                }
                trace.record(self.name, rule.name(), &tree, &after);
                (tree, idle) = (after, 0);
            }
            // Two rules can undo each other within a pass, so it is not enough to ask whether any fired.
            if !self.to_fixed_point || tree == before_pass {
                return Ok(tree);
            }
        }
        phase.did_not_settle(self.name)?;
        Ok(tree)
    }
}

/// One change that a rule made.
#[derive(Clone)]
pub struct Firing<T> {
    /// The batch that the rule ran in.
    pub batch: &'static str,
    /// The rule's name.
    pub rule: &'static str,
    /// The tree that the rule was given.
    pub before: T,
    /// The tree that it returned.
    pub after: T,
}

impl<T> Firing<T> {
    /// The same change, with each tree in another form.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Firing<U> {
        Firing {
            batch: self.batch,
            rule: self.rule,
            before: convert(&self.before),
            after: convert(&self.after),
        }
    }
}

/// Every change that a phase made, in order. It is cheap to keep, since the trees share their nodes.
#[derive(Clone)]
pub struct Trace<T>(Vec<Firing<T>>);

impl<T> Default for Trace<T> {
    fn default() -> Self {
        Trace(Vec::new())
    }
}

impl<T: Clone> Trace<T> {
    /// Notes that `rule` turned `before` into `after`.
    pub fn record(&mut self, batch: &'static str, rule: &'static str, before: &T, after: &T) {
        self.0.push(Firing { batch, rule, before: before.clone(), after: after.clone() });
    }

    /// The changes so far.
    pub fn firings(&self) -> &[Firing<T>] {
        &self.0
    }
}
