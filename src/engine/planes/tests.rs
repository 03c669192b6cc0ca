//! Every kernel gives the same files, however much it keeps in memory.

use crate::engine::runtime::{PlaneFootprint, PlaneSize};
use crate::engine::tests::files_by;
use crate::engine::{Batch, KingLanes};
use crate::format::TableSet;
use crate::processor::Processor;
use crate::{Metric, Selection, Tablebase, generate};

/// No list of moves, and one group of a subtable at a time.
fn frugal(tables: &TableSet) -> PlaneFootprint {
    let mut footprint = PlaneFootprint::of(tables);
    footprint.sides.iter_mut().for_each(|PlaneSize { keeps_moves, .. }| *keeps_moves = false);
    footprint.window_bytes = 0.0;
    footprint
}

#[test]
fn every_kernel_gives_the_files_that_have_the_shipped_fingerprints_with_lists_or_without() {
    let (folder, selection) = (tempfile::tempdir().unwrap(), Selection::through("3x3".parse().unwrap(), 5));
    let selection = Selection { metric: Metric::Wdl, ..selection };
    // This fails unless each level has its shipped fingerprint.
    generate(&selection, &folder).unwrap();
    let tablebase = Tablebase::open(&folder).only(Metric::Wdl);
    for armies in ["KQP,KRP,KBP,KNPvKQ,KR,KB,KN", "KQQ,KQR,KQB,KQN,KRR,KRB,KRN,KBB,KBN,KNNvKQ,KR,KB,KN"] {
        let batch = Batch::parse(armies, &selection).unwrap();
        let read = |tables: &TableSet| std::fs::read(folder.path().join(tables.path())).unwrap();
        let right = Vec::from_iter(batch.outputs().iter().map(read));
        for processor in Processor::available() {
            for plan in [PlaneFootprint::of, frugal] {
                let files = files_by(&batch, &tablebase, KingLanes::NONE, |task| {
                    super::solve(&task, processor, plan)
                });
                assert!(files == right, "{armies} {processor:?}");
            }
        }
    }
}
