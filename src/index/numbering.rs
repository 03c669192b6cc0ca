//! Numbering the geometries of a class, and walking through them.

use std::ops::Range;

use super::pawns::PawnPlacements;
use super::subsets::{self, choose, unrank};
use super::{Checks, Class, Entry, Frame, Geometry, KingPairs, Lineup};
use crate::chess::{Attacks, Board, Color, PawnRanks, Position, Rules, SquareSet, Symmetry};

/// The geometries of a class, with the side to move playing one given colour.
///
/// A geometry has the number of its pawn placement and, within that, an *offset*:
/// `(king pair * cells + cell) * colourings + colouring`. Numbers with a king on a pawn are unused.
#[derive(Clone)]
pub(crate) struct Numbering {
    pub(crate) board: Board,
    pub(crate) attacks: &'static Attacks,
    pub(crate) kings: &'static KingPairs,
    pub(crate) turn: Color,
    /// How many officers there are, by colour.
    pub(crate) officers: [usize; 2],
    pub(crate) cells: u64,
    pub(crate) colourings: u64,
    placements: PawnPlacements,
}

/// A geometry met on a walk, with what it takes to read its block.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) offset: usize,
    pub(crate) frame: Frame,
    /// The squares of all officers.
    pub(crate) occupied: SquareSet,
    /// Which of the officers, in square order, are White's.
    pub(crate) colouring: u64,
    /// The squares of those of the side to move.
    pub(crate) movers: SquareSet,
    pub(crate) checks: Checks,
}

impl Block {
    /// Those of the side to move and of the other, in a file that has this turn.
    #[inline(always)]
    pub(crate) fn lineups(&self, turn: Color) -> [Lineup; 2] {
        [
            Lineup { officers: self.movers, king: self.frame.kings[turn as usize] },
            Lineup { officers: self.occupied - self.movers, king: self.frame.kings[!turn as usize] },
        ]
    }

    pub(crate) fn geometry(&self) -> Geometry {
        let white = self.occupied.select(self.colouring);
        Geometry { frame: self.frame, officers: [white, self.occupied ^ white] }
    }
}

/// How many of a geometry's entries count as unique positions. With the kings on an axis, a
/// position and its mirror image both have entries, and only the lower one counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    All,
    None,
    /// The geometry is its own image, so the labels decide.
    ByLabels,
}

impl Numbering {
    pub(crate) fn new(board: Board, class: Class, turn: Color, ranks: PawnRanks) -> Numbering {
        let [white, black] =
            if turn == Color::White { [class.mover, class.other] } else { [class.other, class.mover] };
        let officers = white.officers + black.officers;
        Numbering {
            board,
            attacks: Attacks::of(board),
            kings: KingPairs::of(board, class.pawns() > 0),
            turn,
            officers: [white.officers, black.officers],
            cells: choose((board.area() - 2).saturating_sub(class.pawns()), officers),
            colourings: choose(officers, white.officers),
            placements: PawnPlacements::new(board, [white.pawns, black.pawns], ranks),
        }
    }

    pub(crate) fn placements(&self) -> u128 {
        self.placements.count()
    }

    /// Those of both colours.
    #[inline(always)]
    pub(crate) fn all_officers(&self) -> usize {
        self.officers[0] + self.officers[1]
    }

    /// How many geometries one frame has.
    pub(crate) fn per_frame(&self) -> u128 {
        u128::from(self.cells) * u128::from(self.colourings)
    }

    /// How many offsets one placement has.
    pub(crate) fn per_placement(&self) -> u128 {
        self.kings.all().len() as u128 * self.per_frame()
    }

    pub(crate) fn has_pawns_on(&self, pawns: [SquareSet; 2]) -> bool {
        self.placements.has(pawns)
    }

    pub(crate) fn placement_of(&self, pawns: [SquareSet; 2]) -> u128 {
        self.placements.number(pawns)
    }

    pub(crate) fn pawns_of(&self, placement: u128) -> [SquareSet; 2] {
        self.placements.placement(placement)
    }

    /// The entry of a position of this class, and its geometry's offset.
    pub(crate) fn locate(&self, position: &Position) -> (Entry, u128) {
        let swap = position.turn() != self.turn;
        let flip = if swap { Symmetry::FLIP_RANKS } else { Symmetry::IDENTITY };
        let sides = if swap { [Color::Black, Color::White] } else { [Color::White, Color::Black] };
        let turning =
            self.kings.turning(sides.map(|color| self.kings.images(flip)[position.king(color).index()]));
        let turning = turning.expect("the kings of a legal position do not touch");
        let entry = Entry::of(position, self.kings, turning.symmetry.after(flip), swap);

        let Geometry { frame, officers: [white, black] } = entry.geometry;
        let cell = (white | black).rank_among(self.board.full() - frame.occupied());
        let cell = u128::from(turning.pair) * u128::from(self.cells) + u128::from(cell);
        (entry, cell * u128::from(self.colourings) + u128::from(white.rank_among(white | black)))
    }

    /// The geometry at an offset of a placement.
    pub(crate) fn geometry(&self, pawns: [SquareSet; 2], offset: u128) -> Option<Geometry> {
        let frame = Frame { pawns, kings: self.kings.all()[(offset / self.per_frame()) as usize] };
        let (cell, colouring) =
            (offset % self.per_frame() / u128::from(self.colourings), offset % u128::from(self.colourings));
        let occupied = unrank(cell as u64, self.all_officers());
        let occupied = (self.board.full() - frame.occupied()).select(occupied);
        let white = occupied.select(unrank(colouring as u64, self.officers[0]));
        frame.exists().then_some(Geometry { frame, officers: [white, occupied ^ white] })
    }

    /// A legal entry as a position with White to move.
    pub(crate) fn position(&self, rules: Rules, entry: &Entry) -> Position {
        entry.position(rules, Symmetry::upright(self.turn), self.turn == Color::Black, Color::White)
    }

    /// Calls `visit` for each geometry in a range of offsets whose frame allows the turn.
    #[inline(always)]
    pub(crate) fn walk(&self, pawns: [SquareSet; 2], offsets: Range<usize>, mut visit: impl FnMut(&Block)) {
        let (per_frame, colourings) = (self.per_frame() as usize, self.colourings as usize);
        let first_colouring = unrank(0, self.officers[0]);
        let (mut offset, mut squares) = (offsets.start, SquareSet::EMPTY.listed());
        while offset < offsets.end {
            let (pair, within) = (offset / per_frame, offset % per_frame);
            let end = offsets.end.min((pair + 1) * per_frame);
            let frame = Frame { pawns, kings: self.kings.all()[pair] };
            if !frame.allows(self.attacks, self.turn) {
                offset = end;
                continue;
            }
            let free = (self.board.full() - frame.occupied()).listed();
            let mut cell = unrank((within / colourings) as u64, self.all_officers());
            let mut skipped = within % colourings;
            let mut colouring = unrank(skipped as u64, self.officers[0]);
            while offset < end {
                let occupied = free.select(cell);
                let kinds = self.kinds_to_king(&frame, occupied);
                squares.fill(occupied);
                for _ in 0..(colourings - skipped).min(end - offset) {
                    let movers = squares.select(self.officers_of(self.turn, colouring));
                    visit(&Block {
                        offset,
                        frame,
                        occupied,
                        colouring,
                        movers,
                        checks: Checks::of(kinds, movers),
                    });
                    (offset, colouring) = (offset + 1, subsets::next(colouring));
                }
                (cell, skipped, colouring) = (subsets::next(cell), 0, first_colouring);
            }
        }
    }

    /// The cells with some numbers, if the officers have these squares to choose from.
    #[inline(always)]
    pub(crate) fn cells_on(
        &self,
        squares: SquareSet,
        numbers: Range<u64>,
    ) -> impl Iterator<Item = SquareSet> {
        let (squares, cells) =
            (squares.listed(), subsets::onwards(unrank(numbers.start, self.all_officers())));
        cells.take((numbers.end - numbers.start) as usize).map(move |cell| squares.select(cell))
    }

    /// For each colouring of a cell, the officers of the side to move.
    #[inline(always)]
    pub(crate) fn movers_of(&self, cell: SquareSet) -> impl Iterator<Item = SquareSet> {
        let (squares, colourings) = (cell.listed(), subsets::onwards((1 << self.officers[0]) - 1));
        let movers = move |colouring| squares.select(self.officers_of(self.turn, colouring));
        colourings.take(self.colourings as usize).map(movers)
    }

    /// The squares from which a straight or a diagonal move or a jump reaches the king that must not be in
    /// check, as the two bits of each [`MoveKind`](super::MoveKind).
    #[inline(always)]
    pub(crate) fn kinds_to_king(&self, frame: &Frame, occupied: SquareSet) -> [SquareSet; 2] {
        let (king, men) = (frame.kings[!self.turn as usize], occupied | frame.occupied());
        let [straight, diagonal, jump] = self.attacks.by_kind(king, men);
        [straight | jump, diagonal | jump]
    }

    /// The places, among all officers, of one colour's.
    #[inline(always)]
    pub(crate) fn officers_of(&self, color: Color, colouring: u64) -> u64 {
        match color {
            Color::White => colouring,
            Color::Black => colouring ^ ((1 << self.all_officers()) - 1),
        }
    }

    #[inline(always)]
    pub(crate) fn share(&self, block: &Block) -> Share {
        match self.kings.axis(block.frame.kings) {
            Some(mirror) => self.share_on_an_axis(block.geometry(), mirror),
            None => Share::All,
        }
    }

    fn share_on_an_axis(&self, geometry: Geometry, mirror: Symmetry) -> Share {
        match geometry.cmp(&geometry.turned(self.kings, mirror)) {
            std::cmp::Ordering::Less => Share::All,
            std::cmp::Ordering::Greater => Share::None,
            std::cmp::Ordering::Equal => Share::ByLabels,
        }
    }

    /// Whether the entry with these labels, the mover's first, counts as a unique position.
    pub(crate) fn counts(&self, share: Share, block: &Block, labels: [super::Label; 2]) -> bool {
        match share {
            Share::ByLabels => self.is_lowest(&self.entry(block, labels)),
            _ => share == Share::All,
        }
    }

    /// Whether no mirror image of a legal entry's position has a lower entry.
    pub(crate) fn is_lowest(&self, entry: &Entry) -> bool {
        self.kings.axis(entry.geometry.frame.kings).is_none_or(|mirror| {
            let position = entry.position(Rules::plain(self.board), Symmetry::IDENTITY, false, self.turn);
            *entry <= Entry::of(&position, self.kings, mirror, false)
        })
    }

    /// The entry of a block with these labels, the mover's first.
    pub(crate) fn entry(&self, block: &Block, [mover, other]: [super::Label; 2]) -> Entry {
        let labels = if self.turn == Color::White { [mover, other] } else { [other, mover] };
        Entry { geometry: block.geometry(), labels: labels.map(|label| label.bits().into()) }
    }
}
