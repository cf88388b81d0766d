//! `cargo xtask docs`: writes the pages of the manual that come from the code.

use std::fmt::Write;
use std::fs;

use catalyst_session::expressions::Function;
use catalyst_session::functions;

use crate::{Result, source};

/// Each page's path from this crate, and its text.
fn pages() -> Result<Vec<(&'static str, String)>> {
    Ok(vec![("../docs/functions.md", functions_page()?)])
}

pub fn run() -> Result<()> {
    pages()?.into_iter().try_for_each(|(path, text)| Ok(fs::write(source(path), text)?))
}

fn functions_page() -> Result<String> {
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_pages_are_up_to_date() {
        for (path, text) in super::pages().unwrap() {
            let kept = std::fs::read_to_string(crate::source(path)).unwrap();
            assert!(kept == text, "{path} is stale. Run `cargo xtask docs`.");
        }
    }
}
