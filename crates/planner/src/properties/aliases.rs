//! Restates an expression in other columns that hold the same values.
//!
//! Rows that are partitioned by `id` are, after `SELECT id AS a, id AS b`, partitioned by `a` and also by
//! `b`.

use catalyst_expressions::{AttributeSet, Expr, ExprKind};
use catalyst_tree::{TreeNode, with_stack};
use hashbrown::HashMap;

/// The other ways to spell some expressions. The ways multiply, so only the first few are ever listed.
pub(super) struct Aliases {
    /// By canonical form.
    synonyms: HashMap<Expr, Vec<Expr>>,
    /// The columns that may be used as they are, if not all.
    kept: Option<AttributeSet>,
    most: usize,
}

impl Aliases {
    /// Spells an operator's input in terms of its output `list`.
    pub fn of_list(list: &[Expr]) -> Aliases {
        let mut aliases = Aliases {
            synonyms: HashMap::new(),
            kept: Some(list.iter().filter_map(Expr::as_attribute).collect()),
            most: 100,
        };
        for item in list {
            if let (ExprKind::Alias { child, .. }, Some(column)) = (item.kind(), item.to_attribute()) {
                aliases.add(child, column.into());
            }
        }
        aliases
    }

    /// Spells the `streamed` keys of an inner join also as the `built` keys that they equal.
    pub fn of_join_keys(streamed: &[Expr], built: &[Expr]) -> Aliases {
        let mut aliases = Aliases { synonyms: HashMap::new(), kept: None, most: 8 };
        streamed.iter().zip(built).for_each(|(streamed, built)| aliases.add(streamed, built.clone()));
        aliases
    }

    fn add(&mut self, expr: &Expr, synonym: Expr) {
        if expr.is_deterministic() {
            self.synonyms.entry(expr.canonical().clone()).or_default().push(synonym);
        }
    }

    /// The spellings of `expr`. There are none if it needs a column that is gone.
    pub fn spellings(&self, expr: &Expr) -> Vec<Expr> {
        let own = match (expr.as_attribute(), &self.kept) {
            (Some(column), Some(kept)) if !kept.contains(column) => Vec::new(),
            _ => {
                let rebuild = |children: Vec<Expr>| {
                    let mut children = children.into_iter();
                    expr.map_children(|_| children.next().expect("there is a spelling of each child"))
                };
                with_stack(|| self.combinations(expr.children())).into_iter().map(rebuild).collect()
            }
        };
        let synonyms = self.synonyms.get(expr.canonical()).into_iter().flatten().cloned();
        own.into_iter().chain(synonyms).take(self.most).collect()
    }

    /// The spellings of a whole list.
    pub fn combinations<'a>(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Vec<Expr>> {
        let choices: Vec<Vec<Expr>> = exprs.into_iter().map(|expr| self.spellings(expr)).collect();
        let count = choices.iter().fold(1, |count, choice| (count * choice.len()).min(self.most));
        // Each combination is a number, with one digit for each expression.
        let combination = |mut number: usize| {
            let digit = |choice: &Vec<Expr>| {
                let chosen = choice[number % choice.len()].clone();
                number /= choice.len();
                chosen
            };
            choices.iter().map(digit).collect()
        };
        (0..count).map(combination).collect()
    }
}
