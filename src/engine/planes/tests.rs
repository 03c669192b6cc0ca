//! Every kernel gives the same files, however much it keeps in memory.

use crate::engine::tests::files_with;
use crate::engine::{Batch, KingLanes};
use crate::format::TableSet;
use crate::processor::Processor;
use crate::{Metric, Selection, Tablebase, generate};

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
            for is_frugal in [false, true] {
                let files = files_with(&batch, &tablebase, processor, (KingLanes::NONE, is_frugal));
                assert!(files == right, "{armies} {processor:?} {is_frugal}");
            }
        }
    }
}
