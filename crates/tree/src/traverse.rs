//! Walking a tree, and rewriting it.

use std::convert::Infallible;

use smallvec::SmallVec;

use crate::{Patterns, with_stack};

/// A node's children. Nearly every node has at most two, which need no allocation.
pub type Children<'a, T> = SmallVec<[&'a T; 2]>;

/// An immutable tree. Implement the first four methods and get every traversal.
///
/// The `transform` methods take a closure that returns `None` for a node that it leaves alone, like a
/// partial function in Catalyst. They rebuild only the path from a changed node to the root, and skip every
/// subtree that has none of `patterns`. If nothing changes, the result [is the same](Self::is_same) tree.
pub trait TreeNode: Clone + PartialEq {
    /// The direct children, in order.
    fn children(&self) -> Children<'_, Self>;

    /// A copy of this node with `replace(child)` in place of each child, called in the order of
    /// [`children`](Self::children).
    fn with_children(&self, replace: &mut dyn FnMut(&Self) -> Self) -> Self;

    /// The patterns at or below this node.
    fn patterns(&self) -> Patterns;

    /// Whether both are the very same node in memory.
    fn is_same(&self, other: &Self) -> bool;

    /// Whether this node or one below it has any of `patterns`. Takes constant time.
    fn contains(&self, patterns: impl Into<Patterns>) -> bool {
        self.patterns().intersects(patterns)
    }

    /// Every node, parents before their children.
    fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().into_iter().rev());
            Some(node)
        })
    }

    /// Replaces each direct child.
    fn map_children(&self, mut replace: impl FnMut(&Self) -> Self) -> Self {
        let Ok(node) = self.try_map_children(|child| Ok::<_, Infallible>(replace(child)));
        node
    }

    /// Rewrites a node, then the children of the result.
    fn transform_down(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Self) -> Option<Self>,
    ) -> Self {
        let Ok(tree) = self.try_transform_down(patterns, |node| Ok::<_, Infallible>(rewrite(node)));
        tree
    }

    /// Rewrites a node's children, then the node.
    fn transform_up(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Self) -> Option<Self>,
    ) -> Self {
        let Ok(tree) = self.try_transform_up(patterns, |node| Ok::<_, Infallible>(rewrite(node)));
        tree
    }

    /// [`map_children`](Self::map_children), stopping at the first error.
    fn try_map_children<E>(&self, mut replace: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        map_children(self, &mut replace)
    }

    /// [`transform_down`](Self::transform_down), stopping at the first error.
    fn try_transform_down<E>(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Self) -> Result<Option<Self>, E>,
    ) -> Result<Self, E> {
        down(self, patterns.into(), &mut rewrite)
    }

    /// [`transform_up`](Self::transform_up), stopping at the first error.
    fn try_transform_up<E>(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Self) -> Result<Option<Self>, E>,
    ) -> Result<Self, E> {
        up(self, patterns.into(), &mut rewrite)
    }
}

// The closures below are `dyn`, so that each traversal is compiled once per tree, not once per rule.
type Rewrite<'a, T, E> = dyn FnMut(&T) -> Result<Option<T>, E> + 'a;

fn map_children<T: TreeNode, E>(node: &T, replace: &mut dyn FnMut(&T) -> Result<T, E>) -> Result<T, E> {
    let old = node.children();
    let new: SmallVec<[T; 2]> =
        with_stack(|| old.iter().map(|child| replace(child)).collect::<Result<_, E>>())?;
    if old.iter().zip(&new).all(|(old, new)| old.is_same(new)) {
        return Ok(node.clone());
    }
    let mut new = new.into_iter();
    Ok(node.with_children(&mut |_| new.next().expect("with_children visits each child once")))
}

fn down<T: TreeNode, E>(node: &T, patterns: Patterns, rewrite: &mut Rewrite<T, E>) -> Result<T, E> {
    if !node.contains(patterns) {
        return Ok(node.clone());
    }
    let rewritten = rewrite(node)?;
    map_children(rewritten.as_ref().unwrap_or(node), &mut |child| down(child, patterns, rewrite))
}

fn up<T: TreeNode, E>(node: &T, patterns: Patterns, rewrite: &mut Rewrite<T, E>) -> Result<T, E> {
    if !node.contains(patterns) {
        return Ok(node.clone());
    }
    let node = map_children(node, &mut |child| up(child, patterns, rewrite))?;
    Ok(rewrite(&node)?.unwrap_or(node))
}
