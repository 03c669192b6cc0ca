//! Where a pack of planes has each position.

use std::ops::Range;
use std::sync::OnceLock;

use super::band::{FEW_RUNS, LANES, RUNS};
use super::slice::{LeadingKing, SliceOrder};
use crate::chess::{Army, Board, Color, PawnRanks, Position, SquareSet, Symmetry};
use crate::format::{Address, TableSet};
use crate::index::subsets::choose;
use crate::index::{Entry, Label, Labels, Lineup, Numbering};

/// The rows that a page aims for, if no officer gave check. More would compress better and make a probe slower.
const PAGE_ROWS: u128 = 8 << 10;
/// A page has room for no more bands than this, unless they are those of one block.
const MOST_BANDS: u128 = 1 << 20;

/// How the lineups of one side are put into groups.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    pub(crate) labels: usize,
    /// Those of one group.
    pub(crate) lineups: usize,
    pub(crate) tiles: usize,
    /// Those of a band, while this side waits.
    pub(crate) runs: usize,
}

/// Where a lineup is: in its high bits the group, and in six low bits the lane of its first label.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot(u32);

impl Spot {
    #[inline(always)]
    pub(crate) fn new(group: usize, first: usize) -> Spot {
        Spot((group * LANES + first) as u32)
    }

    #[inline(always)]
    pub(crate) fn group(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    pub(crate) fn first(self) -> usize {
        self.0 as usize % LANES
    }
}

impl Packing {
    pub(crate) fn of(board: Board, armies: &[Army]) -> Packing {
        let labels: usize = armies.iter().map(|&army| Labels::count(army) as usize).sum();
        let runs = if armies[0].officers() == 0 && board.area() <= 16 { FEW_RUNS } else { RUNS };
        Packing { labels, lineups: (LANES / labels).max(1), tiles: labels.div_ceil(LANES), runs }
    }

    /// How many numbers a king's lineups take, given how many they are. A group with one king has more blocks without
    /// rows and fewer illegal lanes in the others, so the next king starts a new one unless that wastes much.
    fn stride(self, lineups: usize) -> usize {
        Some(lineups.next_multiple_of(self.lineups))
            .filter(|padded| 4 * padded <= 5 * lineups)
            .unwrap_or(lineups)
    }

    /// How many groups so many kings have, with so many lineups each.
    pub(crate) fn groups(self, kings: usize, lineups: usize) -> u128 {
        (kings as u128 * self.stride(lineups) as u128).div_ceil(self.lineups as u128)
    }

    /// The group of a lineup, and the lane of its first label.
    #[inline(always)]
    pub(crate) fn place(self, slice: &SliceOrder, lineup: Lineup) -> (usize, usize) {
        let (king, set) = slice.numbers(lineup);
        let number = king * self.stride(slice.lineups_a_king(lineup.officers.len())) + set;
        (number / self.lineups, number % self.lineups * self.labels)
    }

    /// For each lineup of a slice with so many officers, whether it is the first of its group.
    pub(crate) fn openings(self, slice: &SliceOrder, officers: usize) -> impl Iterator<Item = bool> + use<> {
        let (lineups, stride) = (slice.lineups_a_king(officers), self.stride(slice.lineups_a_king(officers)));
        let of_king =
            move |king: usize| (0..self.lineups).cycle().skip(king * stride % self.lineups).take(lineups);
        (0..slice.free.len()).flat_map(of_king).map(|place| place == 0)
    }
}

/// How a pack has the positions with some pawns.
#[derive(Clone, Copy)]
pub(crate) struct StoredSide {
    pub(crate) slice: SliceOrder,
    pub(crate) turn: Color,
    /// What takes a board on which the mover goes up to that of the slice.
    pub(crate) symmetry: Symmetry,
    /// The number of the placement whose pages they are on.
    pub(crate) placement: usize,
}

/// The order of a pack of planes.
pub(crate) struct PlaneOrder {
    /// Numbers the placements of the pawns.
    numbering: Numbering,
    tables: TableSet,
    labels: OnceLock<[Labels; 2]>,
    /// The mover's colour, unless both sides have the same armies.
    turn: Option<Color>,
    pub(crate) leading: LeadingKing,
    pub(crate) movers: Packing,
    pub(crate) waiters: Packing,
    /// How many tiles a placement has, and how many blocks each is given.
    tiles: u128,
    stride: u128,
    /// A page holds `1 << shift` blocks.
    pub(crate) shift: u8,
}

impl PlaneOrder {
    pub(crate) fn new(tables: &TableSet, shift: u8) -> PlaneOrder {
        let (board, class) = (tables.board, tables.class());
        let (movers, waiters) =
            (Packing::of(tables.board, &tables.movers), Packing::of(tables.board, &tables.others));
        let free = board.area() - class.pawns();
        let lineups = |officers| choose(free - 1, officers) as usize;
        let kings =
            if class.pawns() > 0 { free } else { SliceOrder::new(board, Default::default()).lowest.len() };
        let groups = movers.groups(free, lineups(class.mover.officers));
        PlaneOrder {
            numbering: Numbering::new(board, class.lead(), Color::White, PawnRanks::All),
            tables: tables.clone(),
            labels: OnceLock::new(),
            turn: PlaneOrder::turn_of(tables),
            leading: LeadingKing::of([class.mover.officers, class.other.officers]),
            tiles: waiters.groups(kings, lineups(class.other.officers)) * waiters.tiles as u128,
            stride: groups.next_multiple_of(groups.next_power_of_two().min(1 << shift)),
            movers,
            waiters,
            shift,
        }
    }

    /// That in which some tables are written.
    pub(crate) fn usual(tables: &TableSet) -> PlaneOrder {
        PlaneOrder::new(tables, PlaneOrder::shift_for(tables))
    }

    /// The mover's, and the other side's.
    pub(crate) fn labels(&self) -> [&Labels; 2] {
        let armies = [&self.tables.movers, &self.tables.others];
        self.labels.get_or_init(|| armies.map(|armies| Labels::in_planes(armies))).each_ref()
    }

    /// The colour that the mover of some tables is stored with, unless both sides have the same armies.
    pub(crate) fn turn_of(tables: &TableSet) -> Option<Color> {
        let [own, other] = [(tables.class().mover, &tables.movers), (tables.class().other, &tables.others)];
        (own != other).then_some(if own > other { Color::White } else { Color::Black })
    }

    /// The shift that suits some tables. The more crowded the board, the fewer of a page's blocks have rows.
    pub(crate) fn shift_for(tables: &TableSet) -> u8 {
        let (class, movers) = (tables.class(), Packing::of(tables.board, &tables.movers));
        let (free, men) = (tables.board.area() - class.pawns(), 1 + class.mover.officers);
        // The men that vary within a tile are not in the way of all its lanes.
        let varying = Packing::of(tables.board, &tables.others).lineups.ilog(4) as usize;
        let [all, apart] = [0, (1 + class.other.officers).saturating_sub(varying)]
            .map(|taken| u128::from(choose(free - taken, men)));
        let blocks = PAGE_ROWS * all / (apart * (movers.lineups * movers.labels) as u128);
        blocks.min(MOST_BANDS / movers.tiles as u128).max(1).ilog2() as u8
    }

    pub(crate) fn pages_a_placement(&self) -> u128 {
        (self.tiles * self.stride).div_ceil(1 << self.shift)
    }

    /// How many pages the pack has.
    pub(crate) fn pages(&self) -> u128 {
        self.numbering.placements().saturating_mul(self.pages_a_placement())
    }

    /// The number of a page's bands, with those that have no rows.
    pub(crate) fn bands_a_page(&self) -> usize {
        self.movers.tiles << self.shift
    }

    /// So many tiles share their pages.
    pub(crate) fn tiles_a_page(&self) -> usize {
        ((1 << self.shift) / self.stride as usize).max(1)
    }

    /// The pages that have some tiles of a placement.
    pub(crate) fn pages_of(&self, placement: usize, tiles: &Range<usize>) -> Range<usize> {
        let (first, stride) = (placement * self.pages_a_placement() as usize, self.stride as usize);
        first + ((tiles.start * stride) >> self.shift)..first + (tiles.end * stride).div_ceil(1 << self.shift)
    }

    /// The tiles that a page has, and for each of them the mover's groups. Some of both may not exist.
    pub(crate) fn blocks_on(&self, page: usize) -> (Range<usize>, Range<usize>) {
        let (first, stride) =
            ((page % self.pages_a_placement() as usize) << self.shift, self.stride as usize);
        let (tile, group) = (first / stride, first % stride);
        (tile..tile + self.tiles_a_page(), group..stride.min(group + (1 << self.shift)))
    }

    /// Where the pack has the positions with the mover's pawns, which go up the board, and the other side's.
    pub(crate) fn side(&self, [own, others]: [SquareSet; 2]) -> Option<StoredSide> {
        let Numbering { board, kings, .. } = self.numbering;
        let lower = |turn: Color| {
            let (flip, pawns) =
                (Symmetry::upright(turn), if turn == Color::White { [own, others] } else { [others, own] });
            let [plain, mirrored] = [flip, Symmetry::MIRROR_FILES.after(flip)].map(|symmetry| {
                let pawns = pawns.map(|pawns| kings.image(symmetry, pawns));
                (self.numbering.placement_of(pawns) as usize, turn, symmetry, pawns)
            });
            if mirrored.0 < plain.0 { mirrored } else { plain }
        };
        let own_pages = lower(self.turn.unwrap_or(Color::White));
        let twin = self.turn.is_none().then(|| lower(Color::Black)).filter(|twin| twin.0 < own_pages.0);
        let (_, turn, symmetry, pawns) = twin.unwrap_or(own_pages);
        let side =
            StoredSide { slice: SliceOrder::new(board, pawns), turn, symmetry, placement: own_pages.0 };
        self.tables.pawn_ranks.admits(board, pawns).then_some(side)
    }

    /// The page of a block, and the number there of its first band.
    #[inline(always)]
    pub(crate) fn block(&self, placement: usize, tile: usize, group: usize) -> (usize, usize) {
        let block = tile * self.stride as usize + group;
        let page = placement * self.pages_a_placement() as usize + (block >> self.shift);
        (page, block % (1 << self.shift) * self.movers.tiles)
    }

    /// Where a position is.
    pub(crate) fn address(&self, position: &Position) -> Option<Address> {
        let (kings, sides) = (self.numbering.kings, [position.turn(), !position.turn()]);
        let (upright, is_black) = (Symmetry::upright(position.turn()), position.turn() == Color::Black);
        let pawns = sides.map(|color| position.by_color(color) & position.by_role(crate::Role::Pawn));
        let side = self.side(pawns.map(|pawns| kings.image(upright, pawns)))?;
        let symmetry = side.symmetry.after(upright);
        let pair = sides.map(|color| kings.images(symmetry)[position.king(color).index()]);
        let Entry { geometry, labels: own } =
            Entry::of(position, kings, side.slice.turning(self.leading, pair).after(symmetry), is_black);
        let place = |at: usize, packing: Packing| {
            let lineup = Lineup { officers: geometry.officers[at], king: geometry.frame.kings[at] };
            let (group, first) = packing.place(&side.slice, lineup);
            Some((group, first + self.labels()[at].find(Label::from_bits(own[at] as u32))?))
        };
        let ((block, row), (group, lane)) = (place(0, self.movers)?, place(1, self.waiters)?);
        let (page, band) = self.block(side.placement, group * self.waiters.tiles + lane / LANES, block);
        Some(Address { page, geometry: 0, within: (band * LANES + row) * LANES + lane % LANES })
    }
}
