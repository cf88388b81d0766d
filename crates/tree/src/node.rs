//! The shared, immutable cell that every tree is made of.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::Patterns;

/// Runs `work`, first moving to a new stack segment if this one is nearly used up.
///
/// Generated SQL can nest thousands of levels deep, so every function that recurses over a tree calls this. What is
/// kept free is for those that do not, such as Arrow's over a nested type.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(768 << 10, 8 << 20, work)
}

/// One node of a tree: its `kind` (an enum that holds the children), the [`Patterns`] at or below it, and a
/// `cache` of whatever the tree derives from them. Cloning is a reference count.
///
/// Equality and hashing look at the kind alone.
pub struct Node<K, C>(Option<Arc<Shared<K, C>>>);

struct Shared<K, C> {
    kind: K,
    patterns: Patterns,
    digest: OnceLock<u64>,
    cache: C,
}

impl<K, C> Node<K, C> {
    /// Wraps `kind`. `patterns` must include those of all its children.
    pub fn new(kind: K, patterns: Patterns, cache: C) -> Self {
        Node(Some(Arc::new(Shared { kind, patterns, digest: OnceLock::new(), cache })))
    }

    fn shared(&self) -> &Arc<Shared<K, C>> {
        self.0.as_ref().expect("a node is empty only while it is dropped")
    }

    /// What this node is.
    pub fn kind(&self) -> &K {
        &self.shared().kind
    }

    /// The patterns at or below this node.
    pub fn patterns(&self) -> Patterns {
        self.shared().patterns
    }

    /// The facts derived from this node.
    pub fn cache(&self) -> &C {
        &self.shared().cache
    }

    /// Whether both are the very same node, which is how a traversal sees that nothing changed.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.shared(), other.shared())
    }
}

impl<K, C> Clone for Node<K, C> {
    fn clone(&self) -> Self {
        Node(self.0.clone())
    }
}

impl<K: PartialEq, C> PartialEq for Node<K, C> {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other)
            || (self.patterns() == other.patterns() && with_stack(|| self.kind() == other.kind()))
    }
}

impl<K: Eq, C> Eq for Node<K, C> {}

impl<K: Hash, C> Node<K, C> {
    /// A hash of the whole subtree, worked out once from those of the children. It is the same in every run.
    pub fn digest(&self) -> u64 {
        let compute = || with_stack(|| foldhash::quality::FixedState::default().hash_one(self.kind()));
        *self.shared().digest.get_or_init(compute)
    }
}

impl<K: Hash, C> Hash for Node<K, C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest());
    }
}

impl<K, C> Drop for Node<K, C> {
    /// Dropping recurses into the children like any other traversal, so it too needs room on the stack.
    fn drop(&mut self) {
        if let Some(last_owner) = self.0.take_if(|shared| Arc::strong_count(shared) == 1) {
            with_stack(|| drop(last_owner));
        }
    }
}
