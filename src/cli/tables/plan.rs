//! `minitb plan`

use rayon::prelude::*;

use super::summary::summarise;
use super::work::Work;
use crate::cli::output;
use crate::error::command::CommandResult;
use crate::text::{bytes, grouped, time};
use crate::{PawnRanks, Pieces, Plan, PlannedJob, Selection, Shrink};

#[derive(clap::Args)]
pub(crate) struct PlanArgs {
    #[command(flatten)]
    pub(crate) work: Work,
    /// How to print the jobs
    #[arg(long, value_enum, default_value_t)]
    format: PlanFormat,
    /// List each job in the text too
    #[arg(long)]
    jobs: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum PlanFormat {
    /// A summary by the number of men
    #[default]
    Text,
    /// A JSON object on a line for each job
    #[value(alias = "jsonl")]
    Json,
}

/// A job as other programs see it.
#[derive(serde::Serialize)]
struct JobRecord {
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
    /// Whether it proves the tables that earlier jobs have solved.
    proves: bool,
    /// For `minitb`, which also needs the same `--dir`, `--threads` and `--memory`.
    args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrink: Option<ShrinkRecord>,
}

/// The job that shrinks another's files.
#[derive(serde::Serialize)]
struct ShrinkRecord {
    needs: Vec<String>,
    seconds: f64,
    memory: u128,
    done: bool,
    args: Vec<String>,
}

pub(crate) fn run(args: &PlanArgs) -> CommandResult<()> {
    let selection = args.work.selection()?;
    let tablebase = args.work.folders.open_for(&selection);
    let plan = args.work.generator(&tablebase, &selection)?.plan()?;

    match args.format {
        PlanFormat::Json => list(&plan, |number, job| json(number, job, &selection, args.work.shrink))?,
        PlanFormat::Text => {
            if args.jobs {
                let header = ["job", "material", "tables", "positions", "time", "memory", "disk", ""];
                output::line(columns(header.map(String::from)))?;
                list(&plan, text)?;
                output::line("\nAn X is any of Q, R, B and N.\n")?;
            }
            summarise(&plan)?;
        }
    }
    if let Err(refusal) = tablebase.catalog().disks()?.refuse_more_than_free(plan.peak_disk()) {
        output::warn(format_args!(
            "warning: this run does not fit the disk, so `generate` would refuse it: {refusal}"
        ));
    }
    Ok(())
}

/// Prints a line for each job, with its number.
fn list(plan: &Plan, line: impl Fn(usize, PlannedJob) -> String + Sync) -> CommandResult<()> {
    Vec::from_iter((1..).zip(plan.jobs())).chunks(1 << 14).try_for_each(|jobs| {
        output::line(jobs.par_iter().map(|&(number, job)| line(number, job)).collect::<Vec<_>>().join("\n"))
    })
}

fn json(number: usize, job: PlannedJob, selection: &Selection, shrink: Option<Shrink>) -> String {
    let Selection { board, pieces, metric, .. } = *selection;
    let mut args = vec!["generate".into(), format!("--board={board}"), format!("--job={}", job.name())];
    args.extend(selection.rules.map(|rules| format!("--game={}", rules.name())));
    args.extend((pieces != Pieces::ALL).then(|| format!("--pieces={pieces}")));
    args.extend(metric.unusual().map(|metric| format!("--metric={}", metric.name())));
    args.extend((job.pawn_ranks() == PawnRanks::Middle).then(|| "--pawn-ranks=middle".into()));
    args.extend(job.is_proof().then(|| "--verify".into()));
    let rounded = |seconds: f64| (seconds * 1e4).round() / 1e4;
    let flag = if shrink == Some(Shrink::Quick) { "--shrink=quick" } else { "--shrink=full" };
    let shrink = job.shrinking().map(|work| ShrinkRecord {
        needs: job.shrinking_needs(),
        seconds: rounded(work.seconds),
        memory: work.memory,
        done: work.is_done,
        args: [&args[..], &[flag.into()]].concat(),
    });
    let record = JobRecord {
        job: number,
        class: job.class(),
        needs: job.needs(),
        men: job.men(),
        tables: job.tables().count(),
        positions: job.positions(),
        seconds: rounded(job.seconds()),
        memory: job.memory(),
        disk: job.disk(),
        fits: job.fits(),
        done: job.is_done(),
        proves: job.is_proof(),
        args,
        shrink,
    };
    serde_json::to_string(&record).expect("strings and numbers can always be written")
}

fn text(number: usize, job: PlannedJob) -> String {
    let state = match (job.is_done(), job.fits()) {
        (true, _) => "done",
        (false, true) => "",
        (false, false) => "does not fit",
    };
    columns([
        number.to_string(),
        Some(job.name()).filter(|name| !name.contains(',') && !job.is_proof()).unwrap_or_else(|| job.class()),
        grouped(job.tables().count()),
        grouped(job.positions()),
        time(job.seconds()),
        bytes(job.memory()),
        bytes(job.disk()),
        state.into(),
    ])
}

/// Fixed widths, since a plan can have a million lines.
fn columns([job, material, tables, positions, time, memory, disk, state]: [String; 8]) -> String {
    let line = format!(
        "{job:>7}  {material:<23} {tables:>6} {positions:>19} {time:>11} {memory:>10} {disk:>10}  {state}"
    );
    line.trim_end().to_owned()
}
