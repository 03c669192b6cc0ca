//! The log of `generate`: a JSON object on a line for each event. docs/generating.md lists the fields.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

use crate::cli::console::Console;
use crate::engine::Batch;
use crate::error::command::{CommandResult, Refused};
use crate::format::TableSet;
use crate::generate::{JobKind, Journal};
use crate::{Error, Observer, PawnRanks, Progress, Selection};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Serialize)]
struct LogLine<'a> {
    /// Since the run began.
    seconds: f64,
    #[serde(flatten)]
    event: LogEvent<'a>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum LogEvent<'a> {
    RunBegun {
        board: String,
        game: String,
        pieces: String,
    },
    Progress {
        stage: &'a str,
        unit: &'a str,
        done: u64,
        total: u64,
        part: f64,
        seconds_left: Option<f64>,
    },
    JobBegun(LoggedJob),
    JobEnded {
        #[serde(flatten)]
        job: LoggedJob,
        positions: u64,
        publishing: f32,
    },
    Notice {
        text: &'a str,
    },
    RunEnded {
        error: Option<String>,
    },
}

#[derive(Serialize)]
struct LoggedJob {
    kind: JobKind,
    armies: String,
    /// Whether it leaves out pawns on their first rank.
    middle: bool,
}

impl LoggedJob {
    fn new(kind: JobKind, tables: &TableSet) -> LoggedJob {
        let armies = Batch { lead: tables.clone() }.to_string();
        LoggedJob { kind, armies, middle: tables.pawn_ranks == PawnRanks::Middle }
    }
}

/// Writes down what it sees, and passes it on to the console.
pub(crate) struct Log<'a> {
    path: PathBuf,
    /// `None` once a write has failed.
    file: Mutex<Option<File>>,
    console: &'a Console,
    start: Instant,
    last_progress: Mutex<Instant>,
}

impl<'a> Log<'a> {
    /// Adds to the file, so that a run that is resumed has one log.
    pub(crate) fn open(path: &Path, selection: &Selection, console: &'a Console) -> CommandResult<Log<'a>> {
        if holds_something_else(path) {
            return Err(Refused(format!(
                "{} is not a log of `generate`, and is left as it is; give --log another name",
                path.display()
            )));
        }
        let file = File::options().create(true).append(true).open(path).map_err(Error::io("write", path))?;
        let (file, start) = (Mutex::new(Some(file)), Instant::now());
        let log = Log { path: path.to_owned(), file, console, start, last_progress: Mutex::new(start) };
        log.write(LogEvent::RunBegun {
            board: selection.board.to_string(),
            game: selection.collection().rules.name(),
            pieces: selection.pieces.to_string(),
        });
        Ok(log)
    }

    pub(crate) fn end(&self, outcome: &CommandResult<()>) {
        self.write(LogEvent::RunEnded { error: outcome.as_ref().err().map(ToString::to_string) });
    }

    /// A night's work is not given up for its log.
    fn write(&self, event: LogEvent) {
        let line = LogLine { seconds: to_milliseconds(self.start.elapsed()), event };
        let line = serde_json::to_string(&line).expect("strings and numbers can always be written") + "\n";
        let mut file = self.file.lock();
        if let Some(Err(cause)) = file.as_mut().map(|file| file.write_all(line.as_bytes())) {
            *file = None;
            let error = Error::io("write", &self.path)(cause);
            self.console.notice(&format!("note: the run goes on without its log: {error}"));
        }
    }
}

/// Whether a file is there that does not begin as a log does. A pipe or a terminal holds nothing.
fn holds_something_else(path: &Path) -> bool {
    const START: &[u8] = br#"{"seconds":"#;
    let mut start = Vec::new();
    let mut read = || File::open(path)?.take(START.len() as u64).read_to_end(&mut start);
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && (read().is_err() || start != START)
}

fn to_milliseconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1e3
}

impl Observer for Log<'_> {
    fn progress(&self, progress: &Progress) {
        self.console.progress(progress);
        let mut last = self.last_progress.lock();
        if last.elapsed() >= PROGRESS_INTERVAL || (progress.is_last && progress.total > 0) {
            *last = Instant::now();
            let Progress { ref stage, unit, done, total, part, .. } = *progress;
            let (part, seconds_left) =
                ((part * 1e6).round() / 1e6, progress.time_left().map(to_milliseconds));
            self.write(LogEvent::Progress { stage, unit, done, total, part, seconds_left });
        }
    }

    fn notice(&self, text: &str) {
        self.console.notice(text);
        self.write(LogEvent::Notice { text });
    }

    fn is_cancelled(&self) -> bool {
        self.console.is_cancelled()
    }
}

impl Journal for Log<'_> {
    fn begun(&self, kind: JobKind, tables: &TableSet) {
        self.write(LogEvent::JobBegun(LoggedJob::new(kind, tables)));
    }

    fn ended(&self, kind: JobKind, tables: &TableSet, positions: u128, publishing: f32) {
        let job = LoggedJob::new(kind, tables);
        self.write(LogEvent::JobEnded { job, positions: positions as u64, publishing });
    }
}
