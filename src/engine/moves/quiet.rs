//! The quiet moves of kings and officers, from one block of a group to another.
//!
//! They can all be taken back, so the list also tells where the side has just come from.

use super::compile::CompiledMoves;
use super::handles::QuietHandles;
use super::list::{MoveList, MoveSort, QuietMove, Span};
use super::permutation::Permutation;
use crate::chess::{Color, Square, SquareSet, Symmetry};
use crate::engine::kernel::Kernel;
#[cfg(test)]
use crate::engine::sabotage::Sabotage;
use crate::engine::shared::{Engine, Stage};
use crate::index::subsets::{below, ones, rank};
use crate::index::{Labels, MoveKind, Turning};

/// No block has more: 35 squares for each officer, and eight for the king with eight ways to turn each.
const MOST_MOVES: usize = 35 * Labels::MOST_OFFICERS + 8 * 8;

/// A king's move from the blocks of a series, unless one of its officers is in the way.
#[derive(Clone, Copy)]
struct KingMove {
    to: u64,
    /// The first block of the series after the move, and the squares that it leaves to the mover's officers.
    first: usize,
    open: u64,
    /// How the board is then turned, and the order in which that puts the other side's officers.
    symmetry: Symmetry,
    others: Permutation,
}

/// The means to make lists, and the latest list.
#[derive(Default)]
pub(crate) struct Lister {
    pub(crate) list: MoveList,
    /// Of the current series: its first block, its frame's place, and the other side's officers as a
    /// set of that frame's free squares.
    first: usize,
    frame: usize,
    others: u64,
    /// The squares that it leaves to the mover's officers.
    open: u64,
    /// Its king's moves that leave the board as it is, those that turn it, and the [`MoveSort::REPEATED`].
    king_moves: [Vec<KingMove>; 3],
}

impl Lister {
    /// Lists a side's moves from some blocks, which rise and count from the `first` of their task.
    #[inline(always)]
    pub(crate) fn list<K: Kernel>(
        &mut self,
        (stage, turn): (Stage<K>, Color),
        compiled: &mut CompiledMoves<K>,
        first: usize,
        blocks: impl Iterator<Item = usize>,
    ) {
        let (length, mut end) = (stage.orders[turn as usize].length, 0);
        self.list.spans.resize(stage.engine.blocks_per_sweep_task, Span::default());
        self.list.length = 0;
        let mut handles = QuietHandles::new(stage.engine, turn, compiled);
        for block in blocks {
            if first + block >= end {
                self.enter(stage, turn, (first + block) / length);
                end = self.first + length;
            }
            self.list.spans[block] = self.list_block(stage, turn, &mut handles, first + block - self.first);
        }
    }

    /// Goes to a series.
    #[inline(always)]
    fn enter<K: Kernel>(&mut self, stage: Stage<K>, turn: Color, series: usize) {
        let (engine, order) = (stage.engine, &stage.orders[turn as usize]);
        let ((frame, arrangement), numbering) = (order.series(series), engine.source(turn).numbering);
        let (slice_frame, others) = (&stage.slice.frames[frame], engine.sets[!turn as usize][arrangement]);
        (self.first, self.frame, self.others) = (series * order.length, frame, others);
        self.open = slice_frame.free ^ engine.kernel.deposit(others, slice_frame.free);

        self.king_moves.iter_mut().for_each(Vec::clear);
        if engine.has_king_in_lanes(turn) {
            return;
        }
        // A position on an axis has an entry for each way to turn the board, and a change must reach them all.
        let mut kings = slice_frame.frame.kings;
        for to in (numbering.attacks.king(kings[turn as usize]) & SquareSet::from_bits(self.open)).iter() {
            kings[turn as usize] = to;
            if let Some(lanes) = &engine.king_lanes {
                for (number, &turning) in lanes.turnings[to.index()].iter().enumerate() {
                    let (turns, played) =
                        (turning.symmetry != Symmetry::IDENTITY, self.king_move(stage, turn, to, turning));
                    self.king_moves[if number > 0 { 2 } else { usize::from(turns) }].push(played);
                }
            } else if let Some(turning) = numbering.kings.turning(kings) {
                for symmetry in [Some(turning.symmetry), turning.second].into_iter().flatten() {
                    let played = self.king_move(stage, turn, to, Turning { symmetry, ..turning });
                    self.king_moves[usize::from(symmetry != Symmetry::IDENTITY)].push(played);
                }
            }
        }
    }

    #[inline(always)]
    fn king_move<K: Kernel>(
        &self,
        Stage { engine, slice, orders }: Stage<K>,
        turn: Color,
        to: Square,
        turning: Turning,
    ) -> KingMove {
        let (from, symmetry) = (&slice.frames[self.frame], turning.symmetry);
        let (frame, turns, squares) =
            (slice.after(from, turning), symmetry != Symmetry::IDENTITY, from.free ^ self.open);
        let (after, others) = if turns {
            turned(squares, engine.source(turn).numbering.kings.images(symmetry))
        } else {
            (squares, Permutation::default())
        };
        let free = slice.frames[frame].free;
        let first = orders[turn as usize].first(frame, engine.kernel.extract(after, free));
        KingMove { to: 1 << to.0, first, open: free ^ after, symmetry, others }
    }

    /// Lists the moves of the block with a number in the series.
    #[inline(always)]
    fn list_block<K: Kernel>(
        &mut self,
        Stage { engine, orders, .. }: Stage<K>,
        turn: Color,
        handles: &mut QuietHandles<K>,
        number: usize,
    ) -> Span {
        let (k, size, start) = (engine.kernel, engine.dimensions.size(), self.list.length);
        // The first sets of a size are those of fewer squares too.
        let packed = engine.sets[turn as usize][number];
        let (own, numbering) = (k.deposit(packed, self.open), engine.source(turn).numbering);
        if self.list.moves.len() < start + MOST_MOVES {
            self.list.moves.resize(start + 8 * MOST_MOVES, QuietMove::default());
        }
        let mut moves = NewMoves { room: &mut self.list.moves[start..], count: 0, size };

        let ([staying, sliding, turning], mut counts, stay) = (handles.sorts, [0; 3], handles.staying());
        for king in self.king_moves[0].iter().filter(|king| king.to & own == 0) {
            moves.add(king.first + rank(k.extract(own, king.open)) as usize, stay);
        }
        let king_moves = moves.count;
        list_officers((engine, turn), handles, (self.first, self.open), (own, packed), &mut moves);
        let unturned = moves.count;
        for handle in handles.stepping() {
            moves.add(self.first + number, handle);
        }
        counts[staying as usize] += king_moves as u16;
        counts[sliding as usize] += (unturned - king_moves) as u16;
        counts[turning as usize] += (moves.count - unturned) as u16;
        for (sort, king_moves) in [turning, MoveSort::REPEATED].into_iter().zip(&self.king_moves[1..]) {
            for king in king_moves.iter().filter(|king| king.to & own == 0) {
                let (after, order) = turned(own, numbering.kings.images(king.symmetry));
                let mut orders = [king.others; 2];
                orders[turn as usize] = order;
                let child = king.first + rank(k.extract(after, king.open)) as usize;
                moves.add(child, handles.turning(king.symmetry, orders));
                counts[sort as usize] += 1;
            }
        }
        self.list.length += moves.count;

        let mut officers = [self.others; 2];
        officers[turn as usize] = k.deposit(packed, !self.others);
        let twin = orders[!turn as usize].place(k, !turn, self.frame, officers) as u64;
        Span { twin: [0, 16, 32].map(|shift| (twin >> shift) as u16), start: start as u32, counts }
    }
}

/// The moves of one block, as they are added to a list.
struct NewMoves<'a> {
    room: &'a mut [QuietMove],
    count: usize,
    /// The bytes of a block.
    size: usize,
}

impl NewMoves<'_> {
    #[inline(always)]
    fn add(&mut self, child: usize, handle: u32) {
        self.room[self.count] = QuietMove::new(child * self.size, handle);
        self.count += 1;
    }
}

/// Lists the officers' moves in a series, given its first block and the squares that it leaves open to them. The
/// officers are given by their squares, and as a set of those.
#[inline(always)]
fn list_officers<K: Kernel>(
    (engine, turn): (&Engine<K>, Color),
    handles: &mut QuietHandles<K>,
    (first, open): (usize, u64),
    (own, packed): (u64, u64),
    moves: &mut NewMoves,
) {
    let (attacks, empty, used) =
        (engine.source(turn).numbering.attacks, open ^ own, engine.kinds[turn as usize]);
    for (place, (from, bit)) in ones(own).zip(ones(packed)).enumerate() {
        let (kinds, rest) = (
            attacks.by_kind(Square(from as u8), SquareSet::from_bits(!empty)).map(SquareSet::bits),
            packed ^ 1 << bit,
        );
        let reach = kinds[0] & used[0] | kinds[1] & used[1] | kinds[2] & used[2];
        #[cfg(test)]
        let reach = reach & !u64::from(Sabotage::MissingMove.is_active());
        if reach & empty == 0 {
            continue;
        }
        let (slides, masks) = handles.sliding(place, from);
        for to in ones(reach & empty) {
            let bit = below(open, to);
            let handle = slides.handle(below(rest, bit), MoveKind::to(kinds, to)) + u32::from(masks[to % 64]);
            moves.add(first + rank(rest | 1 << bit) as usize, handle);
        }
    }
}

/// Some officers' squares on a turned board, and their order there.
#[inline(always)]
pub(crate) fn turned(officers: u64, images: &[Square; 64]) -> (u64, Permutation) {
    let (mut after, mut order) = (0, Permutation::default());
    for square in ones(officers) {
        after |= 1 << images[square % 64].0;
    }
    for (place, square) in ones(officers).enumerate() {
        order = order.with(below(after, images[square % 64].index()), place);
    }
    #[cfg(test)]
    if Sabotage::WrongSymmetry.is_active() {
        order = Permutation::slide(officers.count_ones() as usize, 0, 0);
    }
    (after, order)
}
