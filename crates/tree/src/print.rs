//! Drawing a tree the way Spark's `EXPLAIN` does.

use std::fmt::{self, Display};

use crate::with_stack;

/// A tree of ready-made lines. Each kind of plan describes itself as one, and this type draws the branches.
///
/// ```
/// use catalyst_tree::Outline;
///
/// let leaf = |text: &str| Outline::new(text, Vec::new());
/// let join = Outline::new("Join", vec![Outline::new("Filter", vec![leaf("a")]), leaf("b")]);
/// assert_eq!(join.to_string(), "Join\n:- Filter\n:  +- a\n+- b\n");
/// ```
pub struct Outline {
    /// The text of this node.
    pub line: String,
    /// Trees that the node holds without reading from them, such as the definitions of a `WITH` clause.
    /// They are drawn first, and one level further in.
    pub inner: Vec<Outline>,
    /// The node's inputs.
    pub children: Vec<Outline>,
}

impl Outline {
    /// A node with no inner trees.
    pub fn new(line: impl Into<String>, children: Vec<Outline>) -> Self {
        Outline { line: line.into(), inner: Vec::new(), children }
    }

    /// Adds the inner trees.
    pub fn with_inner(mut self, inner: Vec<Outline>) -> Self {
        self.inner = inner;
        self
    }

    fn draw_below(&self, margin: &str, f: &mut fmt::Formatter) -> fmt::Result {
        let inner_margin = format!("{margin}{}", if self.children.is_empty() { "   " } else { ":  " });
        for (siblings, margin) in [(&self.inner, inner_margin.as_str()), (&self.children, margin)] {
            for (position, node) in siblings.iter().enumerate() {
                let (branch, trunk) =
                    if position + 1 == siblings.len() { ("+- ", "   ") } else { (":- ", ":  ") };
                writeln!(f, "{margin}{branch}{}", node.line)?;
                with_stack(|| node.draw_below(&format!("{margin}{trunk}"), f))?;
            }
        }
        Ok(())
    }
}

impl Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.line)?;
        self.draw_below("", f)
    }
}

impl Drop for Outline {
    fn drop(&mut self) {
        with_stack(|| {
            self.inner.clear();
            self.children.clear();
        });
    }
}

/// The items' text with `separator` between them.
pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
