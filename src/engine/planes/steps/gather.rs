//! Looking the children of a tile up, where their board is turned or they have other men.
//!
//! A child has the other side to move, so it has a row for each of our lanes, and a lane for each of our rows. The rows
//! that a tile needs are picked from the bands of one tile of the children, and turned over.

use fearless_simd::{SimdBase, u8x64};

use crate::chess::{SquareSet, Symmetry};
use crate::engine::kernel::{Kernel, pick_rows, turn_bits};
use crate::engine::layout::{Band, LabelChange, MoveCode};
use crate::engine::planes::layout::{
    Frames, Lineups, Link, ListedBy, Shuffles, SideShape, Tile, TileBytes, Transfer, Transfers, WantedGroups,
    taking_on,
};
use crate::engine::runtime::MOST_SHUFFLE_BYTES;
#[cfg(test)]
use crate::engine::sabotage::Sabotage;
use crate::format::planes::Spot;
use crate::format::planes::runs::{one_after_another, spreading, zeros};
use crate::index::{Labels, Lineup};

/// A band is asked for so many tiles before it is turned over. What leads to it is asked for earlier.
const AHEAD: usize = 3;
/// The same for the bands that are filled.
const TARGETS_AHEAD: usize = 4;

/// Some tables with our waiter to move, on one placement of the pawns.
#[derive(Clone, Copy)]
pub(super) struct ChildTiles<'a> {
    /// This number and the next tell its labels from all others.
    pub(super) id: usize,
    /// Each pair has their mover first.
    pub(super) labels: [&'a Labels; 2],
    pub(super) lineups: [&'a Lineups; 2],
    pub(super) frames: &'a Frames,
    /// Those of some groups, from the `first` on.
    pub(super) tiles: &'a [TileBytes<'a>],
    pub(super) first: usize,
}

impl ChildTiles<'_> {
    pub(super) fn groups(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.tiles.len() / self.lineups[1].packing.tiles
    }

    /// Lists where the lanes of each tile go. `link` is given each of their lineups as our board has it, with a link
    /// that fills nothing yet.
    pub(super) fn list(
        &self,
        side: &SideShape,
        symmetry: Symmetry,
        (shuffles, transfers): (&mut Shuffles, &mut Transfers),
        link: impl Fn(Lineup, Link, &mut dyn FnMut(Link)),
    ) {
        let (turner, lineups, labels) =
            (&side.engine.turner, self.lineups[1], (self.id + 1, side.mover, self.labels[1]));
        let (back, [passed, victim]) = (turner.inverse(symmetry), [SquareSet::EMPTY; 2]);
        let kings = turner.squares(symmetry, side.frames.reached);
        transfers.clear();
        for (group, tiles) in self.groups().zip(self.tiles.chunks(lineups.packing.tiles)) {
            let has_rows = tiles.iter().any(|tile| !tile.bytes.is_empty());
            for (first, theirs) in lineups.of(group).filter(|(_, it)| has_rows && kings.contains(it.king)) {
                let (officers, from) = (turner.officers(back, theirs.officers), Spot::new(group, first));
                let lineup = Lineup { officers: officers.squares, king: turner.square(back, theirs.king) };
                let (code, change) = (MoveCode::NO_OFFICER, LabelChange::reordering(officers.back));
                #[cfg(test)]
                let change =
                    if Sabotage::WrongSymmetry.is_active() { LabelChange::default() } else { change };
                link(lineup, Link { to: from, from, code, change, passed, victim }, &mut |link| {
                    shuffles.link(labels, ListedBy::From, link)
                });
            }
            shuffles.finish_bands(0..lineups.packing.tiles, transfers);
        }
    }
}

/// What a move does to the waiter.
#[derive(Clone, Copy)]
pub(super) enum Capture {
    /// Nothing, and it needs him to leave some squares empty.
    None(SquareSet),
    /// It takes an officer on one of some squares.
    Officer(SquareSet),
}

/// One thread's means to look children up.
#[derive(Default)]
pub(crate) struct Gatherer {
    shuffles: Shuffles,
    /// From the children's rows to our lanes. A victim is on their board.
    feeds: Transfers,
    pub(super) groups: Vec<u32>,
    /// The tiles that have any of our children, each with the end of its sources and that of its targets.
    tiles: Vec<[usize; 3]>,
    sources: Vec<BandSource>,
    /// The place of a transfer among those of its tile, and the band that it fills.
    targets: Vec<(usize, Band)>,
}

/// A band that some lanes are picked from.
#[derive(Clone, Copy)]
struct BandSource {
    feed: u32,
    tile: u32,
    /// Its place in that tile.
    place: u32,
}

/// The children of one tile.
pub(super) struct ChildLookup<'a, S> {
    pub(super) simd: S,
    pub(super) side: &'a SideShape<'a>,
    pub(super) tile: &'a Tile,
    /// The squares that the mover's king can have in them, on our board.
    pub(super) kings: SquareSet,
    pub(super) children: &'a ChildTiles<'a>,
    /// From our board to theirs, and where their tiles then go.
    pub(super) symmetry: Symmetry,
    pub(super) transfers: &'a Transfers,
    pub(super) capture: Capture,
    /// The mover has a man on one of the first squares, and none on the second.
    pub(super) arrives: SquareSet,
    pub(super) leaves: SquareSet,
}

impl<S: Kernel> ChildLookup<'_, S> {
    /// Visits each transfer that has both children and rows to fill, which `target` tells. It comes with those rows,
    /// with the rows of a later one, and with its tile of the children, which has a row for each of its lanes.
    #[inline(always)]
    pub(super) fn run<const N: usize>(
        &self,
        gatherer: &mut Gatherer,
        target: impl Fn(&Transfer) -> Band,
        mut visit: impl FnMut(&Transfer, [Band; 2], &[u8x64<S>; N]),
    ) {
        let (&ChildLookup { simd, children, .. }, runs) = (self, self.children.lineups[1].packing.runs);
        self.find_groups(&mut gatherer.groups);
        if gatherer.groups.is_empty() {
            return;
        }
        self.find_feeds(gatherer);
        self.find_sources(gatherer, target);
        let (Gatherer { shuffles, feeds, tiles, sources, targets, .. }, mut next, mut filled) =
            (gatherer, 0, 0);
        let (feeds, band) =
            (feeds.of(0), |it: &BandSource| children.tiles[it.tile as usize].blocks.band(it.place as usize));
        for &[tile, end, last] in tiles.iter() {
            let mut picked = zeros(simd);
            for (number, source) in (next..).zip(&sources[next..end]) {
                if let Some(later) = sources.get(number + AHEAD) {
                    children.tiles[later.tile as usize].prefetch(band(later), runs);
                }
                let band = band(source);
                let picks = one_after_another(
                    simd,
                    spreading(simd, band.legal),
                    u8x64::load_array_ref(simd, shuffles.picks(&feeds[source.feed as usize])),
                );
                let bytes = &children.tiles[tile].bytes[band.first_row as usize * runs..];
                pick_rows(simd, (bytes, runs), band.legal.count_ones(), picks, &mut picked);
            }
            let (transfers, turned) = (self.transfers.of(tile), turn_bits(simd, &picked));
            for (number, &(transfer, band)) in (filled..).zip(&targets[filled..last]) {
                visit(&transfers[transfer], [band, targets[number + TARGETS_AHEAD].1], &turned);
            }
            (next, filled) = (end, last);
        }
    }

    /// Lists the groups of the children that may have any of ours.
    #[inline(always)]
    fn find_groups(&self, groups: &mut Vec<u32>) {
        let (&ChildLookup { side, tile, children, .. }, lineups) = (self, self.children.lineups[1]);
        let turned = |squares| side.engine.turner.squares(self.symmetry, squares);
        let ours = turned(tile.kings);
        if !ours.intersects(children.frames.movers) {
            return groups.clear();
        }
        let victims = match self.capture {
            Capture::Officer(squares) if !squares.intersects(tile.officers) => return groups.clear(),
            Capture::Officer(squares) => turned(tile.officers & squares),
            Capture::None(_) => SquareSet::EMPTY,
        };
        let (taken, arrives) = (turned((tile.taken - side.movers.pawns) | self.leaves), turned(self.arrives));
        let kings = turned(self.kings)
            .iter()
            .filter(|&king| children.frames.against(king).intersects(ours))
            .collect();
        let wanted = WantedGroups { kings, taken: taken - victims, victims: taken & victims, arrives };
        lineups.find(children.groups(), wanted, groups);
    }

    #[inline(always)]
    fn find_feeds(&self, Gatherer { shuffles, feeds, .. }: &mut Gatherer) {
        let (&ChildLookup { side, tile, children, symmetry, .. }, turner) = (self, &self.side.engine.turner);
        let (labels, theirs) = ((children.id, side.waiter, children.labels[0]), children.lineups[0]);
        let by = ListedBy::ToBand(tile.word);
        shuffles.trim(MOST_SHUFFLE_BYTES);
        feeds.clear();
        for (first, lineup) in side.waiters.of(tile.group) {
            let (turned, king) =
                (turner.officers(symmetry, lineup.officers), turner.square(symmetry, lineup.king));
            let (to, code, change) =
                (Spot::new(tile.group, first), MoveCode::NO_OFFICER, LabelChange::reordering(turned.forth));
            let link =
                Link { to, from: to, code, change, passed: SquareSet::EMPTY, victim: SquareSet::EMPTY };
            match self.capture {
                Capture::None(empty) if lineup.men().intersects(empty) => {}
                Capture::None(_) => shuffles.link(
                    labels,
                    by,
                    Link { from: theirs.spot(Lineup { officers: turned.squares, king }), ..link },
                ),
                Capture::Officer(squares) => {
                    for victim in turner.squares(symmetry, lineup.officers & squares).iter() {
                        let from = theirs.spot(Lineup { officers: turned.squares - victim, king });
                        let change = change.losing(turned.squares.below(victim));
                        // A pawn is no part of a lineup.
                        let victim = if self.leaves.is_empty() { victim.into() } else { SquareSet::EMPTY };
                        shuffles.link(labels, by, Link { from, change, victim, ..link });
                    }
                }
            }
        }
        shuffles.finish_bands(tile.word..tile.word + 1, feeds);
    }

    /// Lists the bands that the feeds lead to and asks for them, and lists those that they fill.
    #[inline(always)]
    fn find_sources(&self, gatherer: &mut Gatherer, target: impl Fn(&Transfer) -> Band) {
        let (Gatherer { feeds, groups, tiles, sources, targets, .. }, mut count) = (gatherer, 0);
        let (children, feeds, lineups) = (self.children, feeds.of(0), self.children.lineups[1]);
        let turner = &self.side.engine.turner;
        let (ours, back) = (turner.squares(self.symmetry, self.tile.taken), turner.inverse(self.symmetry));
        tiles.clear();
        sources.clear();
        for group in groups.iter().map(|&group| group as usize) {
            let first = (group - children.first) * lineups.packing.tiles;
            // Where both sides are sure to have a man, ours is the victim.
            let shared = lineups.groups[group].all & ours;
            let (fed, victim) = (taking_on(feeds, shared), turner.squares(back, shared));
            for tile in first..first + lineups.packing.tiles {
                let (blocks, before) = (&children.tiles[tile].blocks, sources.len());
                for (number, feed) in (fed.start as u32..).zip(&feeds[fed.clone()]) {
                    if feed.victim().is_subset(lineups.groups[group].any)
                        && let Some(place) = blocks.place(feed.group())
                    {
                        let place = place + feed.word(children.lineups[0].packing.tiles);
                        blocks.prefetch_band(place);
                        sources.push(BandSource { feed: number, tile: tile as u32, place: place as u32 });
                    }
                }
                let (transfers, filled) =
                    (if sources.len() > before { self.transfers.of(tile) } else { &[] }, count);
                if targets.len() < count + transfers.len() + TARGETS_AHEAD {
                    targets.resize(count + transfers.len() + TARGETS_AHEAD, Default::default());
                }
                let taking = taking_on(transfers, victim);
                for (number, transfer) in (taking.start..).zip(&transfers[taking]) {
                    let band = target(transfer);
                    targets[count] = (number, band);
                    count += usize::from(band.legal & transfer.rows != 0);
                }
                if count > filled {
                    tiles.push([tile, sources.len(), count]);
                } else {
                    sources.truncate(before);
                }
            }
        }
    }
}
