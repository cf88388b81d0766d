//! The text of `EXPLAIN`, in each of its modes.

use catalyst_execution::explain_codegen;
use catalyst_logical::command::ExplainMode;
use catalyst_logical::truncated;
use catalyst_types::Result;

use crate::QueryExecution;

impl QueryExecution {
    /// The text of `EXPLAIN`.
    pub fn explain(&self, mode: ExplainMode) -> Result<String> {
        let conf = &self.conf;
        let physical = format!("== Physical Plan ==\n{}", self.physical()?.outline(conf));
        match mode {
            ExplainMode::Simple => Ok(physical),
            ExplainMode::Codegen => explain_codegen(self.physical()?, conf),
            ExplainMode::Formatted => {
                Ok(format!("== Physical Plan ==\n{}", self.physical()?.formatted(conf)))
            }
            ExplainMode::Cost => {
                let optimized = self.optimized()?.outline_with_statistics(conf);
                Ok(format!("== Optimized Logical Plan ==\n{optimized}\n{physical}"))
            }
            ExplainMode::Extended => {
                let output = self.analyzed().output();
                let columns = output.iter().map(|column| format!("{}: {}", column.name, column.data_type));
                let columns =
                    if output.is_empty() { String::new() } else { truncated(columns, ", ", conf) + "\n" };
                let sections = [
                    format!("== Parsed Logical Plan ==\n{}", self.parsed().outline(conf)),
                    format!("== Analyzed Logical Plan ==\n{columns}{}", self.analyzed().outline(conf)),
                    format!("== Optimized Logical Plan ==\n{}", self.optimized()?.outline(conf)),
                    physical,
                ];
                Ok(sections.join("\n"))
            }
        }
    }
}
