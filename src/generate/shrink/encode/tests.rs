//! The encoder against the decoder, on packs of all shapes, with made-up values and models.

use fastrand::Rng;

use super::*;
use crate::chess::{Army, Metric, PawnRanks, Pieces};
use crate::format::TableSet;
use crate::format::codec::modelled::contexts::{ESCAPE, PackLabels, ROWS, SYMBOLS};
use crate::format::codec::modelled::walk::Walk;
use crate::processor::Processor;

/// From one to many armies with these numbers of officers and pawns.
fn armies(random: &mut Rng, officers: usize, pawns: usize) -> Vec<Army> {
    let count = [1, 2, 5, 60][random.usize(..4)];
    let army = |_| {
        let officers = String::from_iter((0..officers).map(|_| ['Q', 'R', 'B', 'N'][random.usize(..4)]));
        format!("K{officers}{}", "P".repeat(pawns)).parse::<Army>().unwrap()
    };
    Vec::from_iter(std::collections::BTreeSet::from_iter((0..count).map(army)))
}

/// A pack of any shape, and one of its pages with values that often repeat.
fn drawn(random: &mut Rng) -> (Layout, usize, Vec<u8>) {
    loop {
        let (board, men) =
            [("3x3", 5), ("3x4", 7), ("4x4", 10), ("4x4", 8), ("5x5", 7), ("6x7", 6), ("8x8", 5)]
                [random.usize(..7)];
        let [ours, theirs, our_pawns, their_pawns] = [7, 7, 3, 3].map(|bound| random.usize(..bound));
        if ours + theirs + our_pawns + their_pawns > men || ours + theirs > 8 {
            continue;
        }
        let contents = TableSet {
            board: board.parse().unwrap(),
            rules: crate::Rules::plain(board.parse().unwrap()),
            pieces: Pieces::ALL,
            metric: Metric::Dtm,
            pawn_ranks: PawnRanks::All,
            movers: armies(random, ours, our_pawns),
            others: armies(random, theirs, their_pawns),
        };
        let layout = |shift| Layout::new(&contents, contents.class().turn(), shift);
        let layout = layout(Layout::shift_for(layout(0).page_entries() as u128));
        let page = random.usize(..layout.pages().max(1));
        if layout.pages() == 0 {
            continue;
        }
        let length = *layout.starts(page, layout.span(page).1.len()).last().unwrap();
        let alphabet = [2, 6, 33, 255][random.usize(..4)];
        if length > 0 {
            return (layout, page, (0..length).map(|_| random.u8(..=alphabet)).collect());
        }
    }
}

/// A model section whose weights range from mild to the most that a byte holds.
fn section(random: &mut Rng) -> Vec<u8> {
    let (mut bytes, shift) = (Vec::from_iter(0..=u8::MAX), random.u32(..5));
    random.shuffle(&mut bytes[..40]);
    bytes.extend((ESCAPE..256).map(|_| random.u8(..)));
    bytes.extend((0..ROWS * SYMBOLS).map(|_| (random.i8(..) >> shift).cast_unsigned()));
    zstd::bulk::compress(&bytes, 1).unwrap()
}

#[test]
fn the_encoder_has_the_contexts_of_the_decoder() {
    let (mut random, symbols) =
        (Rng::with_seed(1), SymbolTable::new(&std::array::from_fn(|value| value as u8)));
    for case in 0..400 {
        let (layout, page, values) = drawn(&mut random);
        let labels = PackLabels::new(&layout);
        for processor in Processor::available() {
            // Training starts within a page.
            let first = case % 2 * random.usize(..values.len().div_ceil(CHUNK)) * CHUNK;
            let mut walk = Walk::new(&layout, &labels, processor, page, first..values.len()).unwrap();
            let mut contexts = PageContexts::new(&layout, &labels, processor);
            contexts.open(page, first..values.len()).unwrap();
            for (start, values) in (first..).step_by(CHUNK).zip(values[first..].chunks(CHUNK)) {
                let (planes, mut place) = (contexts.chunk(&symbols, start, values), 0);
                vectorised!(processor, |simd| walk.chunk(simd, start..start + values.len(), |right| {
                    assert_eq!(
                        planes.contexts(place),
                        right,
                        "case {case}, {processor:?}, {start} + {place}"
                    );
                    place += 1;
                    usize::from(values[place - 1]).min(ESCAPE)
                }));
                assert_eq!(place, values.len());
            }
        }
    }
}

#[test]
fn every_kind_of_vector_codes_the_same_bytes_and_they_decode() {
    let mut random = Rng::with_seed(2);
    for case in 0..60 {
        let ((layout, page, values), section) = (drawn(&mut random), section(&mut random));
        let mut all = Processor::available().map(|processor| {
            let model = Model::from_bytes(&section, &layout, processor).unwrap();
            let coder = PackCoder::new(&model, &layout).unwrap();
            let mut run = coder.run();
            run.add(page, &values).unwrap();
            let bytes = run.finish().unwrap().remove(0);
            assert!(model.decode(&layout, page, &bytes).unwrap() == values, "case {case}, {processor:?}");
            bytes
        });
        let first = all.next().unwrap();
        assert!(all.all(|bytes| bytes == first), "case {case}");
    }
}
