//! `df.na`: filling, dropping and replacing. NaN counts as missing, as NULL does.

use catalyst_expressions::{ArithmeticOp, Attribute, ComparisonOp, Expr, ExprKind, lit};
use catalyst_types::{DataType, Result};

use super::call;
use crate::DataFrame;

impl DataFrame {
    /// Puts `value` in the gaps of those of the named columns, or of all, that hold its kind of value.
    pub fn fill_missing(&self, value: &Expr, names: &[&str]) -> Result<DataFrame> {
        let chosen = self.columns_or_all(names)?;
        self.replace_columns(|column| takes(column, value, &chosen).then(|| self.filled(column, value)))
    }

    /// Puts a value of its own in the gaps of each named column, whatever its type.
    pub fn fill_each(&self, names: &[&str], values: &[Expr]) -> Result<DataFrame> {
        let chosen = self.columns_or_all(names)?;
        self.replace_columns(|column| {
            chosen
                .iter()
                .zip(values)
                .find(|(chosen, _)| is(chosen, column))
                .map(|(_, value)| self.filled(column, value))
        })
    }

    fn filled(&self, column: &Attribute, value: &Expr) -> Expr {
        ExprKind::Coalesce(vec![without_nan(&column.into()), self.cast(value.clone(), &column.data_type)])
            .into()
    }

    /// Keeps the rows that have a value in at `least` so many of the named columns, or else in all of them.
    pub fn drop_missing(&self, least: Option<i32>, names: &[&str]) -> Result<DataFrame> {
        let chosen = self.columns_or_all(names)?;
        let present = chosen.iter().map(|column| without_nan(column).test_not_null());
        let Some(least) = least else { return self.derive(self.rows().filter_all(present)) };
        let add = |sum: Expr, test: Expr| {
            sum.arithmetic(ArithmeticOp::Add, &test.then_else(&lit(1), &lit(0)), false)
        };
        self.derive(
            self.rows().filter(present.fold(lit(0), add).compare(ComparisonOp::GreaterOrEqual, &lit(least))),
        )
    }

    /// Swaps each old value for its new one, in those of the named columns, or of all, that hold their kind of value.
    pub fn replace(&self, pairs: &[(Expr, Expr)], names: &[&str]) -> Result<DataFrame> {
        let chosen = self.columns_or_all(if names == ["*"] { &[] } else { names })?;
        self.replace_columns(|column| {
            pairs.first().filter(|(old, _)| takes(column, old, &chosen))?;
            let branch = |(old, new): &(Expr, Expr)| {
                (Expr::from(column).equals(old), self.cast(new.clone(), &column.data_type))
            };
            Some(
                ExprKind::CaseWhen {
                    branches: pairs.iter().map(branch).collect(),
                    otherwise: Some(column.into()),
                }
                .into(),
            )
        })
    }
}

fn is(chosen: &Expr, column: &Attribute) -> bool {
    chosen.as_attribute().is_some_and(|chosen| chosen.id == column.id)
}

fn takes(column: &Attribute, value: &Expr, chosen: &[Expr]) -> bool {
    let (own, given) = (&column.data_type, value.data_type());
    (own == given || (own.is_numeric() && given.is_numeric()))
        && chosen.iter().any(|chosen| is(chosen, column))
}

pub(super) fn without_nan(value: &Expr) -> Expr {
    let of: &DataType = value.data_type();
    if of.is_floating() { call("nanvl", [value.clone(), Expr::null(of.clone())]) } else { value.clone() }
}
