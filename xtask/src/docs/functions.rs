//! `docs/functions.md`, from the description beside each function's code.

use std::fmt::Write;

use catalyst_session::expressions::Function;
use catalyst_session::functions;

use crate::Result;

pub fn page() -> Result<String> {
    let mut page = String::from(
        "# Functions\n\n\
         `cargo xtask docs` writes this page from the description beside each function's code, and a test runs every \
         example.\n`SHOW FUNCTIONS` and `DESCRIBE FUNCTION EXTENDED name` print the same text. \
         See also [what differs from Spark](compatibility.md)\nand [how to add your own](usage.md#your-own-functions).\n",
    );
    for (title, members) in functions::groups() {
        writeln!(page, "\n## {title}\n\n| name | what it gives | example | result |\n|---|---|---|---|")?;
        let mut members: Vec<&Function> = members.collect();
        while let Some(&first) = members.first() {
            let synonyms =
                members.extract_if(.., |other| other.is(first) && other.description == first.description);
            let names: Vec<_> = synonyms.map(|function| code(function.name)).collect();
            let (example, result) = first.example;
            let cells = [names.join(", "), first.description.into(), code(example), code(result)];
            writeln!(page, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))?;
        }
    }
    Ok(page)
}

/// `text` as code in a cell of a table.
fn code(text: &str) -> String {
    let span = |line: &str| match line {
        "" => String::new(),
        _ if line.contains('`') => format!("`` {line} ``"),
        _ => format!("`{}`", line.replace('\t', " ")),
    };
    text.lines().map(span).collect::<Vec<_>>().join("<br>")
}
