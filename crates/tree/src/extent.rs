//! How large a tree is, which is known without walking it.

/// The size and the depth of a tree. A subtree that is shared counts once for each use, as it does in a traversal.
///
/// So a tree that is small in memory can be vast: each level of `nullif(nullif(a, 1), 2)` doubles it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The weights of all its nodes, which stop adding up at the greatest `u32`.
    pub size: u32,
    /// How many nodes the longest path from its root has.
    pub depth: u32,
}

impl Extent {
    /// That of a node of some `weight`, above trees of the extents `below`.
    pub fn above(weight: u32, below: impl IntoIterator<Item = Extent>) -> Extent {
        below.into_iter().fold(Extent { size: weight, depth: 1 }, |all, next| Extent {
            size: all.size.saturating_add(next.size),
            depth: all.depth.max(next.depth + 1),
        })
    }
}
