//! `minitb plan`

use std::io::{BufWriter, Write};
use std::time::Duration;

use indicatif::HumanDuration;
use rayon::prelude::*;

use super::output::{self, grouped};
use super::work::Work;
use crate::generate::{Budget, Job, Jobs, Pace, Run, bytes};
use crate::{Configuration, PawnRanks, Pieces, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    work: Work,
    /// How to print the jobs
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A line for each job, and the totals
    #[default]
    Text,
    /// A JSON object on a line for each job
    #[value(alias = "jsonl")]
    Json,
}

/// A job as other programs see it.
#[derive(serde::Serialize)]
struct Line {
    job: usize,
    class: String,
    /// Every job of these classes comes first.
    needs: Vec<String>,
    men: usize,
    tables: usize,
    positions: u128,
    seconds: f64,
    memory: u128,
    disk: u128,
    fits: bool,
    done: bool,
    /// For `minitb`, which also needs the same `--dir`, `--threads` and `--memory`.
    args: Vec<String>,
}

/// A run with what it is expected to take.
struct Plan<'a> {
    run: Run<'a>,
    pace: Pace,
    threads: usize,
}

pub(super) fn run(args: Args) -> Result<()> {
    // The plan may be for another machine, so neither figure is held against this one's.
    let selection = args.work.selection()?;
    let (run, threads) = (args.work.run(&selection)?, args.work.threads.count()?);
    let budget = Budget::of(args.work.memory.map_or(run.budget.total(), u128::from), threads);
    let run = Run { budget, ..run };
    let jobs = run.plan()?;
    let plan = Plan { run, pace: Pace::measure()?, threads };

    let mut out = BufWriter::new(std::io::stdout().lock());
    if args.format == Format::Text {
        let header =
            ["job", "material", "tables", "positions", "time", "memory", "disk", ""].map(String::from);
        writeln!(out, "{}", columns(header)).map_err(output::failed)?;
    }
    for (first, jobs) in (1..).step_by(1 << 14).zip(jobs.all().chunks(1 << 14)) {
        let line = |(number, job)| {
            if args.format == Format::Json {
                plan.json(first + number, job)
            } else {
                plan.text(first + number, job)
            }
        };
        let lines: Vec<String> = jobs.par_iter().enumerate().map(line).collect();
        writeln!(out, "{}", lines.join("\n")).map_err(output::failed)?;
    }
    if args.format == Format::Text {
        writeln!(out, "\n{}", plan.totals(&jobs)).map_err(output::failed)?;
    }
    out.flush().map_err(output::failed)
}

impl Plan<'_> {
    fn seconds(&self, job: &Job) -> f64 {
        self.pace.seconds(job) / self.threads as f64
    }

    fn memory(&self, job: &Job) -> u128 {
        job.memory.saturating_add(self.run.budget.reserve())
    }

    fn json(&self, number: usize, job: &Job) -> String {
        let (lead, class) = (&job.batch.lead, job.batch.lead.class());
        let mut args =
            vec!["generate".into(), format!("--board={}", lead.board), format!("--job={}", job.batch)];
        args.extend((lead.pieces != Pieces::ALL).then(|| format!("--pieces={}", lead.pieces)));
        args.extend((lead.pawn_ranks == PawnRanks::Middle).then(|| "--pawn-ranks=middle".into()));
        let line = Line {
            job: number,
            class: class.to_string(),
            needs: class.needs().iter().map(ToString::to_string).collect(),
            men: class.men(),
            tables: job.batch.tables_written().count(),
            positions: job.positions,
            seconds: (self.seconds(job) * 1e4).round() / 1e4,
            memory: self.memory(job),
            disk: job.disk(self.run.shrinks),
            fits: job.fits,
            done: job.is_done,
            args,
        };
        serde_json::to_string(&line).expect("strings and numbers can always be written")
    }

    fn text(&self, number: usize, job: &Job) -> String {
        let lead = &job.batch.lead;
        let material = match (&lead.movers[..], &lead.others[..]) {
            (&[white], &[black]) => Configuration { white, black }.to_string(),
            _ => lead.class().to_string(),
        };
        let state = match (job.is_done, job.fits) {
            (true, _) => "done",
            (false, true) => "",
            (false, false) => "does not fit",
        };
        columns([
            number.to_string(),
            material,
            grouped(job.batch.tables_written().count() as u64),
            grouped(job.positions),
            time(self.seconds(job)),
            bytes(self.memory(job)),
            bytes(job.disk(self.run.shrinks)),
            state.into(),
        ])
    }

    fn totals(&self, jobs: &Jobs) -> String {
        let sum = |figure: &dyn Fn(&Job) -> u128| jobs.to_do().map(figure).fold(0, u128::saturating_add);
        let rows = [
            ("jobs to do", format!("{} of {}", grouped(sum(&|_| 1)), grouped(jobs.all().len() as u64))),
            ("tables", grouped(sum(&|job| job.batch.tables_written().count() as u128))),
            ("positions", grouped(sum(&|job| job.positions))),
            (
                "time",
                format!(
                    "about {} with --threads {}",
                    time(jobs.to_do().map(|job| self.seconds(job)).sum()),
                    self.threads
                ),
            ),
            (
                "peak memory",
                format!(
                    "at most {}; the budget is {}",
                    bytes(jobs.peak_memory(self.run.budget)),
                    bytes(self.run.budget.total())
                ),
            ),
            (
                "disk",
                format!(
                    "about {}, and {} at the peak",
                    bytes(sum(&|job| job.disk(self.run.shrinks))),
                    bytes(jobs.peak_disk(self.run.shrinks))
                ),
            ),
        ];
        let mut lines = Vec::from(rows.map(|(name, value)| format!("{name:<12} {value}")));
        let unfit = sum(&|job| (!job.fits).into());
        lines.extend((unfit > 0).then(|| {
            format!("{} jobs do not fit the budget, so `generate` would refuse this run.", grouped(unfit))
        }));
        lines.push("An X is any of Q, R, B and N. Times and sizes on disk are estimates.".into());
        lines.join("\n")
    }
}

/// Fixed widths, since a plan can have a million lines.
fn columns([job, material, tables, positions, time, memory, disk, state]: [String; 8]) -> String {
    let line = format!(
        "{job:>7}  {material:<17} {tables:>6} {positions:>19} {time:>11} {memory:>10} {disk:>10}  {state}"
    );
    line.trim_end().to_owned()
}

fn time(seconds: f64) -> String {
    match Duration::try_from_secs_f64(seconds) {
        Ok(_) if seconds < 100.0 => format!("{seconds:.2} s"),
        Ok(_) if seconds < 6000.0 => format!("{:.0} minutes", seconds / 60.0),
        Ok(time) if seconds < 1e15 => HumanDuration(time).to_string(),
        _ => "for ever".into(),
    }
}
