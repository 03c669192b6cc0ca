//! The command's observer: progress on standard error, and stopping on a signal or at a time.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::output;
use crate::error::command::{CommandResult, Failed};
use crate::text::grouped;
use crate::{Observer, Progress};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 10_000;
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Shows a bar on a terminal, and plain text now and then in a log.
pub(super) struct Console {
    is_terminal: bool,
    is_quiet: bool,
    /// When progress was last shown, and the bar while there is one.
    shown: Mutex<(Instant, Option<ProgressBar>)>,
    signalled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Console {
    /// For work that may simply be killed.
    pub(super) fn new() -> Console {
        Console {
            is_terminal: std::io::stderr().is_terminal(),
            is_quiet: false,
            shown: Mutex::new((Instant::now(), None)),
            signalled: Arc::default(),
            deadline: None,
        }
    }

    /// For work that should end cleanly on Ctrl-C and its like, or once it has had its time.
    pub(super) fn stopping(time: Option<Duration>) -> CommandResult<Console> {
        let console =
            Console { deadline: time.and_then(|time| Instant::now().checked_add(time)), ..Console::new() };
        stop_on_signals(&console.signalled)?;
        Ok(console)
    }

    /// The same, showing nothing.
    pub(super) fn quiet(self) -> Console {
        Console { is_quiet: true, ..self }
    }

    pub(super) fn is_signalled(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
    }

    /// Leaves the terminal to other output, until the next report of progress.
    pub(super) fn clear(&self) {
        self.shown.lock().1.take().inspect(ProgressBar::finish_and_clear);
    }
}

impl Observer for Console {
    fn progress(&self, progress: &Progress) {
        if progress.is_last {
            return self.clear();
        }
        let (last, bar) = &mut *self.shown.lock();
        let interval = if self.is_terminal { REDRAW_INTERVAL } else { LOG_INTERVAL };
        if self.is_quiet || last.elapsed().min(progress.elapsed) < interval {
            return;
        }
        *last = Instant::now();
        if !self.is_terminal {
            return output::warn(format!("{} {}", progress.stage, rate_and_time_left(progress)).trim_start());
        }
        let style =
            || ProgressStyle::with_template("{prefix} {wide_bar} {msg}").expect("the template is valid");
        let bar = bar.get_or_insert_with(|| ProgressBar::new(BAR_STEPS).with_style(style()));
        bar.set_position((progress.part * BAR_STEPS as f64) as u64);
        bar.set_prefix(progress.stage.clone());
        bar.set_message(rate_and_time_left(progress));
    }

    fn notice(&self, text: &str) {
        match &self.shown.lock().1 {
            _ if self.is_quiet => {}
            Some(bar) => bar.println(text),
            None => output::warn(text),
        }
    }

    fn is_cancelled(&self) -> bool {
        self.is_signalled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

fn rate_and_time_left(progress: &Progress) -> String {
    let (percent, unit) = (100.0 * progress.part, progress.unit);
    let rate = grouped((progress.done as f64 / progress.elapsed.as_secs_f64()) as u64);
    match progress.time_left() {
        Some(left) => format!("{percent:.0}%, {rate} {unit}/s, {} left", HumanDuration(left)),
        None => format!("{percent:.0}%"),
    }
}

/// Sets `stop` on Ctrl-C and its like. A second Ctrl-C ends the process at once, which is safe too.
fn stop_on_signals(stop: &Arc<AtomicBool>) -> CommandResult<()> {
    use signal_hook::consts::signal;
    use signal_hook::flag;

    let install = || -> std::io::Result<()> {
        flag::register_conditional_default(signal::SIGINT, stop.clone())?;
        flag::register(signal::SIGINT, stop.clone())?;
        flag::register(signal::SIGTERM, stop.clone())?;
        #[cfg(unix)]
        {
            // Under `nohup` the signal is ignored, and the user wants the run to go on.
            if !is_ignored(signal::SIGHUP) {
                flag::register(signal::SIGHUP, stop.clone())?;
            }
            // With a handler, a write past `ulimit -f` fails with an error instead of killing us.
            flag::register(signal::SIGXFSZ, Arc::default())?;
        }
        Ok(())
    };
    install().map_err(|cause| Failed(format!("cannot listen for Ctrl-C: {cause}")))
}

/// Where the system does not tell, a hang-up is left to do what it would do anyway: nothing under
/// `nohup`, and otherwise end the process, which loses only the jobs in flight.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_none_or(|signals| signals >> (signal - 1) & 1 != 0)
}
