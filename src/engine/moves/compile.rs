//! Compiling moves into shuffles, once for each [`Transfer`].

use rustc_hash::FxHashMap;

use super::king_rows::KingRows;
use super::list::MoveSort;
use super::permutation::{Permutation, Transfer};
use super::slides::Slides;
use crate::Color;
use crate::engine::kernel::{Kernel, LANES};
use crate::engine::layout::{Dimensions, Lanes, Spot};
use crate::engine::shared::{Engine, Source};
use crate::index::subsets::{self, rank};

/// The blocks that some exits lead to.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    /// Tells the targets of a batch apart.
    pub(crate) id: u8,
    /// Its lanes, in the colours of the batch.
    pub(crate) lanes: &'a Lanes,
    /// Whether its geometries have the colours swapped.
    pub(crate) swap: bool,
    /// The side that moves.
    pub(crate) turn: Color,
}

/// In place of a target's id: the batch itself.
const QUIET: u8 = u8::MAX;
/// In place of an offset: there is no such move. A sum with any other offset stays negative.
const NOWHERE: i32 = i32::MIN;

/// An exit for the blocks of one colouring.
#[derive(Clone, Copy, Default)]
pub(crate) struct Passing {
    /// The number of the colouring after the move.
    pub(crate) colouring: u16,
    /// Zero if no lane can make the move.
    pub(crate) route: u32,
    /// Every lane stays in its column, and the kernel gains by leaving the shuffle out.
    pub(crate) is_unshuffled: bool,
}

/// What a move does to the columns.
#[derive(Clone, Copy, Default)]
struct Columns {
    /// The segment of its first tile, which those of the others follow; zero if no lane can move.
    first: u32,
    is_unshuffled: bool,
}

/// One shuffle, from a tile of the child into a tile of the parent.
#[derive(Clone, Copy)]
struct Segment {
    /// The offset of the child's tile.
    source: i32,
    /// How far on another segment into the same tile is, or zero. Only an army that is split over tiles
    /// needs one.
    next: u32,
}

/// Where each vector of a block finds its lanes in the child of one move.
pub(crate) struct Route<'a, K: Kernel> {
    /// For each row, the offset of the child's row within a tile.
    rows: &'a [i32],
    /// From the first tile's on.
    segments: &'a [Segment],
    shuffles: &'a [K::Shuffle],
}

impl<K: Kernel> Route<'_, K> {
    /// The offset of each vector of the child that a spot reads, which is negative if no lane there can make
    /// the move, and its shuffle.
    #[inline(always)]
    pub(crate) fn all_reads(&self, spot: Spot) -> impl Iterator<Item = (isize, &K::Shuffle)> {
        let further = |&number: &usize| {
            Some(number + self.segments[number].next as usize).filter(|&next| next != number)
        };
        let row = self.rows[spot.row as usize] as isize;
        std::iter::successors(Some(spot.tile as usize), further)
            .map(move |number| (self.segments[number].source as isize + row, &self.shuffles[number]))
    }

    /// Calls `visit` with the offset of each vector of the child that a spot reads, which is negative if no
    /// lane there can make the move, and with its shuffle.
    #[inline(always)]
    pub(crate) fn reads(&self, spot: Spot, mut visit: impl FnMut(isize, &K::Shuffle)) {
        let (row, mut number) = (self.rows[spot.row as usize], spot.tile as usize);
        loop {
            let Segment { source, next } = self.segments[number];
            visit(source as isize + row as isize, &self.shuffles[number]);
            if next == 0 {
                break;
            }
            std::hint::cold_path();
            number += next as usize;
        }
    }

    /// The first of those offsets, which for a move without a shuffle is the only one.
    #[inline(always)]
    pub(crate) fn first_read(&self, spot: Spot) -> isize {
        self.segments[spot.tile as usize].source as isize + self.rows[spot.row as usize] as isize
    }
}

/// The moves that one thread has compiled for a batch.
pub(crate) struct CompiledMoves<K: Kernel> {
    /// For each transfer of an exit, an item for every colouring.
    pub(crate) passings: Vec<Passing>,
    /// For each route, where its rows and its segments begin.
    routes: Vec<[u32; 2]>,
    rows: Vec<i32>,
    segments: Vec<Segment>,
    /// For each segment, its shuffle.
    shuffles: Vec<K::Shuffle>,
    known_exits: FxHashMap<(Permutation, u32), u32>,
    known_routes: FxHashMap<(u8, [Transfer; 2]), Passing>,
    known_columns: FxHashMap<(u8, [Transfer; 2]), Columns>,
    known_rows: FxHashMap<(u8, Transfer), u32>,
    reorderings: FxHashMap<[Permutation; 2], u32>,
    /// By the colour that moves.
    pub(super) slides: [Slides; 2],
    pub(super) king_rows: KingRows,
}

impl<K: Kernel> CompiledMoves<K> {
    /// For label lanes of some dimensions.
    pub(crate) fn new(Dimensions { tiles, rows, .. }: Dimensions) -> CompiledMoves<K> {
        CompiledMoves {
            passings: Vec::new(),
            // The first route picks nothing, and stands in for a move that no lane can make.
            routes: vec![[0, 0]],
            rows: vec![0; rows],
            segments: vec![Segment { source: NOWHERE, next: 0 }; tiles],
            shuffles: vec![K::shuffle(&[None; LANES]); tiles],
            known_exits: FxHashMap::default(),
            known_routes: FxHashMap::default(),
            known_columns: FxHashMap::default(),
            known_rows: FxHashMap::default(),
            reorderings: FxHashMap::default(),
            slides: Default::default(),
            king_rows: KingRows::default(),
        }
    }

    /// Roughly the memory in use.
    pub(crate) fn bytes(&self) -> usize {
        self.passings.capacity() * size_of::<Passing>()
            + self.shuffles.capacity() * (size_of::<K::Shuffle>() + size_of::<Segment>())
            + 4 * self.rows.capacity()
            + 64 * (self.known_exits.len() + self.known_columns.len())
            + 128 * self.routes.len()
            + self.king_rows.bytes()
    }

    #[inline(always)]
    pub(crate) fn route(&self, number: u32) -> Route<'_, K> {
        let [rows, first] = self.routes[number as usize].map(|start| start as usize);
        let shuffles = &self.shuffles[first..self.segments.len()];
        Route { rows: &self.rows[rows..], segments: &self.segments[first..], shuffles }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> &[i32] {
        &self.rows
    }

    #[inline(always)]
    pub(super) fn shuffles(&self) -> &[K::Shuffle] {
        &self.shuffles
    }

    /// What a list holds for a route that is of this sort.
    #[inline(always)]
    pub(super) fn handle(&self, route: u32, sort: MoveSort) -> u32 {
        let [rows, first] = self.routes[route as usize];
        [rows, first, route][sort as usize]
    }

    /// The route of a move within the batch, given each colour's part in it.
    pub(super) fn quiet(&mut self, lanes: &Lanes, parts: [Transfer; 2]) -> u32 {
        self.compile(lanes, (QUIET, lanes), parts).route
    }

    /// The route of a move within the batch that only puts each colour's officers in another order.
    #[inline(always)]
    pub(crate) fn reordering(&mut self, lanes: &Lanes, orders: [Permutation; 2]) -> u32 {
        if let Some(&route) = self.reorderings.get(&orders) {
            return route;
        }
        let route = self.quiet(lanes, orders.map(Transfer::reordering));
        self.reorderings.insert(orders, route);
        route
    }

    /// The same with king lanes: the offset that each row goes to.
    #[inline(always)]
    pub(crate) fn reordered_rows(&mut self, engine: &Engine<K>, orders: [Permutation; 2]) -> &[usize] {
        let handle = self.king_rows.handle(engine, orders.map(Transfer::reordering));
        self.king_rows.follower(engine.dimensions.rows)(handle as usize).0
    }

    /// The place of the first of an exit's [`CompiledMoves::passings`].
    #[inline(always)]
    pub(crate) fn exit(&mut self, from: Source, target: Target, transfer: Transfer) -> u32 {
        match self.known_exits.get(&transfer.key(target.id)) {
            Some(&first) => first,
            None => self.compile_exit(from, target, transfer),
        }
    }

    #[cold]
    fn compile_exit(&mut self, from: Source, target: Target, transfer: Transfer) -> u32 {
        let ([white, black], first) = (from.numbering.officers, self.passings.len() as u32);
        let officers = target.lanes.labels[0].officers() + target.lanes.labels[1].officers();
        for colouring in subsets::all(white + black, white) {
            let before = Color::BOTH.map(|side| from.numbering.officers_of(side, colouring));
            let owns = |side: Color, place: u8| before[side as usize] >> place & 1 != 0;
            let is_possible = transfer.mover.is_none_or(|(place, _)| owns(target.turn, place))
                && transfer.victim.is_none_or(|place| owns(!target.turn, place));
            let passing = is_possible.then(|| {
                let after = Color::BOTH
                    .map(|side| transfer.owned(officers, before[side as usize], side == target.turn));
                let parts = [0, 1].map(|side| transfer.for_side(before[side], after[side]));
                let colouring = rank(after[usize::from(target.swap)]) as u16;
                Passing { colouring, ..self.compile(from.lanes, (target.id, target.lanes), parts) }
            });
            self.passings.push(passing.unwrap_or_default());
        }
        self.known_exits.insert(transfer.key(target.id), first);
        first
    }

    /// The route of a move, given each colour's part in it.
    #[inline(never)]
    fn compile(&mut self, lanes: &Lanes, (id, child): (u8, &Lanes), parts: [Transfer; 2]) -> Passing {
        if let Some(&known) = self.known_routes.get(&(id, parts)) {
            return known;
        }
        let mut of_columns = parts;
        let rows = lanes.dimensions.row_side.map_or(0, |side| {
            let part = std::mem::take(&mut of_columns[side as usize]);
            *self.known_rows.entry((id, part)).or_insert_with(|| {
                let first = self.rows.len();
                self.rows.resize(first + lanes.dimensions.rows, NOWHERE);
                for (before, after) in moved(lanes, child, side, part) {
                    self.rows[first + before / lanes.dimensions.width] = after as i32;
                }
                first as u32
            })
        });
        let columns = match self.known_columns.get(&(id, of_columns)) {
            Some(&columns) => columns,
            None => self.columns(lanes, child, of_columns),
        };
        self.known_columns.insert((id, of_columns), columns);
        let route = if columns.first == 0 { 0 } else { self.routes.len() as u32 };
        self.routes.push([rows, columns.first]);
        let passing =
            Passing { colouring: 0, route, is_unshuffled: columns.is_unshuffled && !K::SHUFFLES_FREELY };
        self.known_routes.insert((id, parts), passing);
        passing
    }

    fn columns(&mut self, lanes: &Lanes, child: &Lanes, parts: [Transfer; 2]) -> Columns {
        let [white, black] = Color::BOTH.map(|side| match lanes.dimensions.row_side {
            Some(rows) if rows == side => vec![(0, 0)],
            _ => moved(lanes, child, side, parts[side as usize]).collect(),
        });
        let mut pairs: Vec<(usize, usize)> = white
            .iter()
            .flat_map(|&(to, from)| black.iter().map(move |other| (to + other.0, from + other.1)))
            .collect();
        if pairs.is_empty() {
            return Columns::default();
        }
        pairs.sort_unstable_by_key(|&(to, from)| (to / LANES, from / LANES));
        let all = lanes.labels[0].len() * lanes.labels[1].len() / lanes.dimensions.rows;
        let is_unshuffled = pairs.len() == all
            && pairs.iter().all(|&(to, from)| lanes.dimensions.column(to) == child.dimensions.column(from))
            && lanes.dimensions.width == child.dimensions.width;

        let first = self.segments.len();
        self.segments.extend_from_within(..lanes.dimensions.tiles);
        self.shuffles.extend_from_within(..lanes.dimensions.tiles);
        for pairs in pairs.chunk_by(|a, b| (a.0 / LANES, a.1 / LANES) == (b.0 / LANES, b.1 / LANES)) {
            let (to, from) = pairs[0];
            let mut picks = [None; LANES];
            pairs.iter().for_each(|&(to, from)| picks[to % LANES] = Some((from % LANES) as u8));
            let segment = Segment { source: (from - from % LANES) as i32, next: 0 };
            self.attach(first + lanes.dimensions.column(to) / LANES, segment, K::shuffle(&picks));
        }
        Columns { first: first as u32, is_unshuffled }
    }

    /// Adds a segment to those of a tile, given its first.
    fn attach(&mut self, mut last: usize, segment: Segment, shuffle: K::Shuffle) {
        if self.segments[last].source == NOWHERE {
            return (self.segments[last], self.shuffles[last]) = (segment, shuffle);
        }
        while self.segments[last].next != 0 {
            last += self.segments[last].next as usize;
        }
        self.segments[last].next = (self.segments.len() - last) as u32;
        self.segments.push(segment);
        self.shuffles.push(shuffle);
    }
}

/// For each of a side's labels that can make a move, its offset before and after.
fn moved<'a>(
    lanes: &'a Lanes,
    child: &'a Lanes,
    side: Color,
    part: Transfer,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let officers = child.labels[side as usize].officers();
    lanes
        .placed(side)
        .filter_map(move |(at, label)| Some((at, child.offset(side, part.apply(label, officers)?) as usize)))
}
