//! Draws rows as the table that Spark's `show` prints.

use catalyst_types::text::{Style, render, write_output};
use catalyst_types::{Dialect, Field, Row};
use unicode_width::UnicodeWidthStr;

/// The first `most` of `rows`. With a `truncate` width, cells are cut to it and aligned to the right.
pub(crate) fn table(
    schema: &[Field],
    rows: &[Row],
    most: usize,
    truncate: usize,
    dialect: Dialect,
) -> String {
    let (header, body) = cells(schema, &rows[..most.min(rows.len())], truncate, dialect);
    let width =
        |column: usize| body.iter().chain([&header]).map(|row| row[column].width()).fold(3, usize::max);
    let widths: Vec<usize> = (0..schema.len()).map(width).collect();

    let rule = format!("+{}+\n", widths.iter().map(|width| "-".repeat(*width)).collect::<Vec<_>>().join("+"));
    let line = |row: &Vec<String>| {
        let pad = |(cell, width): (&String, &usize)| {
            let padding = " ".repeat(width - cell.width());
            if truncate > 0 { padding + cell } else { format!("{cell}{padding}") }
        };
        format!("|{}|\n", row.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("|"))
    };
    let footer = footer(rows, most);
    format!("{rule}{}{rule}{}{rule}{footer}", line(&header), body.iter().map(line).collect::<String>())
}

/// The same rows, each as a list of names and values.
pub(crate) fn records(
    schema: &[Field],
    rows: &[Row],
    most: usize,
    truncate: usize,
    dialect: Dialect,
) -> String {
    let (header, body) = cells(schema, &rows[..most.min(rows.len())], truncate, dialect);
    let [names, values] =
        [&header, &body.concat()].map(|cells| cells.iter().map(|cell| cell.width()).fold(3, usize::max));
    let padded = |cell: &String, width: usize| format!("{cell}{}", " ".repeat(width - cell.width()));
    let mut text = String::from(if rows.is_empty() { "(0 rows)\n" } else { "" });
    for (number, row) in body.iter().enumerate() {
        text += &format!("{:-<1$}\n", format!("-RECORD {number}"), names + values + 5);
        text.extend(
            header
                .iter()
                .zip(row)
                .map(|(name, cell)| format!(" {} | {} \n", padded(name, names), padded(cell, values))),
        );
    }
    text + &footer(rows, most)
}

/// The names of the columns, and the text of each row's cells.
fn cells(
    schema: &[Field],
    rows: &[Row],
    truncate: usize,
    dialect: Dialect,
) -> (Vec<String>, Vec<Vec<String>>) {
    let cell = |(value, field): (_, &Field)| {
        cut(
            &visible(&render(|out| write_output(out, value, &field.data_type, Style::Show, dialect))),
            truncate,
        )
    };
    let body = rows.iter().map(|row| row.iter().zip(schema).map(cell).collect());
    (schema.iter().map(|field| visible(&field.name)).collect(), body.collect())
}

fn footer(rows: &[Row], most: usize) -> String {
    let plural = if most == 1 { "" } else { "s" };
    if rows.len() > most { format!("only showing top {most} row{plural}\n") } else { String::new() }
}

/// Control characters would break the table, or be obeyed by the terminal.
fn visible(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().collect() } else { String::from(c) })
        .collect()
}

fn cut(cell: &str, width: usize) -> String {
    match width {
        _ if width == 0 || cell.chars().count() <= width => cell.into(),
        1..4 => cell.chars().take(width).collect(),
        _ => cell.chars().take(width - 3).chain("...".chars()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use catalyst_types::{DataType, Value};

    use super::*;

    #[test]
    fn cells_are_cut_escaped_and_aligned_by_their_width_on_screen() {
        let schema = [Field::new("item", DataType::String, true), Field::new("n", DataType::Int, true)];
        let rows = [
            vec!["日本\n".into(), Value::Null],
            vec!["elderflower".into(), 7.into()],
            vec!["hidden".into(), 8.into()],
        ];
        let expected = r"
+--------+----+
|    item|   n|
+--------+----+
|  日本\n|NULL|
|elder...|   7|
+--------+----+
only showing top 2 rows
";
        assert_eq!(table(&schema, &rows, 2, 8, Dialect::default()), expected[1..]);
    }
}
