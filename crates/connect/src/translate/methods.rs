//! The relations that only DataFrames have. Each is a call of the Rust method that does the same.

use catalyst_session::DataFrame;
use catalyst_session::expressions::{Expr, lit};
use catalyst_session::types::{Error, Result, ambient};

use super::expressions::refuse_metadata;
use super::{Translator, texts};
use crate::data_types::{fields, from_proto};
use crate::proto::expression::Literal;
use crate::proto::relation::RelType;
use crate::proto::{self, invalid, required};

const DESCRIBED: [&str; 5] = ["count", "mean", "stddev", "min", "max"];
const SUMMARIZED: [&str; 8] = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"];

impl Translator<'_> {
    pub(super) fn method(&mut self, relation: &RelType) -> Result<DataFrame> {
        match relation {
            RelType::WithColumns(with) => self.with_columns(with),
            RelType::WithColumnsRenamed(with) => {
                let renames = with.renames.iter().map(|rename| (&*rename.col_name, &*rename.new_col_name));
                self.rows(&with.input)?.with_columns_renamed(&Vec::from_iter(renames))
            }
            RelType::ToDf(to) => self.rows(&to.input)?.to_df(&texts(&to.column_names)),
            RelType::ToSchema(to) => self.rows(&to.input)?.to(&fields(from_proto(required(&to.schema)?)?)?),
            RelType::Drop(drop) if drop.columns.is_empty() => {
                self.rows(&drop.input)?.drop(&texts(&drop.column_names))
            }
            RelType::Drop(drop) => self
                .rows(&drop.input)?
                .drop_columns(&self.expressions(&drop.columns)?)?
                .drop(&texts(&drop.column_names)),
            RelType::Deduplicate(keep) if keep.within_watermark() => Err(Error::not_implemented("streaming")),
            RelType::Deduplicate(keep) if keep.all_columns_as_keys() => self.rows(&keep.input)?.distinct(),
            RelType::Deduplicate(keep) => self.rows(&keep.input)?.drop_duplicates(&texts(&keep.column_names)),
            RelType::SetOp(union) => {
                let left = self.rows(&union.left_input)?;
                let right = self.rows(&union.right_input)?;
                let all = left.union_by_name(&right, union.allow_missing_columns())?;
                if union.is_all() { Ok(all) } else { all.distinct() }
            }
            RelType::Tail(tail) => self.rows(&tail.input)?.tail(tail.limit.try_into().map_err(invalid)?),
            RelType::Sample(sample) => self.sample(sample),
            RelType::Aggregate(aggregate) => {
                let (rows, pivot) = (self.rows(&aggregate.input)?, required(&aggregate.pivot)?);
                let column = self.expression(required(&pivot.col)?)?;
                let values = self.literals(&pivot.values)?;
                let keys = self.expressions(&aggregate.grouping_expressions)?;
                rows.pivot(keys, column, values, self.expressions(&aggregate.aggregate_expressions)?)
            }
            RelType::Unpivot(unpivot) => {
                let rows = self.rows(&unpivot.input)?;
                let values =
                    unpivot.values.as_ref().map(|given| self.expressions(&given.values)).transpose()?;
                rows.unpivot(
                    self.expressions(&unpivot.ids)?,
                    values,
                    [&unpivot.variable_column_name, &unpivot.value_column_name],
                )
            }
            RelType::Transpose(turn) => {
                self.rows(&turn.input)?.transpose(self.expressions(&turn.index_columns)?.pop())
            }
            RelType::ShowString(show) => self.show(show),

            RelType::FillNa(fill) => match &self.literals(&fill.values)?[..] {
                [value] => self.rows(&fill.input)?.fill_missing(value, &texts(&fill.cols)),
                values => self.rows(&fill.input)?.fill_each(&texts(&fill.cols), values),
            },
            RelType::DropNa(drop) => {
                self.rows(&drop.input)?.drop_missing(drop.min_non_nulls, &texts(&drop.cols))
            }
            RelType::Replace(replace) => {
                let value = |value: &Option<Literal>| self.literal(required(value)?);
                let pairs = replace
                    .replacements
                    .iter()
                    .map(|pair| Ok((value(&pair.old_value)?, value(&pair.new_value)?)));
                let pairs: Vec<_> = pairs.collect::<Result<_>>()?;
                self.rows(&replace.input)?.replace(&pairs, &texts(&replace.cols))
            }

            RelType::Describe(of) => self.rows(&of.input)?.summary(&DESCRIBED, &texts(&of.cols)),
            RelType::Summary(of) if of.statistics.is_empty() => {
                self.rows(&of.input)?.summary(&SUMMARIZED, &[])
            }
            RelType::Summary(of) => self.rows(&of.input)?.summary(&texts(&of.statistics), &[]),
            RelType::Cov(of) => self.rows(&of.input)?.covariance([&of.col1, &of.col2]),
            RelType::Corr(of) if ["", "pearson"].contains(&of.method()) => {
                self.rows(&of.input)?.correlation([&of.col1, &of.col2])
            }
            RelType::ApproxQuantile(of) => {
                self.rows(&of.input)?.approx_quantiles(&texts(&of.cols), &of.probabilities, of.relative_error)
            }
            RelType::Crosstab(of) => self.rows(&of.input)?.crosstab(&of.col1, &of.col2),
            RelType::FreqItems(of) => {
                self.rows(&of.input)?.frequent_items(&texts(&of.cols), of.support.unwrap_or(0.01))
            }
            RelType::SampleBy(sample) => {
                let rows = self.rows(&sample.input)?;
                let fractions = sample
                    .fractions
                    .iter()
                    .map(|given| Ok((self.literal(required(&given.stratum)?)?, given.fraction)));
                let fractions = fractions.collect::<Result<Vec<_>>>()?;
                let seed = sample.seed.unwrap_or_else(ambient::fresh_seed);
                rows.sample_by(&self.expression(required(&sample.col)?)?, &fractions, seed)
            }
            source => self.source(source),
        }
    }

    fn with_columns(&mut self, with: &proto::WithColumns) -> Result<DataFrame> {
        let (rows, mut columns) = (self.rows(&with.input)?, Vec::new());
        for alias in &with.aliases {
            refuse_metadata(alias)?;
            let [name] = &alias.name[..] else { return Err(invalid("A new column takes one name.")) };
            columns.push((&**name, self.expression(required(&alias.expr)?)?));
        }
        rows.with_columns(&columns)
    }

    fn sample(&mut self, sample: &proto::Sample) -> Result<DataFrame> {
        let rows = self.rows(&sample.input)?;
        let seed = sample.seed.unwrap_or_else(ambient::fresh_seed);
        match sample.deterministic_order || sample.lower_bound > 0.0 {
            _ if sample.with_replacement() => Err(Error::not_implemented("sampling with replacement")),
            true => rows.random_share(sample.lower_bound..sample.upper_bound, seed),
            false => rows.sample(sample.upper_bound, seed),
        }
    }

    fn show(&mut self, show: &proto::ShowString) -> Result<DataFrame> {
        let draw = if show.vertical { DataFrame::show_vertically } else { DataFrame::show_string };
        let text =
            draw(&self.rows(&show.input)?, show.num_rows.max(0) as usize, show.truncate.max(0) as usize)?;
        // Spark ends the note on further rows with no line break.
        let text = if text.ends_with("rows\n") || text.ends_with("row\n") { text.trim_end() } else { &text };
        self.cell("show_string", lit(text))
    }

    /// One row of one column.
    pub(super) fn cell(&self, name: &str, value: Expr) -> Result<DataFrame> {
        let output = [catalyst_session::expressions::Attribute::new(name, value.data_type().clone(), false)];
        self.session.data_frame(catalyst_session::logical::Plan::local(&output, vec![vec![value.eval(&[])?]]))
    }
}
