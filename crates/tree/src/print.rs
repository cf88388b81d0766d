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

    /// Calls `visit` with each node, in the order that they are drawn.
    pub fn for_each_line(&self, mut visit: impl FnMut(Line)) {
        visit(Line { margin: "", text: &self.line, parent: None, is_inner: false });
        self.visit_below(&mut String::new(), &mut 0, &mut visit);
    }

    /// `last` is the position of the line that was visited last, which is this node's.
    fn visit_below(&self, margin: &mut String, last: &mut usize, visit: &mut dyn FnMut(Line)) {
        let (parent, own_width) = (Some(*last), margin.len());
        let inner_indent = if self.children.is_empty() { "   " } else { ":  " };
        for (siblings, indent, is_inner) in [(&self.inner, inner_indent, true), (&self.children, "", false)] {
            for (position, node) in siblings.iter().enumerate() {
                let (branch, trunk) =
                    if position + 1 == siblings.len() { ("+- ", "   ") } else { (":- ", ":  ") };
                *last += 1;
                margin.extend([indent, branch]);
                visit(Line { margin, text: &node.line, parent, is_inner });
                margin.replace_range(own_width + indent.len().., trunk);
                with_stack(|| node.visit_below(margin, last, visit));
                margin.truncate(own_width);
            }
        }
    }
}

/// One node of an [`Outline`], as it is drawn.
pub struct Line<'a> {
    /// The branches before it.
    pub margin: &'a str,
    /// The node's own text.
    pub text: &'a str,
    /// The position of its parent among the lines.
    pub parent: Option<usize>,
    /// Whether it is one of its parent's inner trees.
    pub is_inner: bool,
}

impl Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut written = Ok(());
        self.for_each_line(|line| {
            written = written.and_then(|()| writeln!(f, "{}{}", line.margin, line.text))
        });
        written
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
