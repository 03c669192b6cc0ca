//! Progress on standard error: a bar on a terminal, plain lines in a log.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use parking_lot::Mutex;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Shows how far a long piece of work has come, with its rate and the time left.
pub(crate) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    /// When the last plain line was written, if plain lines are wanted.
    last_line: Option<Mutex<Instant>>,
}

impl Progress {
    /// Progress through `total` things, named by a plural such as `positions`.
    pub(crate) fn new(total: u64, unit: &'static str) -> Progress {
        if !std::io::stderr().is_terminal() {
            let bar = ProgressBar::hidden();
            bar.set_length(total);
            return Progress { bar, unit, last_line: Some(Mutex::new(Instant::now())) };
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pace}").expect("the template is valid");
        let style = style.with_key("pace", move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&pace(state.pos(), state.len().unwrap_or(0), state.elapsed(), unit));
        });
        Progress { bar: ProgressBar::new(total).with_style(style), unit, last_line: None }
    }

    /// Progress that nobody sees.
    pub(crate) fn hidden() -> Progress {
        Progress { bar: ProgressBar::hidden(), unit: "", last_line: None }
    }

    /// Names what is being worked on.
    pub(crate) fn stage(&self, name: impl Into<String>) {
        self.bar.set_message(name.into());
    }

    /// Counts things as done.
    pub(crate) fn advance(&self, done: u64) {
        self.bar.inc(done);
        let Some(mut last) = self.last_line.as_ref().and_then(Mutex::try_lock) else { return };
        if last.elapsed() >= LOG_INTERVAL {
            *last = Instant::now();
            let bar = &self.bar;
            let pace = pace(bar.position(), bar.length().unwrap_or(0), bar.elapsed(), self.unit);
            self.note(format!("{} {pace}", bar.message()).trim_start());
        }
    }

    /// The time since the start.
    pub(crate) fn elapsed(&self) -> Duration {
        self.bar.elapsed()
    }

    /// Writes a line that stays.
    pub(crate) fn note(&self, line: &str) {
        if self.last_line.is_some() {
            // A closed log is no reason to stop the work.
            let _ = writeln!(std::io::stderr(), "{line}");
        } else {
            self.bar.println(line);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Uses the mean rate since the start, because work arrives in large, uneven steps.
fn pace(done: u64, total: u64, elapsed: Duration, unit: &str) -> String {
    let rate = done as f64 / elapsed.as_secs_f64();
    let percent = 100.0 * done as f64 / total.max(done).max(1) as f64;
    match Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate) {
        Ok(left) => {
            format!("{percent:.0}%, {} {unit}/s, {} left", HumanCount(rate as u64), HumanDuration(left))
        }
        Err(_) => format!("{percent:.0}%"),
    }
}
