//! How many tables, geometries and positions a batch has.

use super::legal_share::legal_labels;
use crate::Army;
use crate::chess::{Attacks, Board, Symmetry};
use crate::format::TableSet;
use crate::index::subsets::choose;
use crate::index::{Labels, Numbering};

/// What does not depend on how a batch is solved.
#[derive(Clone, Copy)]
pub(crate) struct BatchSize {
    pub(crate) tables: usize,
    /// How many geometries it has, and how many slices.
    pub(crate) geometries: u128,
    pub(crate) slices: f64,
    /// How many labels each colour has.
    pub(crate) labels: [u128; 2],
    /// About how many positions it has, with either side to move.
    pub(crate) positions: f64,
}

impl BatchSize {
    /// `numbering` is that of the batch's class.
    pub(crate) fn of(batch: &TableSet, numbering: &Numbering) -> BatchSize {
        let (armies, slices) = ([&batch.movers, &batch.others], numbering.placements().div_ceil(2) as f64);
        let labels = armies.map(|armies| armies.iter().map(|&army| Labels::count(army)).sum::<u128>());
        let positions = |turn: usize| {
            let legal = legal_labels(batch.board, batch.class().men(), armies[turn]);
            Placings::new(batch, armies[turn], 1).blocks * legal * labels[1 - turn] as f64
        };
        BatchSize {
            tables: batch.movers.len() * batch.others.len(),
            geometries: numbering.per_placement().saturating_mul(numbering.placements()),
            slices,
            labels,
            positions: slices * (positions(0) + positions(1)),
        }
    }
}

/// The ways in which the men of one slice can stand. The figures are estimates, which do not overflow.
pub(super) struct Placings {
    /// Those of the waiter, and the squares that each leaves free.
    pub(super) groups: f64,
    pub(super) open: usize,
    /// Those of both sides, and those of them that do not have the mover's king on one of his officers.
    pub(super) numbered: f64,
    pub(super) blocks: f64,
}

impl Placings {
    /// With some armies of a batch to move, and so many `kings` of the waiter: none if he is in the lanes.
    pub(super) fn new(batch: &TableSet, movers: &[Army], kings: usize) -> Placings {
        let (board, class, own) = (batch.board, batch.class(), movers[0].officers());
        let (others, area) = (class.mover.officers + class.other.officers - own, board.area());
        let (free, sets) = (area - class.pawns(), |squares: usize, size| choose(squares, size) as f64);
        let groups = match class.pawns() {
            0 => lowest_images(board, others, kings),
            _ => sets(free, kings) * sets(free - kings, others),
        };
        let (open, apart) = (free - others - kings, 1.0 - kings as f64 * touching_kings(board));
        let numbered = groups * sets(open, own) * open as f64 * apart;
        Placings { groups, open, numbered, blocks: numbered * (open - own) as f64 / open as f64 }
    }
}

/// The part of the pairs of squares on which two kings would touch.
fn touching_kings(board: Board) -> f64 {
    let near = board.squares().map(|square| Attacks::of(board).king(square).len()).sum::<usize>();
    near as f64 / (board.area() * (board.area() - 1)) as f64
}

/// In how many ways some officers and perhaps a king can stand, up to symmetry. By Burnside's lemma that is
/// the mean number of the ways that a symmetry leaves as they are.
fn lowest_images(board: Board, officers: usize, kings: usize) -> f64 {
    let unchanged = |symmetry: Symmetry| {
        let after = |square, turns| (0..turns).fold(square, |square, _| board.image(symmetry, square));
        // The squares that stay, and the cycles of two and of four.
        let within = |turns| board.squares().filter(|&square| after(square, turns) == square).count();
        let (ones, twos, fours) = (within(1), (within(2) - within(1)) / 2, (board.area() - within(2)) / 4);
        let mut ways = 0.0;
        for (four, two) in
            (0..=officers / 4).flat_map(|four| (0..=(officers - 4 * four) / 2).map(move |two| (four, two)))
        {
            let rest = choose(ones.saturating_sub(kings), officers - 4 * four - 2 * two);
            ways += choose(fours, four) as f64 * choose(twos, two) as f64 * rest as f64;
        }
        ways * choose(ones, kings) as f64
    };
    board.symmetries(false).map(unchanged).sum::<f64>() / board.symmetries(false).len() as f64
}
