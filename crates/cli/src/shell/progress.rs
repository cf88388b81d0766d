//! A bar on standard error, for a statement that takes a while.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use catalyst_session::{Job, Progress};
use indicatif::ProgressStyle;

/// A quicker statement gets no bar.
const DELAY: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);

/// Follows a job from a thread of its own. Dropping it clears its line.
pub struct ProgressBar {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl ProgressBar {
    pub fn of(job: &Job) -> ProgressBar {
        let (stop, stopped) = mpsc::channel();
        let job = job.clone();
        let start = Instant::now();
        let draw = move || {
            let style = ProgressStyle::with_template("{prefix} [{wide_bar}] {percent:>3}% {msg}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            let bar = indicatif::ProgressBar::new(1).with_style(style);
            let mut pause = DELAY;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let Progress { pipeline, done, total } = job.progress();
                bar.set_prefix(match pipeline {
                    _ if job.check().is_err() => "Cancelling".into(),
                    0 => "Planning".into(),
                    _ => format!("Pipeline {pipeline}"),
                });
                bar.set_message(format!("{:.1} s", start.elapsed().as_secs_f64()));
                bar.set_length(total.max(1) as u64);
                bar.set_position(done as u64);
                pause = REDRAW;
            }
            if pause == REDRAW {
                bar.finish_and_clear();
            }
        };
        ProgressBar { stop, thread: thread::Builder::new().spawn(draw).ok() }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
