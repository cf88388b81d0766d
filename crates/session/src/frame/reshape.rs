//! Turning rows into columns, and back.

use catalyst_expressions::widening::wider_without_strings;
use catalyst_expressions::{Attribute, AttributeSet, Expr, ExprKind, SortOrder, lit};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::TreeNode;
use catalyst_types::{DataType, Result, Row, bail};

use crate::DataFrame;

const MOST_PIVOT_VALUES: i32 = 10_000;
const MOST_TRANSPOSED_ROWS: i32 = 500;

impl DataFrame {
    /// A row for each group of `keys`, with a column for each value of `column` and each aggregate. If no `values` are
    /// given, a query finds them now.
    pub fn pivot(
        &self,
        keys: Vec<Expr>,
        column: Expr,
        mut values: Vec<Expr>,
        aggregates: Vec<Expr>,
    ) -> Result<DataFrame> {
        let column = self.resolve(&column)?;
        if values.is_empty() {
            let found = self.project(vec![column.clone()])?.distinct()?;
            let (of, zone) = (&found.output()[0].data_type, self.dialect().zone);
            let rows = found.sorted_rows(MOST_PIVOT_VALUES)?;
            values = rows.iter().map(|row| Expr::literal(row[0].clone(), of.clone(), zone)).collect();
        }
        let aggregates: Vec<_> = aggregates.iter().map(|item| self.resolve(item)).collect::<Result<_>>()?;
        let read = aggregates.iter().chain([&column]).flat_map(Expr::attributes).collect();
        let child = self.only(keys, &read)?.rows();
        // A name that is still unknown is reported as it would be without the pivot.
        let is_unknown = |part: &Expr| matches!(part.kind(), ExprKind::UnresolvedAttribute(_));
        if let Some(unknown) = aggregates.iter().flat_map(Expr::nodes).find(|part| is_unknown(part)) {
            self.project(vec![unknown.clone()])?;
        }
        self.derive(PlanKind::Pivot { column, values, aggregates, child })
    }

    /// A row for each of `values`, with the `keys`, its name and its value. By default, those are all the other columns.
    pub fn unpivot(&self, keys: Vec<Expr>, values: Option<Vec<Expr>>, names: [&str; 2]) -> Result<DataFrame> {
        let count = keys.len();
        let values = match values {
            Some(values) => values,
            None => Expr::columns(self.drop_columns(&keys)?.output()),
        };
        let listed = self.project([keys, values].concat())?;
        let (keys, values) = listed.output().split_at(count);
        if values.is_empty() {
            bail!("UNPIVOT_REQUIRES_VALUE_COLUMNS", "There is no column to unpivot.");
        }
        self.derive(PlanKind::Unpivot {
            values: values.iter().map(|value| vec![value.into()]).collect(),
            aliases: vec![None; values.len()],
            name_column: names[0].into(),
            value_columns: vec![names[1].into()],
            child: listed.only(Expr::columns(keys), &values.iter().collect())?.rows(),
        })
    }

    /// `PIVOT` and `UNPIVOT` keep every column that they do not read. So this gives the `keys`, none of which is one that
    /// they `read`, and then those.
    fn only(&self, keys: Vec<Expr>, read: &AttributeSet) -> Result<DataFrame> {
        let apart = |key: &Expr| {
            Ok(match self.resolve(key)?.as_attribute() {
                Some(column) if read.contains(column) => key.alias(column.name.clone()),
                _ => key.clone(),
            })
        };
        let read =
            self.output().iter().filter(|column| read.contains(column)).map(|column| Ok(column.into()));
        self.project(keys.iter().map(apart).chain(read).collect::<Result<_>>()?)
    }

    /// Runs the query now, and gives a column for each value of `index`, by default the first column, and a row for each
    /// other column.
    pub fn transpose(&self, index: Option<Expr>) -> Result<DataFrame> {
        let Some(index) = index.or_else(|| self.output().first().map(Expr::from)) else {
            return Ok(self.clone());
        };
        let others = self.drop_columns(std::slice::from_ref(&index))?;
        let widen = |widest, column: &Attribute| wider_without_strings(&widest, &column.data_type, true);
        let Some(common) = others.output().iter().try_fold(DataType::Null, widen) else {
            bail!("TRANSPOSE_NO_LEAST_COMMON_TYPE", "The columns to transpose share no type.")
        };
        let mut list = vec![index.clone(), self.cast(index.clone(), &DataType::String)];
        list.extend(others.output().iter().map(|column| self.cast(column, &common)));
        let rows = self
            .derive(self.rows().filter(index.test_not_null()))?
            .project(list)?
            .sorted_rows(MOST_TRANSPOSED_ROWS)?;

        let mut output = vec![Attribute::new("key", DataType::String, false)];
        output.extend(
            rows.iter().map(|row| Attribute::new(row[1].as_str().unwrap_or_default(), common.clone(), true)),
        );
        let transposed = |(at, column): (usize, &Attribute)| {
            [(*column.name).into()].into_iter().chain(rows.iter().map(|row| row[at].clone())).collect()
        };
        self.derive(Plan::local(&output, (2..).zip(others.output()).map(transposed).collect()))
    }

    /// The rows in the order of the first column. Each is to become a column, so there can be only so many.
    fn sorted_rows(&self, most: i32) -> Result<Vec<Row>> {
        let order = vec![SortOrder::ascending((&self.output()[0]).into())];
        let sorted = Plan::from(PlanKind::Sort { order, global: true, child: self.rows() });
        let rows = self.derive(sorted.limit(lit(most + 1)))?.collect()?;
        if rows.len() > most as usize {
            bail!(
                "TOO_MANY_COLUMNS",
                "More than {most} values of `{}` would become columns.",
                self.output()[0].name
            );
        }
        Ok(rows)
    }
}
