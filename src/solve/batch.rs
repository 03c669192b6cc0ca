//! What is solved together, what that reads, and how much memory it takes.

use std::collections::BTreeSet;
use std::fmt;

use super::grid::Dimensions;
use super::harvest::WINDOW;
use super::kernel::LANES;
use super::lists::{LISTED_A_BLOCK, RUN_WORDS};
use super::memory::array_length;
use super::subtable::LARGEST_PAGE;
use super::tally::COUNTERS;
use crate::index::{Labels, Numbering, Shape};
use crate::store::{Contents, Layout};
use crate::{Army, Color, Configuration, Error, PawnRanks, Result, Selection};

/// What a capture takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Victim {
    Officer,
    Pawn,
}

/// What a move that leaves a slice does to the material. A plain pawn move does nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Outcome {
    pub(super) promotes: bool,
    pub(super) takes: Option<Victim>,
}

impl Outcome {
    pub(super) const ALL: [Outcome; 6] = [
        Outcome { promotes: false, takes: None },
        Outcome { promotes: false, takes: Some(Victim::Officer) },
        Outcome { promotes: false, takes: Some(Victim::Pawn) },
        Outcome { promotes: true, takes: None },
        Outcome { promotes: true, takes: Some(Victim::Officer) },
        Outcome { promotes: true, takes: Some(Victim::Pawn) },
    ];

    pub(super) fn index(self) -> usize {
        3 * usize::from(self.promotes) + self.takes.map_or(0, |victim| 1 + victim as usize)
    }

    /// The tables that such moves lead to from `tables`, if there are such moves.
    pub(super) fn after(self, tables: &Contents) -> Option<Contents> {
        let sorted = |mut armies: Vec<Army>| {
            armies.sort_unstable();
            armies.dedup();
            Some(armies).filter(|armies| !armies.is_empty())
        };
        let others = if self.promotes {
            tables.movers.iter().flat_map(|army| army.after_promotion(tables.pieces)).collect()
        } else {
            tables.movers.clone()
        };
        let is_victim = |before: Army, after: &Army| {
            (after.pawns() < before.pawns()) == (self.takes == Some(Victim::Pawn))
        };
        let movers = match self.takes {
            Some(_) => tables
                .others
                .iter()
                .flat_map(|&army| army.after_capture().filter(move |after| is_victim(army, after)))
                .collect(),
            None => tables.movers[0].pawns().checked_sub(1).map(|_| tables.others.clone())?,
        };
        let after = Contents { movers: sorted(movers)?, others: sorted(others)?, ..*tables };
        Some(if after.class().pawns() == 0 {
            Contents { pawn_ranks: PawnRanks::All, ..after }
        } else {
            after
        })
    }
}

/// A rectangle of tables that is solved in one go, with either side to move.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// The tables in which White is to move; White has the greater shape.
    pub(crate) lead: Contents,
}

impl Batch {
    /// The batch of some armies against some others, in a selection's game. Each list is sorted and
    /// has one shape, and the first shape is not the lesser.
    pub(crate) fn new(selection: &Selection, movers: Vec<Army>, others: Vec<Army>) -> Batch {
        let has_pawns = movers[0].pawns() + others[0].pawns() > 0;
        let pawn_ranks = if has_pawns { selection.pawn_ranks } else { PawnRanks::All };
        Batch {
            lead: Contents { board: selection.board, pieces: selection.pieces, pawn_ranks, movers, others },
        }
    }

    /// Reads a batch as it is displayed.
    pub(crate) fn parse(text: &str, selection: &Selection) -> Result<Batch> {
        let side = |list: &str| {
            let armies: BTreeSet<Army> =
                list.split(',').map(|army| army.parse().ok()).collect::<Option<_>>()?;
            let shape = Shape::of(*armies.first()?);
            let are_alike =
                armies.iter().all(|&army| Shape::of(army) == shape && army.belongs_to(selection.pieces));
            are_alike.then(|| (shape, Vec::from_iter(armies)))
        };
        let most_men = selection.board.area().min(Labels::MOST_OFFICERS + 2);
        match text.split_once('v').and_then(|(movers, others)| side(movers).zip(side(others))) {
            Some(((mover, movers), (other, others)))
                if mover >= other && mover.men() + other.men() <= most_men =>
            {
                Ok(Batch::new(selection, movers, others))
            }
            _ => {
                Err(Error::Usage(format!("`{text}` is not a job; take one from `minitb plan --format json`")))
            }
        }
    }

    /// The tables in which a colour is to move.
    pub(super) fn tables(&self, turn: Color) -> Contents {
        if turn == Color::White { self.lead.clone() } else { self.lead.twin() }
    }

    /// Whether both sides have the same shape. Such a class is stored with White to move only, and
    /// the twins of its tables come from batches of their own.
    pub(crate) fn is_even(&self) -> bool {
        self.lead.class() == self.lead.class().twin()
    }

    /// The packs that the batch writes.
    pub(crate) fn outputs(&self) -> Vec<Contents> {
        if self.is_even() { vec![self.lead.clone()] } else { vec![self.lead.clone(), self.lead.twin()] }
    }

    /// The tables of [`Batch::outputs`].
    pub(crate) fn tables_written(&self) -> impl Iterator<Item = Configuration> + '_ {
        let twins =
            self.lead.tables().map(Configuration::twin).take(if self.is_even() { 0 } else { usize::MAX });
        self.lead.tables().chain(twins)
    }

    pub(crate) fn numbering(&self) -> Numbering {
        Numbering::new(self.lead.board, self.lead.class(), Color::White, PawnRanks::All)
    }

    /// The finished tables that the batch reads.
    pub(crate) fn inputs(&self) -> Vec<Contents> {
        let sides = [self.lead.clone(), self.lead.twin()];
        sides
            .iter()
            .flat_map(|tables| Outcome::ALL[1..].iter().filter_map(|outcome| outcome.after(tables)))
            .collect()
    }
}

impl fmt::Display for Batch {
    /// Each side's armies, as in `KQP,KRPvKN`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |armies: &[Army]| armies.iter().map(Army::to_string).collect::<Vec<_>>().join(",");
        write!(f, "{}v{}", list(&self.lead.movers), list(&self.lead.others))
    }
}

/// How large a batch is. The figures saturate, so they can be compared with any budget.
pub(crate) struct Size {
    pub(super) dimensions: Dimensions,
    pub(super) tables: usize,
    /// The most blocks of a slice.
    pub(super) blocks: u128,
    /// The geometries of the whole batch.
    pub(crate) geometries: u128,
    /// The labels of each colour.
    pub(crate) labels: [u128; 2],
    colourings: u128,
    cells: u128,
    placements: u128,
}

impl Size {
    /// `numbering` is that of the batch's class.
    pub(crate) fn of(batch: &Contents, numbering: &Numbering) -> Size {
        let labels = [&batch.movers, &batch.others]
            .map(|armies| armies.iter().map(|&army| Labels::count(army)).sum::<u128>());
        Size {
            dimensions: Dimensions::choose(labels.map(|labels| labels.min(1 << 28) as usize)),
            tables: batch.movers.len() * batch.others.len(),
            blocks: numbering.per_placement().saturating_mul(numbering.placements().min(2)),
            geometries: numbering.per_placement().saturating_mul(numbering.placements()),
            labels,
            colourings: numbering.colourings.into(),
            cells: numbering.cells.into(),
            placements: numbering.placements(),
        }
    }

    pub(crate) fn tables(&self) -> usize {
        self.tables
    }

    /// The bytes of one side's values in a slice.
    pub(crate) fn slice_bytes(&self) -> u128 {
        self.blocks.saturating_mul(self.dimensions.size() as u128)
    }

    /// The length of each array that a slice is solved in.
    pub(super) fn array_bytes(&self) -> u128 {
        array_length(self.slice_bytes().saturating_add(LANES as u128))
    }

    /// The most lines of a slice.
    pub(super) fn lines(&self) -> u128 {
        self.blocks.saturating_mul(self.dimensions.lines() as u128)
    }

    /// How many of the threads can share a slice. Waking them costs more than a small one does.
    pub(super) fn threads(&self, all: usize) -> u128 {
        if self.blocks.saturating_mul(self.dimensions.size() as u128 + 64) > 256 << 10 {
            all as u128
        } else {
            1
        }
    }

    /// What one thread may spend on compiled moves.
    pub(super) fn plan_bytes(&self) -> u128 {
        let Dimensions { rows, tiles, width, .. } = self.dimensions;
        let wanted =
            (12 << 10) * (tiles * width) as u128 + (8 << 10) * rows as u128 + (96 << 10) * self.colourings;
        (wanted + (1 << 20)).min(128 << 20)
    }

    /// The memory that solving takes, without the cache of subtables and the kept lists.
    pub(crate) fn memory(&self, threads: usize) -> u128 {
        let (size, slice) = (self.dimensions.size() as u128, self.slice_bytes());
        let marks = (self.lines() / 8).saturating_mul(3 + threads as u128);
        let pages = self.geometries >> Layout::shift_for(self.labels[0].saturating_mul(self.labels[1]));
        let lists = [
            (pages, 20),
            (self.placements, 1024),
            (self.cells + self.colourings, 8),
            (self.labels[0] + self.labels[1], 512),
        ];
        let lists = lists
            .into_iter()
            .fold(0u128, |sum, (items, bytes)| sum.saturating_add(items.saturating_mul(bytes)));

        // A block's children may all be loaded after the cache is full, and promotions are larger.
        let children = (16 * size.max(LARGEST_PAGE as u128)).min(slice.saturating_mul(16));
        let harvest = (WINDOW as u128).min(slice) + 2 * size;
        let run =
            4 * LISTED_A_BLOCK * self.blocks.min((64 * RUN_WORDS).div_ceil(self.dimensions.lines()) as u128);
        let thread =
            2 * self.plan_bytes() + run + (2 * 8 * COUNTERS * self.tables) as u128 + children + harvest;
        [self.array_bytes().saturating_mul(4), marks, lists, self.threads(threads) * thread, 2 * size]
            .into_iter()
            .fold(0, u128::saturating_add)
    }

    /// The most memory that is spent on keeping lists of moves, and the plans that they refer to.
    pub(crate) fn lists(&self, threads: usize) -> u128 {
        self.blocks.min(2 << 20) * LISTED_A_BLOCK + self.threads(threads) * self.plan_bytes()
    }

    /// The least cache that works well, and the most that helps. A slice needs about its own size,
    /// and what is kept beyond that serves later slices.
    pub(crate) fn cache(&self, threads: usize) -> [u128; 2] {
        let slice = self.slice_bytes();
        // Each thread may be on a job of its own.
        let share = ((3 << 30) / threads.max(2) as u128).max(192 << 20);
        let all_slices = self.geometries.saturating_mul(4 * self.dimensions.size() as u128);
        [slice / 2, slice.max(all_slices.min(share))].map(|bytes| bytes.saturating_add(2 << 20))
    }
}
