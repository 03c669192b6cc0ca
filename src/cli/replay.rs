//! `minitb replay`, which is for work on the scheduler and not listed in the help.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::args::size;
use super::log::{LogEvent, LogLine};
use super::output::{self, Cell, Format};
use crate::error::command::{CommandResult, Refused};
use crate::generate::{JobTimes, Replay};
use crate::machine::Threads;
use crate::text::{bytes, grouped, time};
use crate::{Error, Selection};

#[derive(clap::Args)]
pub(super) struct ReplayArgs {
    /// What `generate --log FILE --log-tasks` wrote
    log: PathBuf,
    /// The numbers of cores to simulate
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "2,16,64")]
    threads: Vec<usize>,
    /// Their memory budget
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "96GiB")]
    memory: u64,
}

pub(super) fn run(args: &ReplayArgs) -> CommandResult<()> {
    let (replay, outside) = read(&args.log)?;
    let (work, mut rows) = (replay.work() + outside, Vec::new());
    for &threads in &args.threads {
        let seconds = replay.seconds(Threads::count(Some(threads))?, args.memory)? + outside;
        let busy = 100.0 * work / (threads as f64 * seconds);
        rows.push(vec![Cell::count(threads as u64), Cell::Real(seconds, 2), Cell::Real(busy, 1)]);
    }
    let tasks: usize = replay.jobs.values().flat_map(|job| &job.rounds).map(Vec::len).sum();
    output::line(format_args!(
        "A simulation, not a measurement: the logged times of {} tasks in {} jobs go through the rules of\n\
         a run, with a budget of {}. The {} before the first job and after the last count as one core's.\n",
        grouped(tasks),
        grouped(replay.jobs.len()),
        bytes(args.memory.into()),
        time(outside)
    ))?;
    output::table(Format::Text, &["cores", "seconds", "% busy"], &rows)
}

/// The jobs of all runs in a log, and the seconds of the last run before its first job and after its last.
fn read(path: &Path) -> CommandResult<(Replay, f64)> {
    let mut replay = Replay { selection: Selection::default(), jobs: Default::default() };
    let (mut first, mut last, mut end) = (None, 0.0, 0.0);
    for line in BufReader::new(File::open(path).map_err(Error::io("read", path))?).lines() {
        // A run that is killed may leave half a line.
        let Ok(LogLine { seconds, event }) = serde_json::from_str(&line.map_err(Error::io("read", path))?)
        else {
            continue;
        };
        end = seconds;
        match event {
            LogEvent::RunBegun { board, pieces } => {
                let game =
                    Selection { board: board.parse()?, pieces: pieces.parse()?, ..Selection::default() };
                if game != replay.selection {
                    replay = Replay { selection: game, jobs: Default::default() };
                }
                (first, last) = (None, 0.0);
            }
            LogEvent::JobBegun(_) => _ = first.get_or_insert(seconds),
            LogEvent::JobEnded { job, publishing, rounds, .. } => {
                let in_seconds = |round: Vec<u64>| round.into_iter().map(|task| task as f32 / 1e6).collect();
                let rounds = rounds.into_iter().map(in_seconds).collect();
                replay.jobs.insert(job.into(), JobTimes { rounds, publishing });
                last = seconds;
            }
            _ => {}
        }
    }
    if replay.work() == 0.0 {
        return Err(Refused(format!("{} has no times of tasks; write it with --log-tasks", path.display())));
    }
    Ok((replay, first.unwrap_or(0.0) + end - last))
}
