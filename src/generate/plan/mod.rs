//! From a selection to its jobs. [`Plan`] shows them, with their costs, to users of the library.
//!
//! | Module | Job |
//! |---|---|
//! | [`survey`] | What the folders already have |
//! | [`batches`], [`cover`] | The largest batches that make up a selection |
//! | [`divide`], [`bundles`] | Cutting those to fit the budget, and to leave out what is there |
//! | [`job`], [`jobs`] | One batch with what it takes, and all of them in their order |
//! | [`share`] | One person's part of them |
//! | [`cost`] | The expected time, memory and disk |
//! | [`needs`] | What waits for what |

pub(super) mod batches;
mod bundles;
pub(super) mod cost;
mod cover;
mod divide;
pub(super) mod job;
pub(super) mod jobs;
pub(super) mod needs;
pub(super) mod share;
pub(super) mod survey;

use rustc_hash::{FxHashMap, FxHashSet};

use super::options::Settings;
use super::reuse::restore::Restorable;
use super::run::Run;
use super::run::journal::JobKind;
use super::run::limits::Limits;
use crate::format::Codec;
use crate::{Configuration, PawnRanks, Result};
use job::Job;
use jobs::Jobs;
use needs::{JobClass, needs_by_class};

/// What a [`Generator`](crate::Generator) would do. Counts are exact; times and sizes on disk are
/// estimates. Sizes are in bytes, and totals leave out the jobs that are done.
pub struct Plan {
    jobs: Jobs,
    settings: Settings,
    limits: Limits,
    /// The time on all threads for each second of the nominal core.
    time_factor: f64,
    needs: FxHashMap<JobClass, Vec<String>>,
    /// Whether the early jobs are of the middle ranks, so that later ones replace their files.
    replaces_middle: bool,
    /// The tables that are there, and that have a file still to be proved, or to be shrunk.
    unproved: FxHashSet<Configuration>,
    unshrunk: FxHashSet<Configuration>,
    /// The most that the packs which are to be discarded, and the copies of shrunk ones, add to the disk at one time.
    passing_disk: u128,
    /// The nominal core's time for those copies.
    restoring: f64,
    /// The place of each job, and whether this is its proof.
    order: Vec<(usize, bool)>,
}

/// Some tables that are solved together, or proved together.
#[derive(Clone, Copy)]
pub struct PlannedJob<'a> {
    plan: &'a Plan,
    job: &'a Job,
    is_proof: bool,
}

/// The shrinking of one job's files.
pub(crate) struct PlannedShrinking {
    pub(crate) seconds: f64,
    pub(crate) memory: u128,
    pub(crate) is_done: bool,
}

impl Plan {
    /// `time_factor` is how long a core takes, as a multiple of what the nominal one does.
    pub(super) fn new(run: &Run, time_factor: f64) -> Result<Plan> {
        let ([early, all], settings) = (run.batches()?, run.settings);
        let survey = run.survey_headers(&all)?;
        let own = run.share.map_or(all.clone(), |share| share.deal(&all).own());
        let jobs = Jobs::new(&early, &own, &survey, settings)?;
        let shrunk = run.shrunk_inputs(&jobs)?;
        let mut plan = Plan {
            passing_disk: run.passing_disk(&jobs, &survey.packs)?.saturating_add(Restorable::disk(&shrunk)),
            restoring: Restorable::seconds(&shrunk),
            needs: needs_by_class(jobs.all(), settings.verifies),
            jobs,
            settings,
            limits: run.limits,
            time_factor: time_factor / settings.budget.threads as f64,
            replaces_middle: run.early.iter().any(|early| early.pawn_ranks < run.selection.pawn_ranks),
            unproved: FxHashSet::default(),
            unshrunk: FxHashSet::default(),
            order: Vec::new(),
        };
        for pack in run.list(&survey.packs, &|_| true)? {
            plan.unproved.extend(pack.tables.tables().filter(|_| !pack.is_recorded));
            plan.unshrunk.extend(pack.tables.tables().filter(|_| pack.is_to_shrink(settings)));
        }
        plan.order = plan.order();
        Ok(plan)
    }

    /// Each class's jobs are followed by their proofs. Those of early jobs come last, as later jobs
    /// may replace the files that they rest on.
    fn order(&self) -> Vec<(usize, bool)> {
        let (jobs, mut order, mut last) = (self.jobs.all(), Vec::new(), Vec::new());
        let class = |place: usize| (jobs[place].is_early, jobs[place].batch.lead.class());
        for places in Vec::from_iter(0..jobs.len()).chunk_by(|&a, &b| class(a) == class(b)) {
            order.extend(places.iter().map(|&place| (place, false)));
            let proved = places.iter().filter(|&&place| self.settings.verifies && self.lasts(&jobs[place]));
            let list = if jobs[places[0]].is_early { &mut last } else { &mut order };
            list.extend(proved.map(|&place| (place, true)));
        }
        [order, last].concat()
    }

    fn lasts(&self, job: &Job) -> bool {
        !self.replaces_middle || job.batch.lead.pawn_ranks == PawnRanks::All
    }

    /// Every job, in an order in which they can be done.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = PlannedJob<'_>> + Clone {
        self.order.iter().map(|&(place, is_proof)| PlannedJob {
            plan: self,
            job: &self.jobs.all()[place],
            is_proof,
        })
    }

    /// The time of the run, with any proving and shrinking, if all threads stay busy.
    pub fn seconds(&self) -> f64 {
        self.jobs().map(PlannedJob::seconds_left).sum::<f64>() + self.seconds_to_restore()
    }

    /// The part of that which goes to unpacking shrunk tables.
    pub(crate) fn seconds_to_restore(&self) -> f64 {
        self.time_factor * self.restoring
    }

    /// The memory budget that the jobs were cut to.
    pub fn budget(&self) -> u128 {
        self.settings.budget.total
    }

    /// A bound on the memory that the run takes.
    pub fn peak_memory(&self) -> u128 {
        let reserve = self.settings.budget.reserve();
        let proofs = self.jobs().filter(|job| job.is_proof && !job.is_done()).map(PlannedJob::memory);
        let shrinking = self.jobs().filter_map(PlannedJob::shrinking).filter(|work| !work.is_done);
        let other = proofs.chain(shrinking.map(|work| work.memory)).max().map_or(0, |most| most - reserve);
        self.limits.peak_memory(&self.jobs, other).saturating_add(reserve)
    }

    /// The most that the new files take at one time, which with shrinking or discarding is more than at the end.
    pub fn peak_disk(&self) -> u128 {
        self.jobs.peak_disk(self.settings).saturating_add(self.passing_disk)
    }

    /// The number of threads that the times are for.
    #[cfg(feature = "cli")]
    pub(crate) fn threads(&self) -> usize {
        self.settings.budget.threads
    }
}

impl<'a> PlannedJob<'a> {
    /// What [`Generator::run_job`](crate::Generator::run_job) takes: each side's armies, as in
    /// `KQP,KRPvKN`.
    pub fn name(self) -> String {
        self.job.batch.to_string()
    }

    /// Its material, with an `X` for each queen, rook, bishop or knight: `KXPvKX`. For a proof it is
    /// `prove KXPvKX`, which no job needs, and for a job that the order puts first `early KXPvKX`.
    pub fn class(self) -> String {
        self.job_class().to_string()
    }

    /// The classes whose jobs must all be done first.
    pub fn needs(self) -> Vec<String> {
        self.plan.needs[&self.job_class()].clone()
    }

    fn job_class(self) -> JobClass {
        JobClass::of(self.job, if self.is_proof { JobKind::Prove } else { JobKind::Solve })
    }

    /// Whether it proves its tables instead of solving them. Such jobs follow those of their class if
    /// the generator [verifies](crate::Generator::verify).
    pub fn is_proof(self) -> bool {
        self.is_proof
    }

    /// The tables that it writes or proves.
    pub fn tables(self) -> impl Iterator<Item = Configuration> + 'a {
        self.job.batch.tables_written()
    }

    /// The unique legal positions of those tables.
    pub fn positions(self) -> u128 {
        self.job.load.positions
    }

    /// Its time on all threads.
    pub fn seconds(self) -> f64 {
        let proofs = self.job.packs().map(|(_, load)| load.seconds_to_prove);
        self.plan.time_factor * if self.is_proof { proofs.sum() } else { self.job.seconds() }
    }

    /// A bound on the memory of a process that does only this job.
    pub fn memory(self) -> u128 {
        let Settings { budget, .. } = self.plan.settings;
        let proofs = self.job.packs().map(|(_, load)| load.memory_to_prove(budget));
        let work = if self.is_proof { proofs.sum::<u128>().min(budget.for_jobs()) } else { self.job.memory };
        work.saturating_add(budget.reserve())
    }

    /// The size of its files in the end.
    pub fn disk(self) -> u128 {
        if self.is_proof || !self.plan.lasts(self.job) {
            0
        } else {
            Jobs::disk_in_the_end(self.job, self.plan.settings)
        }
    }

    /// Whether it is within the budget. A run with a job that is not is refused.
    pub fn fits(self) -> bool {
        self.job.fits
    }

    /// Whether its files are there, or its proof is recorded.
    pub fn is_done(self) -> bool {
        self.job.is_done && !(self.is_proof && self.tables().any(|table| self.plan.unproved.contains(&table)))
    }

    /// What shrinking its files takes, if the run shrinks and they can be.
    pub(crate) fn shrinking(self) -> Option<PlannedShrinking> {
        let Plan { settings: settings @ Settings { budget, .. }, time_factor, unshrunk, .. } = self.plan;
        let shrink = settings
            .shrink_of(self.job.batch.lead.class())
            .filter(|_| !self.is_proof && self.plan.lasts(self.job))?;
        let (mut seconds, mut memory) = (0.0, 0);
        for (pack, load) in
            self.job.packs().filter(|(pack, _)| shrink.changes(pack.class(), Codec::solved(pack.metric)))
        {
            seconds += time_factor * load.seconds_to_shrink(pack.class());
            memory += load.memory_to_shrink(pack.class(), *budget);
        }
        (seconds > 0.0).then(|| PlannedShrinking {
            seconds,
            memory: memory.min(budget.for_jobs()) + budget.reserve(),
            is_done: self.job.is_done && !self.tables().any(|table| unshrunk.contains(&table)),
        })
    }

    /// Its time and that of its shrinking, as far as they are not done.
    pub(crate) fn seconds_left(self) -> f64 {
        let shrinking = self.shrinking().filter(|work| !work.is_done).map_or(0.0, |work| work.seconds);
        shrinking + if self.is_done() { 0.0 } else { self.seconds() }
    }
}

/// What only `minitb plan` shows.
#[cfg(feature = "cli")]
impl PlannedJob<'_> {
    /// The classes whose jobs must all be done before its files are shrunk.
    pub(crate) fn shrinking_needs(self) -> Vec<String> {
        self.plan.needs[&JobClass::of(self.job, JobKind::Shrink)].clone()
    }

    /// How many tables and positions it adds to the run's totals, in which each counts once.
    pub(crate) fn distinct(self) -> (usize, u128) {
        self.job.distinct
    }

    pub(crate) fn men(self) -> usize {
        self.job.men()
    }

    pub(crate) fn pawn_ranks(self) -> PawnRanks {
        self.job.batch.lead.pawn_ranks
    }
}
