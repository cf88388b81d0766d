//! The traversals and the executor, on a toy tree of sums.

use smallvec::smallvec;

use crate::*;

#[derive(Clone, PartialEq)]
struct Sum(Node<Kind, ()>);

#[derive(PartialEq)]
enum Kind {
    Number(i64),
    Add(Sum, Sum),
}

fn number(value: i64) -> Sum {
    Sum(Node::new(Kind::Number(value), Pattern::Any | Pattern::Literal, ()))
}

fn add(left: Sum, right: Sum) -> Sum {
    let patterns = left.patterns() | right.patterns() | Pattern::Arithmetic;
    Sum(Node::new(Kind::Add(left, right), patterns, ()))
}

impl TreeNode for Sum {
    fn children(&self) -> Children<'_, Self> {
        match self.0.kind() {
            Kind::Number(_) => smallvec![],
            Kind::Add(left, right) => smallvec![left, right],
        }
    }

    fn with_children(&self, replace: &mut dyn FnMut(&Self) -> Self) -> Self {
        match self.0.kind() {
            Kind::Number(_) => self.clone(),
            Kind::Add(left, right) => add(replace(left), replace(right)),
        }
    }

    fn patterns(&self) -> Patterns {
        self.0.patterns()
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }
}

fn fold(node: &Sum) -> Option<Sum> {
    let Kind::Add(left, right) = node.0.kind() else { return None };
    let (Kind::Number(left), Kind::Number(right)) = (left.0.kind(), right.0.kind()) else { return None };
    Some(number(left + right))
}

struct Toy;

impl Phase for Toy {
    type Tree = Sum;
    type Error = String;

    fn did_not_settle(&self, batch: &str) -> Result<(), String> {
        Err(format!("{batch} did not settle"))
    }
}

struct Fold;

impl Rule<Toy> for Fold {
    fn apply(&self, tree: &Sum, _: &Toy) -> Result<Sum, String> {
        Ok(tree.transform_down(Pattern::Arithmetic, fold))
    }
}

struct Swap;

impl Rule<Toy> for Swap {
    fn apply(&self, tree: &Sum, _: &Toy) -> Result<Sum, String> {
        let children = tree.children();
        Ok(add(children[1].clone(), children[0].clone()))
    }
}

fn run(batch: Batch<Toy>, tree: &Sum) -> Result<(Sum, Vec<&'static str>), String> {
    let mut trace = Trace::default();
    let tree = Batch::run_all(&[batch], tree, &Toy, &mut trace)?;
    Ok((tree, trace.firings().iter().map(|firing| firing.rule).collect()))
}

#[test]
fn a_transform_shares_what_it_does_not_change() {
    let tree = add(number(1), add(number(2), number(3)));
    assert!(tree.transform_up(Pattern::Any, |_| None).is_same(&tree));
    let folded = tree.transform_down(Pattern::Arithmetic, fold);
    assert!(folded == add(number(1), number(5)));
    assert!(folded.children()[0].is_same(tree.children()[0]));
}

#[test]
fn a_transform_skips_subtrees_without_its_pattern() {
    let mut visited = 0;
    add(number(1), add(number(2), number(3))).transform_down(Pattern::Arithmetic, |_| {
        visited += 1;
        None
    });
    assert_eq!(visited, 2);
}

#[test]
fn a_batch_runs_once_or_to_a_fixed_point() {
    let tree = add(number(1), add(number(2), number(3)));
    assert!(run(Batch::once("fold", &[&Fold]), &tree) == Ok((add(number(1), number(5)), vec!["Fold"])));
    assert!(run(Batch::fixed_point("fold", &[&Fold]), &tree) == Ok((number(6), vec!["Fold", "Fold"])));
}

#[test]
fn rules_that_undo_each_other_settle_and_a_restless_one_does_not() {
    let tree = add(number(1), number(2));
    assert!(
        run(Batch::fixed_point("swap", &[&Swap, &Swap]), &tree) == Ok((tree.clone(), vec!["Swap", "Swap"]))
    );
    assert!(run(Batch::fixed_point("swap", &[&Swap]), &tree) == Err("swap did not settle".into()));
}

#[test]
fn a_very_deep_tree_is_compared_rewritten_and_dropped() {
    let deep = || (0..100_000).fold(number(0), |sum, _| add(sum, number(1)));
    assert!(deep() == deep());
    assert!(deep().transform_up(Pattern::Arithmetic, fold) == number(100_000));
}
