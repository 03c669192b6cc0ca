//! Several people's shares of one level.

use super::{hosted, run};
use crate::common::{scratch, tables};

const LEVEL: &str = "--board 3x3 --men 5";

#[test]
fn three_folders_that_fetch_from_each_other_make_the_level() {
    let folders = [(); 3].map(|()| scratch());
    let generate = |number: usize| {
        let flags = ["--threads 1", "--memory 64MiB", "--verify"][number];
        run(folders[number].path(), &format!("generate {LEVEL} --share {}/3 {flags}", number + 1))
    };
    for pawns in 0..4 {
        for made in (0..3).map(generate).filter(|made| made.code != Some(0)) {
            assert!(pawns < 3, "{made:?}");
            made.fails(1, "`minitb fetch ADDRESS --board 3x3 --men 5 --pawns ");
        }
        for address in folders.each_ref().map(|folder| hosted(folder.path())) {
            let fetch = format!("fetch {address} {LEVEL} --pawns {pawns}");
            folders.iter().for_each(|folder| _ = run(folder.path(), &fetch).ok());
        }
    }
    let told = run(folders[0].path(), &format!("generate {LEVEL}"));
    assert!(told.stderr.contains("4, 5 men agree with the shipped ones"), "{told:?}");
    assert_eq!(run(folders[1].path(), "manifest").ok(), run(tables(), "manifest --board 3x3").ok());
}

#[test]
fn each_table_is_in_one_share_and_the_times_are_even() {
    // The tables of the last level, and its time beside that of the lower ones, since the plan's own scale varies.
    let plan = |share: &str| {
        let jobs = run(scratch().path(), &format!("plan --men 7 --memory 8GiB --format json{share}")).ok();
        let jobs =
            Vec::from_iter(jobs.lines().map(|job| serde_json::from_str::<serde_json::Value>(job).unwrap()));
        let sum = |field: &str, is_last| -> f64 {
            jobs.iter()
                .filter(|job| (job["men"] == 7) == is_last)
                .map(|job| job[field].as_f64().unwrap())
                .sum()
        };
        (sum("tables", true), 1.0 + sum("seconds", true) / sum("seconds", false))
    };
    let (tables, time) = plan("");
    for (of, most) in [(3, 0.4), (8, 0.25)] {
        let shares = Vec::from_iter((1..=of).map(|number| plan(&format!(" --share {number}/{of}"))));
        assert_eq!(shares.iter().map(|share| share.0).sum::<f64>(), tables);
        assert!(shares.iter().all(|share| share.1 < most * time), "{shares:?} of {time}");
    }
}

#[test]
fn a_share_that_makes_no_sense_is_refused() {
    for (flags, why) in
        [("0/3", "no share 0"), ("4/3", "no share 4"), ("2", "such as 2/3"), ("1/2 --discard", "leave out")]
    {
        run(scratch().path(), &format!("generate --share {flags}")).fails(2, why);
    }
}
