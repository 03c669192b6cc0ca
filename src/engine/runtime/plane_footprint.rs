//! How large a batch of planes is, and how much memory it takes.

use super::legal_share::legal_labels;
use crate::chess::{Army, Attacks, Color, Role, SquareSet};
use crate::engine::layout::Band;
use crate::format::TableSet;
use crate::format::planes::{LANES, LeadingKing, Packing, PlaneOrder, SliceOrder};
use crate::index::KingPairs;
use crate::index::subsets::choose;

/// The bytes of one slice may be this many times the estimate.
const MARGIN: f64 = 1.1;
/// The shuffles of bands start afresh past about this many bytes.
pub(crate) const MOST_SHUFFLE_BYTES: usize = 3 << 20;
/// One of their uses takes so many bytes, and so does a position that is followed back, in lists with room to grow.
const BYTES_A_TRANSFER: f64 = 48.0;
const BYTES_A_CHANGE: f64 = 200.0;
/// What one move does to 64 labels takes so many bytes.
const BYTES_A_MOVE: f64 = 400.0;
/// A side keeps the list of its moves if that takes no more than this, or than its values.
const MOVES_BYTES: f64 = 400e6;
/// The allocator keeps some of what a thread has freed, up to about so many bytes.
const MOST_RETAINED: f64 = 48e6;
/// A subtable is decoded in windows of this part of a slice, within these bounds.
const WINDOW_PART: f64 = 0.125;
const WINDOW_BYTES: [f64; 2] = [2e6, 256e6];

/// Following this many positions back takes about as long as a dense round over so many rows, on a Zen 4.
pub(crate) fn most_decided(rows: f64) -> f64 {
    rows * 0.05
}

/// The size of a slice with one side to move. The figures are estimates, which do not overflow.
#[derive(Clone, Copy)]
pub(crate) struct PlaneSize {
    /// The waiter's tiles, and the mover's.
    pub(crate) tiles: f64,
    pub(crate) movers_tiles: f64,
    /// The bands that have rows, and those.
    pub(crate) bands: f64,
    pub(crate) rows: f64,
    pub(crate) runs: f64,
    /// For each of the mover's tiles.
    pub(crate) transfers: f64,
    /// Whether those are listed once for a slice, and not for each visit.
    pub(crate) keeps_moves: bool,
    /// The bytes that finding the bands and the labels takes, and those of the buffer for one tile.
    index: f64,
    buffer: f64,
    /// Those of one thread's counts.
    counts: f64,
}

/// How large a batch is.
#[derive(Clone, Copy)]
pub(crate) struct PlaneFootprint {
    pub(crate) sides: [PlaneSize; 2],
    /// Those of both packs.
    pages: f64,
    /// How much of a subtable is decoded at a time.
    pub(crate) window_bytes: f64,
    /// What one set of shuffles can come to.
    shuffle_bytes: f64,
}

impl PlaneFootprint {
    /// A frugal one has no lists of moves, and a small window.
    pub(crate) fn new(batch: &TableSet, is_frugal: bool) -> PlaneFootprint {
        let sides = [batch.clone(), batch.twin()];
        let pages = sides
            .iter()
            .map(|tables| PlaneOrder::new(tables, PlaneOrder::shift_for(tables)).pages() as f64)
            .sum();
        let sides = sides.each_ref().map(|tables| PlaneSize::new(tables, is_frugal));
        let own = PlaneFootprint { sides, pages, window_bytes: 0.0, shuffle_bytes: 0.0 };
        let transfers =
            own.sum(|side| side.movers_tiles * side.transfers) * (1 + 4 * batch.class().pawns()) as f64;
        let window = (WINDOW_PART * own.slice_bytes()).clamp(WINDOW_BYTES[0], WINDOW_BYTES[1]);
        PlaneFootprint {
            window_bytes: if is_frugal { window.min(own.slice_bytes() / 32.0) } else { window },
            shuffle_bytes: (transfers * BYTES_A_TRANSFER).min(1.5 * MOST_SHUFFLE_BYTES as f64),
            ..own
        }
    }

    fn sum(&self, of_side: impl Fn(&PlaneSize) -> f64) -> f64 {
        self.sides.iter().map(of_side).sum()
    }

    /// The bytes of both sides' values in a slice.
    pub(crate) fn slice_bytes(&self) -> f64 {
        self.sum(|side| MARGIN * side.rows * side.runs + side.tiles * LANES as f64)
    }

    /// The memory that all threads share.
    pub(crate) fn shared_bytes(&self) -> f64 {
        let lists = self.sum(|side| {
            side.movers_tiles
                * (if side.keeps_moves { side.transfers } else { 0.0 } + 10.0)
                * BYTES_A_TRANSFER
        });
        let changes =
            self.sides.iter().map(|side| most_decided(side.rows) * BYTES_A_CHANGE).fold(0.0, f64::max);
        // The shuffles of its exits may take as much as a window does.
        let window = (2.5 * self.window_bytes).min(64.0 * self.slice_bytes());
        self.slice_bytes()
            + self.sum(|side| side.index)
            + lists
            + changes
            + 3.0 * self.shuffle_bytes
            + window
            + 10.0 * self.pages
    }

    /// What each thread that takes part adds to that.
    pub(crate) fn bytes_a_thread(&self) -> f64 {
        let buffer = self.sides.iter().map(|side| side.buffer).fold(0.0, f64::max);
        buffer
            + self.sum(|side| side.counts)
            + f64::from(512 << 10)
            + self.shuffle_bytes
            + (self.shared_bytes() / 3.0).min(MOST_RETAINED)
    }

    /// The most threads that have work at one time.
    pub(crate) fn most_threads(&self) -> f64 {
        (self.sum(|side| side.bands) / 256.0).max(1.0)
    }
}

impl PlaneSize {
    fn new(tables: &TableSet, is_frugal: bool) -> PlaneSize {
        let (board, class) = (tables.board, tables.class());
        let (free, attacks) = (board.area() - class.pawns(), Attacks::of(board));
        let [movers, waiters] = [&tables.movers, &tables.others].map(|armies| Grouping::new(tables, armies));
        let lowest =
            if class.pawns() > 0 { free } else { SliceOrder::new(board, [SquareSet::EMPTY; 2]).lowest.len() };
        let (moving, waiting) = match LeadingKing::of([movers.officers, waiters.officers]) {
            LeadingKing::Mover => (lowest, free),
            LeadingKing::Waiter => (free, lowest),
        };
        let (groups, movers_groups) = (waiters.groups(waiting), movers.groups(moving));
        let (tiles, movers_tiles) =
            (groups * waiters.packing.tiles as f64, movers_groups * movers.packing.tiles as f64);

        // The part of the pairs of kings that is stored, and that of the rows that a tile with several kings has.
        let pairs = KingPairs::of(board, class.pawns() > 0).all().len() as f64;
        let stored = match class.pawns() {
            0 => pairs / (lowest * (board.area() - 1)) as f64,
            _ => (2.0 * pairs / (board.area() * (board.area() - 1)) as f64).min(1.0),
        };
        let legal = stored * legal_labels(board, class.men(), &tables.movers) / movers.packing.labels as f64;
        let with_any_king = |share: f64| 1.0 - (1.0 - share).powf(waiters.kings().min(waiting as f64));
        let apart = waiters.apart_from(free, 1 + movers.officers);
        let rows =
            tiles * (moving * movers.sets * movers.packing.labels) as f64 * with_any_king(legal) * apart;
        let in_any = (apart * (movers.packing.lineups as f64).sqrt()).min(1.0)
            * with_any_king(stored * movers.kings()).min(1.0);
        let bands = tiles * movers_tiles * if stored * movers.kings() >= 1.0 { 1.0 } else { in_any };

        let reach = |role| {
            board
                .squares()
                .map(|from| attacks.of_man(Color::White, role, from, SquareSet::EMPTY).len())
                .sum::<usize>()
        };
        let open = (free - 1 - movers.officers) as f64 / (board.area() - 1) as f64;
        let moves = (reach(Role::King) + movers.officers * (reach(Role::Queen) + reach(Role::Knight))) as f64
            / board.area() as f64;
        let parts = (movers.packing.lineups as f64).sqrt() * (movers.packing.tiles as f64).sqrt().min(4.0);
        let (transfers, sets) = (moves * open * parts, (movers.groups(free) / 64.0).ceil() * groups);
        let kinds = movers.packing.tiles as f64 * waiters.packing.tiles as f64;
        PlaneSize {
            tiles,
            movers_tiles,
            bands,
            rows,
            runs: waiters.packing.runs as f64,
            transfers,
            keeps_moves: !is_frugal
                && movers_tiles * transfers * BYTES_A_TRANSFER
                    <= MOVES_BYTES.max(rows * waiters.packing.runs as f64),
            index: (sets + 2.0 * bands / waiters.packing.tiles as f64) * size_of::<Band>() as f64
                + (3 * movers.officers.pow(2)) as f64 * movers.packing.tiles as f64 * BYTES_A_MOVE
                + 128.0 * tiles
                + 48.0 * (free * movers.sets) as f64,
            counts: kinds * (2.0 + bands / kinds).log2() * (8 * waiters.packing.runs * LANES) as f64,
            // The mover's king can step to about three times the lowest squares.
            buffer: movers.groups(free.min(3 * moving))
                * movers.packing.tiles as f64
                * (2.0 * waiters.beside(free, 1 + movers.officers, movers.packing.lineups)).min(1.0)
                * (waiters.packing.runs * LANES) as f64,
        }
    }
}

/// How the lineups of one side make groups.
struct Grouping {
    packing: Packing,
    officers: usize,
    /// For one square of the king.
    sets: usize,
}

impl Grouping {
    fn new(tables: &TableSet, armies: &[Army]) -> Grouping {
        let (officers, free) = (armies[0].officers(), tables.board.area() - tables.class().pawns());
        Grouping {
            packing: Packing::of(tables.board, armies),
            officers,
            sets: choose(free - 1, officers) as usize,
        }
    }

    fn groups(&self, kings: usize) -> f64 {
        self.packing.groups(kings, self.sets) as f64
    }

    /// About how many squares the king has in one.
    fn kings(&self) -> f64 {
        let lineups = self.packing.lineups as f64;
        if self.groups(self.packing.lineups) == self.groups(1) * lineups {
            1.0
        } else {
            1.0 + (lineups - 1.0) / self.sets as f64
        }
    }

    /// The mean of something over the groups, given for the number of men that all their lineups share. Consecutive
    /// sets share their highest squares.
    fn mean(&self, free: usize, of_shared: impl Fn(usize) -> f64) -> f64 {
        let share_at_least = |men: usize| match men {
            0 => 1.0,
            1 if self.kings() == 1.0 => 1.0,
            _ if men > 1 + self.officers => 0.0,
            _ => {
                let runs = choose(free - 1 - (self.officers + 1 - men), men - 1) as f64;
                (1.0 - (self.packing.lineups - 1) as f64 * runs / self.sets as f64).max(0.0)
            }
        };
        (0..=1 + self.officers)
            .map(|men| (share_at_least(men) - share_at_least(men + 1)) * of_shared(men))
            .sum()
    }

    /// The part of the ways to place so many other men in which they leave room for any lineup of a group.
    fn apart_from(&self, free: usize, men: usize) -> f64 {
        let one = avoiding(free, 1 + self.officers, men);
        self.mean(free, |shared| avoiding(free, shared, men).min(self.packing.lineups as f64 * one))
    }

    /// The part of the other side's groups that keep off the shared men, if those have so many lineups.
    fn beside(&self, free: usize, men: usize, lineups: usize) -> f64 {
        self.mean(free, |shared| avoiding(free, shared, men.saturating_sub(lineups.ilog2() as usize)))
    }
}

/// The part of the ways to place some men that keep off some squares.
fn avoiding(free: usize, squares: usize, men: usize) -> f64 {
    choose(free - squares, men) as f64 / choose(free, men) as f64
}
