//! The measurements of a job, by pipeline.

use std::fmt::{self, Display};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use catalyst_tree::with_stack;

use super::{Node, Recording};

/// How many characters of an operator's description are printed.
const LABEL_WIDTH: usize = 100;

/// The pipelines that ran, each after those that it read. It prints as a table.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Each pipeline's operators, from its source to its sink.
    pub pipelines: Vec<Vec<Measurement>>,
}

/// What an operator did in one pipeline. One that needs all of its input, such as a sort, is the sink of one
/// pipeline and the source of another.
#[derive(Clone, Debug)]
pub struct Measurement {
    /// Where in the pipeline it stands.
    pub role: Role,
    /// Its line in the plan.
    pub operator: String,
    /// The rows that came out of it, or that reached the caller or the files. Other sinks have none.
    pub rows: Option<u64>,
    /// How long threads worked in it, summed over the threads, without its inputs' time and without waiting for
    /// each other.
    pub time: Duration,
    /// The most that it held of the memory budget. Batches on their way and the buffers of files do not count.
    pub bytes: Option<usize>,
    /// How much it wrote to disk because the budget had no more room.
    pub spilled_bytes: usize,
}

/// An operator's place in a pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The rows start here.
    Source,
    /// They pass through, a batch at a time.
    Step,
    /// They end here.
    Sink,
}

impl Profile {
    pub(crate) fn of(recording: &Recording) -> Profile {
        let mut profile = Profile::default();
        for destination in recording.nodes() {
            let own = measure(&destination, Role::Sink);
            for input in destination.inputs.nodes() {
                let lines = profile.pipeline_up_to(&input);
                profile.end(lines, own.clone());
            }
        }
        profile
    }

    /// Lists the pipelines that end in or under `node`, and returns the start of the one that leaves it.
    fn pipeline_up_to(&mut self, node: &Node) -> Vec<Measurement> {
        let mut own = measure(node, Role::Source);
        let mut lines = Vec::new();
        let mut sources = Vec::new();
        let mut taking = Duration::from_nanos(node.taking_nanos.load(Relaxed));
        for (index, input) in node.inputs.nodes().iter().enumerate() {
            let input = with_stack(|| self.pipeline_up_to(input));
            if node.streamed_input.get() == Some(&index) {
                (lines, own.role) = (input, Role::Step);
                continue;
            }
            let (time, bytes) = (std::mem::take(&mut taking), own.bytes.take());
            let spilled_bytes = std::mem::take(&mut own.spilled_bytes);
            own.time = own.time.saturating_sub(time);
            self.end(
                input,
                Measurement { role: Role::Sink, rows: None, time, bytes, spilled_bytes, ..own.clone() },
            );
            sources.push(self.pipelines.len().to_string());
        }
        if !sources.is_empty() {
            own.operator = format!("[pipeline {}] {}", sources.join(", "), own.operator);
        }
        lines.push(own);
        lines
    }

    fn end(&mut self, mut lines: Vec<Measurement>, sink: Measurement) {
        lines.push(sink);
        self.pipelines.push(lines);
    }
}

fn measure(node: &Node, role: Role) -> Measurement {
    Measurement {
        role,
        operator: node.label.clone(),
        rows: Some(node.rows.load(Relaxed)),
        time: Duration::from_nanos(node.taking_nanos.load(Relaxed) + node.giving_nanos.load(Relaxed)),
        bytes: Some(node.bytes.load(Relaxed)).filter(|bytes| *bytes > 0),
        spilled_bytes: node.spilled_bytes.load(Relaxed),
    }
}

impl Display for Profile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{:>13} {:>12} {:>10}", "rows out", "own time", "held")?;
        for (number, pipeline) in (1..).zip(&self.pipelines) {
            writeln!(out, "Pipeline {number}")?;
            pipeline.iter().try_for_each(|measurement| writeln!(out, "{measurement}"))?;
        }
        writeln!(out, "Times are summed over threads. A scan of files runs its filters, and has their time.")
    }
}

impl Display for Measurement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let role = match self.role {
            Role::Source => "from",
            Role::Step => "then",
            Role::Sink => "into",
        };
        let rows = self.rows.map(|rows| rows.to_string()).unwrap_or_default();
        let bytes = self.bytes.map(size).unwrap_or_default();
        let spilled = if self.spilled_bytes > 0 {
            format!("[spilled {}] ", size(self.spilled_bytes))
        } else {
            String::new()
        };
        let label = spilled + &self.operator.replace(char::is_control, " ");
        let cut = if label.chars().count() > LABEL_WIDTH { "..." } else { "" };
        let milliseconds = self.time.as_secs_f64() * 1000.0;
        write!(out, "{rows:>13} {milliseconds:>9.1} ms {bytes:>10}  {role}  {label:.LABEL_WIDTH$}{cut}")
    }
}

fn size(bytes: usize) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1024.0 / 1024.0),
    }
}
