//! `df.stat`, `describe` and `summary`.

use catalyst_expressions::{Cast, CastMode, ComparisonOp, Expr, ExprKind, Name, lit};
use catalyst_types::{DataType, Result, Value, bail};

use super::call;
use super::missing::without_nan;
use crate::DataFrame;

impl DataFrame {
    /// A row of text for each statistic, such as `mean` or `25%`, of the named numbers and strings, or of all.
    pub fn summary(&self, statistics: &[&str], names: &[&str]) -> Result<DataFrame> {
        let mut columns = self.columns_or_all(names)?;
        columns.retain(|column| column.data_type().is_numeric() || *column.data_type() == DataType::String);
        let mut cells = Vec::new();
        for statistic in statistics {
            cells.push(lit(*statistic));
            for column in &columns {
                cells.push(self.cast(self.statistic(statistic, column)?, &DataType::String));
            }
        }
        let in_one_row = self.derive(
            self.rows().aggregate(Vec::new(), cells.iter().map(|cell| cell.alias("cell")).collect()),
        )?;
        let child = call(
            "stack",
            [lit(statistics.len() as i32)].into_iter().chain(Expr::columns(in_one_row.output())),
        );
        let names = ["summary".into()]
            .into_iter()
            .chain(columns.iter().map(|column| Name::from(column.column_name())));
        in_one_row.project(vec![ExprKind::MultiAlias { child, names: names.collect() }.into()])
    }

    fn statistic(&self, name: &str, column: &Expr) -> Result<Expr> {
        let as_double = Cast::implicit(column.clone(), DataType::Double, self.dialect());
        let number = match column.data_type() {
            DataType::String => ExprKind::Cast(Cast { mode: CastMode::Try, ..as_double }).into(),
            _ => column.clone(),
        };
        Ok(match name.to_lowercase().as_str() {
            name @ ("count" | "min" | "max" | "approx_count_distinct") => call(name, [column.clone()]),
            name @ ("mean" | "stddev") => call(name, [number]),
            "count_distinct" => call("count", [column.clone()]).with_distinct_arguments(),
            _ => match name.strip_suffix('%').and_then(|percent| percent.parse::<f64>().ok()) {
                Some(percent) => call("approx_percentile", [number, lit(percent / 100.0)]),
                None => {
                    bail!("INVALID_PARAMETER_VALUE.STATISTIC", "'{name}' is no statistic, and no percentage.")
                }
            },
        })
    }

    fn numbers(&self, name: &str) -> Result<Expr> {
        let column = self.column(name)?;
        if !column.data_type().is_numeric() {
            bail!(
                "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                "`{name}` is {}, and not a number.",
                column.data_type().sql()
            );
        }
        Ok(self.cast(column, &DataType::Double))
    }

    /// The sample covariance of two columns. As in Spark, a NULL counts as zero.
    pub fn covariance(&self, names: [&str; 2]) -> Result<DataFrame> {
        self.of_pairs("covar_samp", names, 0.0)
    }

    /// Pearson's correlation of two columns. As in Spark, a NULL counts as zero.
    pub fn correlation(&self, names: [&str; 2]) -> Result<DataFrame> {
        self.of_pairs("corr", names, f64::NAN)
    }

    fn of_pairs(&self, function: &str, [a, b]: [&str; 2], undefined: f64) -> Result<DataFrame> {
        let pair = [self.numbers(a)?, self.numbers(b)?].map(|value| call("coalesce", [value, lit(0.0)]));
        self.project(vec![call("coalesce", [call(function, pair), lit(undefined)]).alias(function)])
    }

    /// One cell, with an array of the quantiles of each named column. Their ranks are within `relative_error`.
    pub fn approx_quantiles(
        &self,
        names: &[&str],
        probabilities: &[f64],
        relative_error: f64,
    ) -> Result<DataFrame> {
        let probabilities = call("array", probabilities.iter().copied().map(lit));
        let accuracy = lit(relative_error.recip().ceil().max(1.0) as i32);
        let quantiles = |name: &&str| {
            let found = call(
                "approx_percentile",
                [without_nan(&self.numbers(name)?), probabilities.clone(), accuracy.clone()],
            );
            Ok(call("coalesce", [found, call("array", [])]))
        };
        self.project(vec![
            call("array", names.iter().map(quantiles).collect::<Result<Vec<_>>>()?).alias("approx_quantile"),
        ])
    }

    /// How often each value of one column goes with each value of another.
    pub fn crosstab(&self, down: &str, across: &str) -> Result<DataFrame> {
        let label = |name| {
            Result::<_>::Ok(call("coalesce", [self.cast(self.column(name)?, &DataType::String), lit("null")]))
        };
        let key = label(down)?.alias(format!("{down}_{across}"));
        let count = call("count", [lit(1)]);
        self.pivot(vec![key], label(across)?, Vec::new(), vec![count])?.fill_missing(&lit(0i64), &[])
    }

    /// One row, with an array for each named column of the values that fill at least `support` of its rows.
    pub fn frequent_items(&self, names: &[&str], support: f64) -> Result<DataFrame> {
        let least = lit(support * self.count()? as f64);
        let items = |name: &&str| {
            let column = self.column(name)?;
            let counts = self.rows().aggregate(
                vec![column.clone()],
                vec![column.alias("item"), call("count", [lit(1)]).alias("n")],
            );
            let is_frequent = Expr::from(ExprKind::UnresolvedAttribute(vec!["n".into()]))
                .compare(ComparisonOp::GreaterOrEqual, &least);
            let found = self.derive(counts.filter(is_frequent))?.collect()?;
            let found = found.iter().map(|row| row[0].clone());
            let of = DataType::array(column.data_type().clone(), true);
            let zone = self.dialect().zone;
            Ok(Expr::literal(Value::Array(found.collect()), of, zone).alias(format!("{name}_freqItems")))
        };
        let list = names.iter().map(items).collect::<Result<_>>()?;
        self.derive(catalyst_logical::PlanKind::OneRowRelation)?.project(list)
    }

    /// Keeps each row with the probability that goes with its value of `stratum`, and no row with another value.
    pub fn sample_by(&self, stratum: &Expr, fractions: &[(Expr, f64)], seed: i64) -> Result<DataFrame> {
        fractions.iter().try_for_each(|(_, fraction)| super::rows::check_fraction(*fraction))?;
        let or_else = |rest, (value, fraction): &(Expr, f64)| {
            stratum.compare(ComparisonOp::NullSafeEqual, value).then_else(&lit(*fraction), &rest)
        };
        let fraction = fractions.iter().fold(lit(0.0), or_else);
        self.derive(self.rows().filter(call("rand", [lit(seed)]).compare(ComparisonOp::Less, &fraction)))
    }
}
