//! Runs each statement of `catalyst sql` as a job of its own, and prints what comes of it.

use std::io::{self, Write};
use std::time::Instant;

use catalyst_session::types::Result;
use catalyst_session::{Job, Session};

use crate::failure::Failure;
use crate::interrupts::Interrupts;
use crate::remote::Remote;
use crate::rows;
use crate::script::Script;
use crate::shell::ProgressBar;

/// Who reads the output.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// No rows are printed.
    Nobody,
    /// Rows are printed.
    Script,
    /// So are a progress bar and each statement's time.
    Person,
}

pub struct Runner {
    pub session: Session,
    /// Where statements run instead, if anywhere.
    pub remote: Option<Remote>,
    pub interrupts: Interrupts,
    pub profiles: bool,
}

impl Runner {
    /// Runs the statements, until one fails or Ctrl-C is pressed. Outside the shell, that also ends the process.
    pub fn run(&self, script: &Script, audience: Audience) -> Result<(), Failure> {
        let run = || script.run_with(&self.session, |sql| self.run_statement(sql, audience));
        self.interrupts.during(run).inspect_err(|failure| {
            if audience != Audience::Person && self.interrupts.is_pressed() {
                failure.report();
                self.interrupts.end_process();
            }
        })
    }

    fn run_statement(&self, sql: &str, audience: Audience) -> Result<()> {
        let job = if self.profiles { self.interrupts.job().profiled() } else { self.interrupts.job() };
        job.check()?;
        let start = Instant::now();
        let mut bar = (audience == Audience::Person).then(|| ProgressBar::of(&job));
        let outcome = job.run(|| match &self.remote {
            Some(remote) => rows::print(&remote.sql(sql, &job)?, &remote.mirror.conf(), || bar = None),
            None if audience == Audience::Nobody => self.session.sql(sql).map(drop),
            None => rows::print(&self.session.sql(sql)?, &self.session.conf(), || bar = None),
        });
        let seconds = start.elapsed().as_secs_f64();
        drop(bar);
        print_notices(&job);
        let profile = job.profile();
        // If standard error is closed, the statement has still succeeded.
        if !profile.pipelines.is_empty() {
            let _ = io::stderr().write_all(profile.to_string().as_bytes());
        }
        if audience == Audience::Person && outcome.is_ok() {
            let _ = writeln!(io::stderr(), "Time taken: {seconds:.3} seconds");
        }
        outcome
    }
}

/// Says on standard error what the statements of `job` have let pass.
pub fn print_notices(job: &Job) {
    job.nulled_fields().iter().for_each(|notice| _ = writeln!(io::stderr(), "notice: {notice}"));
}
