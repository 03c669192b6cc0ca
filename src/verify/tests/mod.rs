//! The verifier must catch what checksums cannot.

mod fingerprints;
mod metrics;
mod records;
mod values;

use tempfile::TempDir;

use crate::{Depth, Selection, Tablebase, Verifier};

fn generated(selection: &Selection) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    crate::generate(selection, &folder).unwrap();
    folder
}

/// What the checks of values and counts find. The shipped fingerprints are to be no help.
fn problems(folder: &TempDir, selection: &Selection, depth: Depth) -> Vec<String> {
    let report = Verifier::new(&Tablebase::open(folder), selection).depth(depth).run().unwrap();
    report
        .problems()
        .iter()
        .map(ToString::to_string)
        .filter(|problem| !problem.contains("fingerprint"))
        .collect()
}
