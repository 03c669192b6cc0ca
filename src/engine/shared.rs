//! What every step knows about the batch and the slice that it works on.

use std::ops::Range;

use super::kernel::Kernel;
use super::layout::{Dimensions, KingLanes, LaneKind, Lanes, Legality, Slice, Spot, SweepOrder};
use crate::format::{Layout, TableSet};
use crate::index::{MoveKind, Numbering, subsets};
use crate::{Color, Metric, Pieces};

/// What stays the same throughout a batch. Each pair is by colour.
pub(crate) struct Engine<'a, K: Kernel> {
    pub(crate) kernel: K,
    pub(crate) pieces: Pieces,
    pub(crate) metric: Metric,
    /// With that colour to move.
    pub(crate) layouts: &'a [Layout; 2],
    /// The label lanes of a geometry, in which exits are always made.
    pub(crate) lanes: Lanes,
    pub(crate) label_spots: Vec<Spot>,
    pub(crate) legality: Legality,
    /// What a slice's blocks have, unless it is those.
    pub(crate) king_lanes: Option<KingLanes<K>>,
    /// Those of a slice's blocks.
    pub(crate) dimensions: Dimensions,
    /// Every cell, as a set of a frame's free squares.
    pub(crate) cells: Vec<u64>,
    pub(crate) colourings: Vec<u64>,
    /// Every set of those squares that the colour's officers can have.
    pub(crate) sets: [Vec<u64>; 2],
    /// Every vector of a block.
    pub(crate) spots: Vec<Spot>,
    pub(crate) blocks_per_sweep_task: usize,
    /// For each move kind: all squares if any of the colour's officers makes such moves, and otherwise none.
    pub(crate) kinds: [[u64; 3]; 2],
}

/// The blocks that moves start from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) numbering: &'a Numbering,
    pub(crate) lanes: &'a Lanes,
}

/// The slice that is being solved.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a, K: Kernel> {
    pub(crate) engine: &'a Engine<'a, K>,
    pub(crate) slice: &'a Slice,
    /// By the colour that sweeps.
    pub(crate) orders: &'a [SweepOrder; 2],
}

impl<'a, K: Kernel> Engine<'a, K> {
    pub(crate) fn new(
        kernel: K,
        lead: &TableSet,
        layouts: &'a [Layout; 2],
        kind: LaneKind,
        dimensions: Dimensions,
        blocks_per_sweep_task: usize,
    ) -> Self {
        let officers @ [white, black] = layouts[0].numbering.officers;
        let free = kind.free_squares(lead);
        let lanes = Lanes::new([&lead.movers, &lead.others], Dimensions::choose);
        let king_lanes = || KingLanes::new(kernel, &layouts[0].numbering, &lanes);
        let kinds = lanes.labels.each_ref().map(|labels| {
            let is_used = |kind: MoveKind| labels.all().iter().any(|&label| kind.suits(label, 0));
            MoveKind::ALL.map(|kind| if is_used(kind) { u64::MAX } else { 0 })
        });
        Engine {
            kernel,
            pieces: lead.pieces,
            metric: lead.metric,
            layouts,
            label_spots: lanes.dimensions.spots().collect(),
            legality: Legality::new(&lanes),
            king_lanes: (kind == LaneKind::King).then(king_lanes),
            dimensions,
            cells: subsets::all(free, white + black).collect(),
            colourings: subsets::all(white + black, white).collect(),
            sets: officers.map(|officers| subsets::all(free, officers).collect()),
            spots: dimensions.spots().collect(),
            blocks_per_sweep_task,
            kinds,
            lanes,
        }
    }

    #[inline(always)]
    pub(crate) fn source(&self, turn: Color) -> Source<'_> {
        Source { numbering: &self.layouts[turn as usize].numbering, lanes: &self.lanes }
    }

    /// Whether the lanes are the squares of this colour's king.
    #[inline(always)]
    pub(crate) fn has_king_in_lanes(&self, color: Color) -> bool {
        self.king_lanes.is_some() && color == Color::Black
    }

    /// The cells of some blocks of a frame, each with the numbers of its colourings among them.
    #[inline(always)]
    pub(crate) fn cells_of(&self, blocks: Range<usize>) -> impl Iterator<Item = (u64, Range<usize>)> {
        let all = self.colourings.len();
        (blocks.start / all..blocks.end.div_ceil(all)).map(move |cell| {
            (self.cells[cell], blocks.start.saturating_sub(cell * all)..all.min(blocks.end - cell * all))
        })
    }

    /// Enough to outweigh handing a task out, and few enough to keep the threads level. With king lanes a
    /// task lists the exits of many frames.
    pub(crate) fn blocks_per_task(&self) -> usize {
        let times = if self.king_lanes.is_some() { 8 } else { 1 };
        times * ((256 << 10) / self.dimensions.size()).clamp(1, 1024)
    }
}

impl<K: Kernel> Stage<'_, K> {
    pub(crate) fn blocks(self) -> usize {
        self.orders[0].blocks()
    }

    /// The place of a block in one colour's sweeps, given its frame's place, its cell and its colouring.
    #[inline(always)]
    pub(crate) fn place(self, turn: Color, frame: usize, cell: u64, colouring: u64) -> usize {
        let white = self.engine.kernel.deposit(colouring, cell);
        self.orders[turn as usize].place(self.engine.kernel, turn, frame, [white, cell ^ white])
    }
}
