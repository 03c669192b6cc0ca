//! One colour's officers throughout a batch, and what a move does to their labels.

use super::relabel::{LabelChange, LabelMap, LabelMaps};
use crate::chess::{Board, Color, Square, SquareSet};
use crate::engine::kernel::padded;
use crate::index::{Labels, MoveKind, Permutation};

/// All that the labels see of a move: which officer makes it, in what way, and where in the order he ends.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveCode(u16);

impl MoveCode {
    /// A move of the king or a pawn, which every label can make and which changes none.
    pub(crate) const NO_OFFICER: MoveCode = MoveCode(0);

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// The armies of one colour. A *slot* is the place of a label among theirs.
pub(crate) struct Camp {
    /// Tells its [`LabelMaps`] from all others.
    id: usize,
    pub(crate) labels: Labels,
    pub(crate) officers: usize,
    /// Whether the rows of the other side have columns for each square of this king.
    pub(crate) has_king_in_lanes: bool,
    /// The columns of those rows, and the bytes that each row takes.
    pub(crate) columns: usize,
    pub(crate) stride: usize,
    /// With this king in the lanes: for each of those bytes, the byte and the bit that his square has in a set.
    pub(crate) king_bits: [Vec<u8>; 2],
    /// A set of slots has so many words.
    pub(crate) words: usize,
    /// For each kind of move: all squares if any officer makes such moves, and otherwise none.
    kinds: [SquareSet; 3],
    /// By code, and within that for each word.
    moves: Vec<SlotMoves>,
    /// For each word, officer and kind of move, the slots in which he makes such moves. A fourth is empty.
    by_place: Vec<[u64; 4]>,
    /// By code.
    reversals: Vec<MoveCode>,
}

/// What one move does to 64 slots.
#[derive(Clone)]
pub(crate) struct SlotMoves {
    /// The set of those that can make it, and for each of these the slot after it.
    pub(crate) able: u64,
    pub(crate) after: [u32; 64],
}

impl Camp {
    pub(crate) fn new(board: Board, color: Color, labels: Labels, has_king_in_lanes: bool) -> Camp {
        let (officers, words) = (labels.officers(), labels.len().div_ceil(64));
        let columns = labels.len() * if has_king_in_lanes { board.area() } else { 1 };
        let is_used = |kind: MoveKind| officers > 0 && labels.all().iter().any(|&label| kind.suits(label, 0));
        let kings =
            (0..usize::from(has_king_in_lanes) * padded(columns)).map(|column| column / labels.len() % 64);
        let king_bits =
            [kings.clone().map(|king| king as u8 / 8).collect(), kings.map(|king| 1 << (king % 8)).collect()];
        let codes = 1 + 3 * officers * officers;
        let mut camp = Camp {
            id: color as usize,
            kinds: MoveKind::ALL.map(|kind| if is_used(kind) { board.full() } else { SquareSet::EMPTY }),
            moves: vec![SlotMoves { able: 0, after: [0; 64] }; codes * words],
            by_place: vec![[0; 4]; words * officers],
            reversals: vec![MoveCode::NO_OFFICER; codes],
            stride: padded(columns),
            labels,
            officers,
            has_king_in_lanes,
            columns,
            king_bits,
            words,
        };
        (0..camp.labels.len()).for_each(|slot| camp.add_moves(slot));
        camp
    }

    fn add_moves(&mut self, slot: usize) {
        let label = self.labels.all()[slot];
        self.add_move(slot, MoveCode::NO_OFFICER, slot);
        let places = 0..self.officers;
        for (from, to) in places.clone().flat_map(|from| places.clone().map(move |to| (from, to))) {
            let after = self.labels.find(label.without(from).with(to, label.digit(from)));
            for kind in MoveKind::ALL.into_iter().filter(|kind| kind.suits(label, from)) {
                let code = self.code(from, to, kind);
                self.add_move(slot, code, after.expect("an army has every order"));
                self.by_place[slot / 64 * self.officers + from][kind as usize - 1] |= 1 << (slot % 64);
                self.reversals[usize::from(code.0)] = self.code(to, from, kind);
            }
        }
    }

    fn add_move(&mut self, slot: usize, MoveCode(code): MoveCode, after: usize) {
        let moves = &mut self.moves[usize::from(code) * self.words + slot / 64];
        moves.able |= 1 << (slot % 64);
        moves.after[slot % 64] = after as u32;
    }

    /// That of the officer at one place of the order who ends at another.
    #[inline(always)]
    pub(crate) fn code(&self, from: usize, to: usize, kind: MoveKind) -> MoveCode {
        MoveCode((3 * (from * self.officers + to) + kind as usize) as u16)
    }

    /// For each officer and each kind of move, the slots of one word in which he makes such moves.
    #[inline(always)]
    pub(crate) fn kinds_by_place(&self, word: usize) -> &[[u64; 4]] {
        &self.by_place[word * self.officers..][..self.officers]
    }

    /// That of the move that takes one back.
    #[inline(always)]
    pub(crate) fn reversed(&self, MoveCode(code): MoveCode) -> MoveCode {
        self.reversals[usize::from(code)]
    }

    /// Of the squares that an officer has by each kind of move, those that some label can reach.
    #[inline(always)]
    pub(crate) fn reach(&self, by_kind: [SquareSet; 3]) -> SquareSet {
        by_kind[0] & self.kinds[0] | by_kind[1] & self.kinds[1] | by_kind[2] & self.kinds[2]
    }

    /// What a move does to the slots of one word.
    #[inline(always)]
    pub(crate) fn moves(&self, MoveCode(code): MoveCode, word: usize) -> &SlotMoves {
        &self.moves[usize::from(code) * self.words + word]
    }

    /// The map of all slots to those that they have once their officers are in another order.
    #[inline(always)]
    pub(crate) fn reordering(&self, order: Permutation, maps: &mut LabelMaps) -> LabelMap {
        maps.get(self.id, [&self.labels; 2], LabelChange::reordering(order))
    }

    /// For how many squares of this king a row of the other side has columns.
    pub(crate) fn king_squares(&self) -> usize {
        self.columns / self.labels.len()
    }

    /// In a row of the other side, the first column that has this king on a square.
    #[inline(always)]
    pub(crate) fn first_column(&self, king: Square) -> usize {
        usize::from(self.has_king_in_lanes) * king.index() * self.labels.len()
    }

    /// The king's square and the slot that a column stands for. `king` counts unless he is in the lanes.
    #[inline(always)]
    pub(crate) fn in_column(&self, column: usize, king: Square) -> (Square, usize) {
        if !self.has_king_in_lanes {
            return (king, column);
        }
        let (column, slots) = (column as u32, self.labels.len() as u32);
        (Square((column / slots) as u8), (column % slots) as usize)
    }
}
