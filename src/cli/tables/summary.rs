//! What `plan` ends with: the totals of a run, and its cost by the number of men.

use std::collections::BTreeMap;

use crate::cli::output::{self, Cell, Format};
use crate::error::command::CommandResult;
use crate::text::{bytes, grouped, time};
use crate::{Plan, PlannedJob};

/// What is left to do of some jobs.
#[derive(Default)]
struct Remainder {
    jobs: u128,
    unfit: u128,
    tables: u128,
    positions: u128,
    seconds: f64,
    /// The parts of that time.
    proving: f64,
    shrinking: f64,
    /// That of the largest job.
    memory: u128,
    disk: u128,
}

impl Remainder {
    fn add(&mut self, job: PlannedJob) {
        self.seconds += job.seconds_left();
        self.shrinking += job.shrinking().filter(|work| !work.is_done).map_or(0.0, |work| work.seconds);
        if job.is_done() {
            return;
        }
        self.jobs += 1;
        self.memory = self.memory.max(job.memory());
        if job.is_proof() {
            self.proving += job.seconds();
        } else {
            self.unfit += u128::from(!job.fits());
            let (tables, positions) = job.distinct();
            self.tables += tables as u128;
            self.positions = self.positions.saturating_add(positions);
            self.disk = self.disk.saturating_add(job.disk());
        }
    }

    fn row(&self, name: impl ToString) -> Vec<Cell> {
        let counts = [self.jobs, self.tables, self.positions].map(Cell::count);
        let amounts = [time(self.seconds), bytes(self.memory), bytes(self.disk)].map(Cell::Amount);
        std::iter::once(Cell::text(name)).chain(counts).chain(amounts).collect()
    }
}

pub(crate) fn summarise(plan: &Plan) -> CommandResult<()> {
    let (mut all, mut by_men) = (Remainder::default(), BTreeMap::<usize, Remainder>::new());
    for job in plan.jobs() {
        all.add(job);
        by_men.entry(job.men()).or_default().add(job);
    }
    output::line(format_args!("{}\n", totals(plan, &all).join("\n")))?;
    let rows = Vec::from_iter(by_men.iter().map(|(men, level)| level.row(men)).chain([all.row("all")]));
    output::table(Format::Text, &["men", "jobs", "tables", "positions", "time", "largest job", "disk"], &rows)
}

fn totals(plan: &Plan, all: &Remainder) -> Vec<String> {
    let rows = [
        ("jobs to do", format!("{} of {}", grouped(all.jobs), grouped(plan.jobs().len()))),
        ("time", format!("about {} with --threads {}", time(plan.seconds()), plan.threads())),
        (
            "peak memory",
            format!("at most {}; the budget is {}", bytes(plan.peak_memory()), bytes(plan.budget())),
        ),
        ("disk", format!("about {}, and {} at the peak", bytes(all.disk), bytes(plan.peak_disk()))),
    ];
    let mut lines = Vec::from(rows.map(|(name, value)| format!("{name:<12} {value}")));
    for (work, seconds) in
        [("Proving", all.proving), ("Shrinking", all.shrinking), ("Unpacking", plan.seconds_to_restore())]
    {
        lines.extend((seconds > 0.0).then(|| format!("{work} takes about {} of that time.", time(seconds))));
    }
    lines.extend((all.unfit > 0).then(|| {
        format!("{} jobs do not fit the budget, so `generate` would refuse this run.", grouped(all.unfit))
    }));
    lines.push("Times and sizes on disk are estimates, and what is done is left out.".into());
    lines
}
