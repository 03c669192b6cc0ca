//! The builders and the observer, with every option that the release's docs/library.md names.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use minitb::{
    Certificate, Conclusion, Configuration, Count, Counter, Depth, Error, Find, Finder, Fingerprint,
    Generator, Metric, Observer, Order, Plan, PlannedJob, Position, Positions, Progress, Report, Sampler,
    Searcher, Selection, Shrink, Tablebase, Value, Verifier, Wdl,
};
use tempfile::TempDir;

use crate::common::{assert_fails, read, scratch};

const MEMORY: u64 = 1 << 30;

/// The eleven tables of 4x4 through three men.
fn three_men() -> Selection {
    Selection::through(read("4x4"), 3)
}

fn generated() -> (TempDir, Tablebase) {
    let folder = scratch();
    minitb::generate(&three_men(), &folder).unwrap();
    let tablebase = Tablebase::open(&folder);
    (folder, tablebase)
}

#[test]
fn a_generator_solves_proves_and_shrinks() {
    let (folder, selection) = (scratch(), Selection::through(read("5x3"), 3));
    let tablebase = Tablebase::open(&folder);
    let generator = || Generator::new(&tablebase, &selection).threads(2).memory(MEMORY).observer(&());
    generator().order(Order::Pawns).verify().shrink(Shrink::Quick).run().unwrap();
    generator().shrink(Shrink::Full).shrink_existing().unwrap();
    let entries = Verifier::new(&tablebase, &selection).manifest().unwrap();
    assert_eq!(entries.iter().filter(|entry| entry.is_proved).count(), 11);
}

#[test]
fn a_plan_is_run_job_by_job_in_the_selections_metric() {
    let (folder, mut selection) = (scratch(), three_men());
    selection.metric = Metric::Dtz;
    let tablebase = Tablebase::open(&folder);
    let generator = Generator::new(&tablebase, &selection);
    let plan: Plan = generator.plan().unwrap();
    plan.jobs().map(PlannedJob::name).for_each(|name| generator.run_job(&name).unwrap());
    assert_eq!(tablebase.tables_in(selection.board, Metric::Dtz).unwrap().len(), 11);
}

#[test]
fn the_order_of_possible_tables_goes_on_to_the_others() {
    let (folder, mut selection) = (scratch(), three_men());
    selection.possible = Some(read("KR"));
    let tablebase = Tablebase::open(&folder);
    Generator::new(&tablebase, &selection).order(Order::Possible).run().unwrap();
    assert_eq!(tablebase.tables(selection.board).unwrap().len(), 11);
}

#[test]
fn a_verifier_reports_and_lists_fingerprints() {
    let ((_folder, tablebase), selection) = (generated(), three_men());
    let verifier = || Verifier::new(&tablebase, &selection).threads(2).memory(MEMORY).observer(&());
    let report: Report = verifier().depth(Depth::Full).resume().run().unwrap();
    assert!(report.is_ok() && report.problems().is_empty());

    let entries = verifier().manifest().unwrap();
    let manifest: Vec<(Configuration, Fingerprint)> =
        entries.iter().map(|entry| (entry.configuration, entry.fingerprint)).collect();
    assert!(verifier().expect(&manifest).run().unwrap().is_ok());
}

#[test]
fn a_selection_without_tables_is_an_error() {
    let folder = scratch();
    assert_fails!(Verifier::new(&Tablebase::open(&folder), &three_men()).run(), Error::NoTables { .. });
}

#[test]
fn a_generator_refuses_work_past_its_memory_with_both_figures() {
    let (folder, selection) = (scratch(), Selection::named(read("8x8"), [read("KQRBNvKQRBN")]));
    assert_fails!(
        Generator::new(&Tablebase::open(&folder), &selection).memory(MEMORY).run(),
        Error::Memory { needed, budget, .. } if needed > budget
    );
}

/// Running out of disk depends on the machine, so this only has to compile.
const _: fn(Error) -> bool = |error| matches!(error, Error::Disk { needed, free, .. } if needed > free);

#[test]
fn a_searcher_solves_and_certifies() {
    let (folder, position) = (scratch(), read("k3/4/1P2/3K w"));
    let tablebase = Tablebase::open(&folder);
    let searcher =
        Searcher::new(&tablebase).time(Duration::from_secs(600)).memory(64 << 20).threads(1).observer(&());
    let conclusion: Conclusion = searcher.solve(&position).unwrap();
    assert_eq!(conclusion.evaluation.unwrap().value(), Some(Value::Win(9)));

    let mut file = Vec::new();
    searcher.certify(&position).unwrap().1.unwrap().write(&mut file).unwrap();
    let certificate = Certificate::read(&file[..]).unwrap();
    assert_eq!(certificate.claim().result, Wdl::Win);
    certificate.check(&tablebase, &()).unwrap();
}

#[test]
fn a_finder_takes_each_condition() {
    let ((_folder, tablebase), selection) = (generated(), three_men());
    let finder = || Finder::new(&tablebase, &selection).threads(2).observer(&());
    let finders = [
        finder().longest(),
        finder().mate_in(2),
        finder().mate_in(2).unique(),
        finder().mate_in(2).sound(),
        finder().mate_in(2).quiet_key(),
        finder().underpromotion(),
        finder().zugzwang(),
        finder().stalemate(),
        finder().result(Wdl::Loss),
        finder().result(Wdl::Loss).limit(5),
    ];
    assert_eq!(
        finders.map(|finder| finder.collect().unwrap().len()),
        [4, 117, 75, 52, 104, 1, 10, 49, 691, 5]
    );

    let mut finds: Vec<Find> = Vec::new();
    finder()
        .longest()
        .run(|some| {
            finds.extend_from_slice(some);
            Ok(())
        })
        .unwrap();
    assert_eq!(finds[0].evaluation.value(), Some(Value::Win(23)));
}

#[test]
fn a_sampler_draws_the_same_positions_from_one_seed() {
    let ((_folder, tablebase), selection) = (generated(), three_men());
    let sampler = Sampler::new(&tablebase, &selection).seed(1).result(Wdl::Win).plies(3).mirror();
    let (sampler, mut again) = (sampler.threads(2).observer(&()), Vec::new());
    let drawn: Vec<Position> = sampler.collect(20).unwrap();
    sampler
        .run(20, |some| {
            again.extend_from_slice(some);
            Ok(())
        })
        .unwrap();
    assert_eq!((drawn.len(), &drawn), (20, &again));
    assert!(drawn.iter().all(|position| tablebase.value(position).unwrap() == Value::Win(3)));
}

#[test]
fn a_counter_needs_no_tables() {
    let selection = three_men();
    let counter = Counter::new(&selection).threads(2).observer(&());
    let number = |count: Count| count.to_u128().unwrap();
    assert_eq!(number(counter.configurations().unwrap()), 11);
    let by_men =
        counter.by_men(Positions::Legal).unwrap().into_iter().map(|(men, count)| (men, number(count)));
    assert_eq!(Vec::from_iter(by_men), [(2, 21), (3, 3378)]);
    let by_table = counter.by_table(Positions::Checkmates).unwrap();
    assert_eq!(by_table.into_iter().map(|(_, count)| number(count)).sum::<u128>(), 19);
}

/// Keeps all that it is told as lines of text.
#[derive(Default)]
struct Recorder(Mutex<Vec<String>>);

impl Observer for Recorder {
    fn progress(&self, progress: &Progress) {
        let Progress { done, total, unit, stage, elapsed, part, is_last, .. } = progress;
        let left = progress.time_left();
        self.notice(&format!(
            "{stage}: {done}/{total} {unit}, {part} in {elapsed:?}, {left:?}, last: {is_last}"
        ));
    }

    fn notice(&self, text: &str) {
        self.0.lock().unwrap().push(text.into());
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}

#[test]
fn an_observer_hears_of_progress_and_can_cancel() {
    let (folder, selection, recorder) = (scratch(), three_men(), Recorder::default());
    let tablebase = Tablebase::open(&folder);
    let generator = || Generator::new(&tablebase, &selection);
    assert_fails!(generator().observer(&AtomicBool::new(true)).run(), Error::Stopped);
    generator().observer(&recorder).run().unwrap();
    let reports = recorder.0.into_inner().unwrap();
    assert!(reports.iter().any(|line| line.ends_with("last: true")), "{reports:?}");
}
