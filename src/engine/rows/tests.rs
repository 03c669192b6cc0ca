//! Each method moves every byte to where the offsets of its labels say.

use std::collections::HashSet;
use std::mem::discriminant;

use super::method::Method;
use super::{Gather, Scatter};
use crate::engine::kernel::{Kernel, KernelChoice, KernelWork, LANES};
use crate::engine::layout::{Dimensions, Lanes};
use crate::format::{Layout, Pages, TableSet};
use crate::index::Shape;
use crate::{Army, Board, Color, Error, PawnRanks, Pieces, Result};

/// Every page has these values.
struct SamePages(Vec<u8>);

impl Pages for SamePages {
    fn decode(&self, _: usize) -> Result<Vec<u8>> {
        Ok(self.0.clone())
    }

    fn damaged(&self, how: &str) -> Error {
        Error::damaged("rows".as_ref(), how)
    }
}

struct ThereAndBack;

impl KernelWork for ThereAndBack {
    type Output = ();

    fn with<K: Kernel>(self, k: K) {
        let (mut random, mut methods) = (fastrand::Rng::with_seed(1), HashSet::new());
        for round in 0..120 {
            let [movers, others] = [round % 5, round / 5 % 4].map(|officers| {
                let mut armies = Army::all(officers + 1, Pieces::ALL);
                armies.retain(|&army| Shape::of(army).pawns == 0);
                armies.sort_unstable();
                armies.truncate(if round < 40 { usize::MAX } else { random.usize(1..=armies.len()) });
                armies
            });
            let lanes = Lanes::new([&movers, &others], Dimensions::choose);
            let (board, pieces, pawn_ranks) = (Board::default(), Pieces::ALL, PawnRanks::All);
            let layout = Layout::new(
                &TableSet { board, pieces, metric: Default::default(), pawn_ranks, movers, others },
                Color::White,
                0,
            );
            let offsets = lanes.offsets.each_ref().map(|all| all.iter().copied().map(Some).collect());
            methods.insert(discriminant(&Method::<K>::choose(&layout, &offsets, |to, from| (to, from))));
            move_one_block(k, &layout, &lanes, &mut random);
        }
        assert_eq!(methods.len(), 3);
    }
}

fn move_one_block<K: Kernel>(k: K, layout: &Layout, lanes: &Lanes, random: &mut fastrand::Rng) {
    let (page, size, [movers, others]) =
        (random.usize(..layout.pages()), lanes.dimensions.size(), &lanes.offsets);
    layout.walk(page, |geometry| {
        let (mut rows, mut block) = (Vec::new(), vec![0; size + 2 * LANES]);
        layout.non_checking.for_each(geometry.checks, |mover| {
            for other in others {
                rows.push(random.u8(1..));
                block[(movers[mover] + other) as usize] = rows[rows.len() - 1];
            }
        });

        let gather = Gather::new(k, layout, [movers, others]);
        let mut taken = vec![0; layout.page_entries() + gather.slack()];
        let length = gather.take(geometry.checks, &block, &mut taken, &mut Vec::new());
        assert!(taken[..length] == rows);

        let wanted = [0, 1].map(|side| (&lanes.labels[side], &lanes.offsets[side][..]));
        let fill = |rows: Vec<u8>| {
            let (pages, mut filled) = (SamePages(rows), vec![0; block.len()]);
            Scatter::new(k, (layout, &pages), wanted, size)
                .fill(0, page..page + 1, &mut filled)
                .map(|()| filled)
        };
        assert!(fill(rows.clone()).unwrap() == block);
        assert!(fill([&rows[..], &[1]].concat()).is_err());
        assert!(rows.is_empty() || fill(rows[1..].to_vec()).is_err());
    });
}

#[test]
fn on_each_kernel_of_this_processor() {
    KernelChoice::available().for_each(|choice| choice.run(ThereAndBack));
}
