//! Every kernel gives the same files, however much it keeps in memory.

use crate::engine::tests::files;
use crate::engine::{Batch, Method};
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
    let pairs = "KQQ,KQR,KQB,KQN,KRR,KRB,KRN,KBB,KBN,KNN";
    for armies in ["KQP,KRP,KBP,KNPvKQ,KR,KB,KN", &format!("{pairs}vKQ,KR,KB,KN"), &format!("{pairs}vK")] {
        let batch = Batch::parse(armies, &selection).unwrap();
        let read = |tables: &TableSet| std::fs::read(folder.path().join(tables.path())).unwrap();
        let right = Vec::from_iter(batch.outputs().iter().map(read));
        for processor in Processor::available() {
            for method in Method::all(&batch.lead) {
                assert!(
                    files(&batch, &tablebase, processor, method) == right,
                    "{armies} {processor:?} {method:?}"
                );
            }
        }
    }
}
