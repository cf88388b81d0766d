//! Walking a tree, and rewriting it.

use std::convert::Infallible;

use smallvec::{SmallVec, smallvec};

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
        let mut pending: SmallVec<[&Self; 16]> = smallvec![self];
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
        let mut changed = |child: &Self| Ok(Some(replace(child)?).filter(|new| !new.is_same(child)));
        Ok(change_children(self, &mut changed)?.unwrap_or_else(|| self.clone()))
    }

    /// [`transform_down`](Self::transform_down), stopping at the first error.
    fn try_transform_down<E>(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Self) -> Result<Option<Self>, E>,
    ) -> Result<Self, E> {
        Ok(down(self, patterns.into(), &mut rewrite)?.unwrap_or_else(|| self.clone()))
    }

    /// [`transform_up`](Self::transform_up), stopping at the first error.
    fn try_transform_up<E>(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Self) -> Result<Option<Self>, E>,
    ) -> Result<Self, E> {
        Ok(up(self, patterns.into(), &mut rewrite)?.unwrap_or_else(|| self.clone()))
    }
}

// The closures below are `dyn`, so that each traversal is compiled once per tree, not once per rule. Throughout,
// `None` stands for a node that is unchanged: most are, and so they cost not even a reference count.
type Rewrite<'a, T, E> = dyn FnMut(&T) -> Result<Option<T>, E> + 'a;

fn change_children<T: TreeNode, E>(node: &T, change: &mut Rewrite<T, E>) -> Result<Option<T>, E> {
    let children = node.children();
    if children.is_empty() {
        return Ok(None);
    }
    let mut changes: SmallVec<[(usize, T); 2]> = SmallVec::new();
    with_stack(|| {
        for (position, child) in children.iter().enumerate() {
            if let Some(new) = change(child)? {
                changes.push((position, new));
            }
        }
        Ok(())
    })?;
    if changes.is_empty() {
        return Ok(None);
    }
    let (mut changes, mut positions) = (changes.into_iter().peekable(), 0..);
    Ok(Some(node.with_children(&mut |old| {
        let position = positions.next();
        changes.next_if(|(changed, _)| Some(*changed) == position).map_or_else(|| old.clone(), |(_, new)| new)
    })))
}

fn down<T: TreeNode, E>(node: &T, patterns: Patterns, rewrite: &mut Rewrite<T, E>) -> Result<Option<T>, E> {
    if !node.contains(patterns) {
        return Ok(None);
    }
    let rewritten = rewrite(node)?.filter(|new| !new.is_same(node));
    let rebuilt =
        change_children(rewritten.as_ref().unwrap_or(node), &mut |child| down(child, patterns, rewrite))?;
    Ok(rebuilt.or(rewritten))
}

fn up<T: TreeNode, E>(node: &T, patterns: Patterns, rewrite: &mut Rewrite<T, E>) -> Result<Option<T>, E> {
    if !node.contains(patterns) {
        return Ok(None);
    }
    let rebuilt = change_children(node, &mut |child| up(child, patterns, rewrite))?;
    let rewritten = rewrite(rebuilt.as_ref().unwrap_or(node))?;
    Ok(rewritten.or(rebuilt).filter(|new| !new.is_same(node)))
}
