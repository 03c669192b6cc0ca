//! Every kernel and every choice of lanes gives the same files, within the memory that was planned.

use super::layout::{Band, Engine, SideGroups, Slice};
use super::{Batch, BatchSize, ByteFootprint, KingLanes, Method, Solver, SpareArrays};
use crate::index::Numbering;
use crate::processor::Processor;
use crate::{Color, PawnRanks, Selection, Tablebase, generate};

pub(super) fn batch(board: &str, armies: &str) -> Batch {
    Batch::parse(armies, &Selection::through(board.parse().unwrap(), 2)).unwrap()
}

pub(super) fn files(
    batch: &Batch,
    tablebase: &Tablebase,
    processor: Processor,
    method: Method,
) -> Vec<Vec<u8>> {
    let (catalog, spares) = (tablebase.catalog(), &SpareArrays::default());
    let solver = Solver {
        batch,
        catalog,
        folder: &tablebase.folders()[0],
        method,
        threads: 1,
        takes_fingerprint: false,
        spares,
        observer: &(),
        report: &|_| {},
    };
    let read = |file: crate::store::Staged| {
        let path = file.destination().to_owned();
        file.publish().unwrap();
        std::fs::read(path).unwrap()
    };
    solver.solve(processor).unwrap().files.into_iter().map(read).collect()
}

#[test]
fn every_kernel_and_choice_of_lanes_gives_the_files_that_have_the_shipped_fingerprints() {
    let folder = tempfile::tempdir().unwrap();
    // This fails unless each level has its shipped fingerprint.
    generate(&Selection::through("3x3".parse().unwrap(), 5), &folder).unwrap();
    let tablebase = Tablebase::open(&folder);
    for armies in ["KQP,KRP,KBP,KNPvKQ,KR,KB,KN", "KQQ,KQR,KQB,KQN,KRR,KRB,KRN,KBB,KBN,KNNvKQ,KR,KB,KN"] {
        let batch = batch("3x3", armies);
        let read =
            |tables: &crate::format::TableSet| std::fs::read(folder.path().join(tables.path())).unwrap();
        let right = Vec::from_iter(batch.outputs().iter().map(read));
        for processor in Processor::available() {
            for lanes in KingLanes::ALL {
                assert!(
                    files(&batch, &tablebase, processor, Method::Bytes(lanes)) == right,
                    "{armies} {processor:?} {lanes:?}"
                );
            }
        }
    }
}

/// The bytes of the bands and of the rows of one slice.
fn arenas(batch: &Batch, lanes: KingLanes, placement: usize) -> [usize; 2] {
    let (class, engine, mut bytes) = (batch.lead.class(), Engine::new(&batch.lead, lanes), [0; 2]);
    for (class, turn) in [(class, Color::White), (class.twin(), Color::Black)] {
        let numbering = Numbering::new(batch.lead.board, class, turn, PawnRanks::All);
        let mut side = SideGroups::new(&numbering, &engine.camps, class.pawns());
        bytes[0] += side.arrange(&Slice::new(&numbering, placement), &engine.turner) * size_of::<Band>();
        let rows = side
            .groups
            .iter()
            .map(|group| side.index(group, &mut vec![Band::default(); side.bands_of(group)]));
        bytes[1] += 2 * side.place_rows(&Vec::from_iter(rows));
    }
    bytes
}

#[test]
fn the_footprint_is_a_bound_and_not_far_off() {
    for (board, armies) in
        [("4x4", "KQRvKN"), ("4x4", "KRBPvKQ"), ("3x4", "KQRBNvKQ"), ("3x4", "KQNPvKRP"), ("5x4", "KQPvKB")]
    {
        let batch = batch(board, armies);
        for lanes in [KingLanes::NONE, KingLanes([true; 2])] {
            let placements = Slice::order(&batch.numbering(), |_| true);
            let slices =
                Vec::from_iter(placements.into_iter().map(|placement| arenas(&batch, lanes, placement)));
            let planned =
                ByteFootprint::new(lanes, &batch.lead, BatchSize::of(&batch.lead, &batch.numbering()))
                    .arenas();
            let most = slices.iter().map(|[bands, rows]| bands + rows).max().unwrap() as f64;
            let part = most / (planned[0] + planned[1]) as f64;
            assert!((0.7..=1.0).contains(&part), "{board} {armies} {lanes:?}: {part}");
        }
    }
}
