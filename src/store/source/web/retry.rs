//! How long to go on trying a host.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

/// A line that keeps failing is tried this often. A busy host is tried until the time is up.
const MOST_TRIES: u32 = 6;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

/// Why a try has failed.
pub(super) enum Setback {
    /// Another would fail too.
    Lasting(io::Error),
    /// The line has failed or is silent.
    Line(io::Error),
    /// The host asks for patience, and may say for how much.
    Busy(io::Error, Option<Duration>),
}

/// The tries since anything last came.
pub(super) struct Tries {
    count: u32,
    since: Instant,
    patience: Duration,
}

impl Tries {
    pub(super) fn new(patience: Duration) -> Tries {
        Tries { count: 0, since: Instant::now(), patience }
    }

    /// Pauses before the next try, or gives the error that ends them.
    pub(super) fn after(&mut self, setback: Setback) -> io::Result<()> {
        self.count += 1;
        // Requests that were refused together should not come back together.
        let pause =
            (FIRST_PAUSE * (1 << (self.count - 1).min(8))).min(LONGEST_PAUSE).mul_f32(0.5 + fastrand::f32());
        let (cause, pause) = match setback {
            Setback::Lasting(cause) => return Err(cause),
            Setback::Line(cause) if self.count >= MOST_TRIES => return Err(no_answer(&cause)),
            Setback::Line(cause) => (no_answer(&cause), pause),
            Setback::Busy(cause, asked) => (cause, pause.saturating_add(asked.unwrap_or_default())),
        };
        if self.since.elapsed().saturating_add(pause) > self.patience {
            return Err(cause);
        }
        std::thread::sleep(pause);
        Ok(())
    }
}

fn no_answer(cause: &io::Error) -> io::Error {
    io::Error::other(match cause.kind() {
        ErrorKind::TimedOut => "the host stalls; try later, or raise MINITB_TIMEOUT".into(),
        ErrorKind::UnexpectedEof => "the host keeps dropping the line; try later".into(),
        _ => format!("the host does not answer ({cause}); check the address and the network"),
    })
}
