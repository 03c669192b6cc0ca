//! The flags and the stopping of the commands that write tables.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytesize::ByteSize;

use super::args::{Folders, Select, Threads};
use crate::generate::{Depth, Order, Run};
use crate::{Error, Result, Selection};

/// How far `generate` and `plan` go if nothing is selected.
const DEFAULT_MEN: usize = 5;

/// What to make, and with what.
#[derive(clap::Args)]
pub(super) struct Work {
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    pub(super) threads: Threads,
    /// The most memory to use, such as 4GiB [default: three quarters of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub(super) memory: Option<u64>,
    /// The order in which configurations are solved
    #[arg(long, value_enum, default_value_t)]
    order: Order,
    /// Shrink each table as soon as no job needs it
    #[arg(long, value_enum, value_name = "DEPTH", num_args = 0..=1, require_equals = true, default_missing_value = "full")]
    shrink: Option<Depth>,
}

impl Work {
    /// Without a limit that bounds the number of men, the selection goes through five.
    pub(super) fn selection(&self) -> Result<Selection> {
        let mut selection = self.select.selection()?;
        if selection.named.is_empty() && selection.per_side.is_none() && selection.possible.is_none() {
            selection.men.get_or_insert(DEFAULT_MEN);
        }
        Ok(selection)
    }

    pub(super) fn run<'a>(&self, selection: &'a Selection) -> Result<Run<'a>> {
        Ok(Run {
            order: self.order,
            shrinks: self.shrink,
            shows_progress: true,
            ..Run::new(selection, self.folders.list())?
        })
    }
}

fn size(text: &str) -> Result<u64, String> {
    let size: Result<ByteSize, _> = text.trim().parse();
    size.map(|size| size.0).map_err(|_| "write a number and a unit, such as 4GiB or 500MB".into())
}

/// Reads a length of time such as `8h` or `1h 30m`.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim())
        .map_err(|_| "write a number and a unit, such as 8h, 90m or 45s".into())
}

/// Sets `stop` on Ctrl-C and its like. A second Ctrl-C ends the process at once, which is safe too.
pub(super) fn stop_on_signals(stop: &Arc<AtomicBool>) -> Result<()> {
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
    install().map_err(|cause| Error::Failed(format!("cannot listen for Ctrl-C: {cause}")))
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

/// Sets `stop` after some time, and gives a flag that tells whether that has happened.
pub(super) fn stop_after(time: Duration, stop: &Arc<AtomicBool>) -> Arc<AtomicBool> {
    let is_up = Arc::new(AtomicBool::new(false));
    let flags = [is_up.clone(), stop.clone()];
    std::thread::spawn(move || {
        std::thread::sleep(time);
        flags.iter().for_each(|flag| flag.store(true, Ordering::SeqCst));
    });
    is_up
}
