//! `--stdio`: lets another program drive a session, with one line of JSON each way.
//!
//! ```text
//! {"sql": "SELECT 1 AS a, 'x' AS b"}
//! {"columns":[["a","int"],["b","string"]],"rows":["1\tx"]}
//! {"sql": "SELECT 1 DIV 0"}
//! {"error":"DIVIDE_BY_ZERO","message":"..."}
//! ```

use std::io::{self, BufRead};
use std::panic::{self, AssertUnwindSafe};

use catalyst_session::types::{Error, Result};
use catalyst_session::{Job, Session};
use serde_json::{Value as Json, json};

use crate::failure::Failure;
use crate::output;
use crate::rows::RowFormat;
use crate::runner::print_notices;

pub fn serve(session: &Session) -> Result<(), Failure> {
    for request in io::stdin().lock().split(b'\n') {
        let request = request.map_err(Failure::reading("standard input"))?;
        if request.trim_ascii().is_empty() {
            continue;
        }
        let job = Job::default();
        let answer = panic::catch_unwind(AssertUnwindSafe(|| job.run(|| answer(session, &request))))
            .unwrap_or_else(|_| Err(Error::internal("The engine panicked. Standard error says where.")))
            .unwrap_or_else(|error| json!({"error": error.condition(), "message": error.message()}));
        print_notices(&job);
        if output::write(format!("{answer}\n").as_bytes())?.is_break() {
            break;
        }
    }
    Ok(())
}

fn answer(session: &Session, request: &[u8]) -> Result<Json> {
    let invalid = |cause| {
        Error::new("INVALID_REQUEST", format!(r#"A request is one line, {{"sql": "..."}}: {cause}."#))
    };
    let request: Json = serde_json::from_slice(request).map_err(|error| invalid(error.to_string()))?;
    let result =
        session.sql(request["sql"].as_str().ok_or_else(|| invalid("this one has no such string".into()))?)?;

    let format = RowFormat::of(&result, &session.conf());
    let line = |row: &Vec<_>| {
        let mut line = Vec::new();
        format.write(&mut line, row);
        String::from_utf8_lossy(&line).into_owned()
    };
    let columns: Vec<_> =
        result.schema().iter().map(|field| [field.name.to_string(), field.data_type.to_string()]).collect();
    Ok(json!({"columns": columns, "rows": result.collect()?.iter().map(line).collect::<Vec<_>>()}))
}
