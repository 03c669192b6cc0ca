//! What the engine is given, and what it gives back.

use std::path::Path;
use std::sync::Arc;

use super::batch::Batch;
use super::layout::{EnPassant, MaterialChange};
use super::runtime::{Method, SpareArrays};
use crate::format::{Codec, TableSet};
use crate::store::{Catalog, Pack, Staged};
use crate::{Fingerprint, Observer, Result};

/// One batch to solve, and the means to do it.
pub(crate) struct Solver<'a> {
    pub(crate) batch: &'a Batch,
    /// Where the subtables are.
    pub(crate) catalog: &'a Catalog,
    /// Where the packs go.
    pub(crate) folder: &'a Path,
    pub(crate) method: Method,
    /// How many threads may share the work.
    pub(crate) threads: usize,
    /// Whether to work out the fingerprint of the tables.
    pub(crate) takes_fingerprint: bool,
    pub(crate) spares: &'a SpareArrays,
    /// Is only asked whether to stop.
    pub(crate) observer: &'a dyn Observer,
    /// Is told what fraction of the batch is done.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

/// A batch that is solved.
pub(crate) struct Solution {
    /// The finished files of [`Batch::outputs`], for the caller to publish.
    pub(crate) files: Vec<Staged>,
    /// That of all their tables together, if it was taken.
    pub(crate) fingerprint: Option<Fingerprint>,
}

impl Solver<'_> {
    /// For each material change of the exits of some tables, the finished packs that it reads, of those whose codec serves.
    pub(super) fn inputs(
        &self,
        tables: &TableSet,
        serves: impl Fn(Codec) -> bool,
    ) -> Result<Vec<Vec<Arc<Pack>>>> {
        let packs = |change: MaterialChange| match change.after(tables) {
            Some(wanted) if change != MaterialChange::NONE => self.catalog.holders(&wanted, &serves),
            _ => Ok(Vec::new()),
        };
        MaterialChange::ALL.into_iter().map(packs).collect()
    }

    /// Those that solving reads, for each side.
    pub(super) fn inputs_of(&self, sides: &[TableSet; 2]) -> Result<[Vec<Vec<Arc<Pack>>>; 2]> {
        let serves = |codec: Codec| codec.is_solvers(self.batch.lead.metric);
        Ok([self.inputs(&sides[0], serves)?, self.inputs(&sides[1], serves)?])
    }
}

/// The captures en passant of each side of a batch, given its tables and its [inputs](Solver::inputs).
pub(super) fn en_passant<'a>(
    sides: &'a [TableSet; 2],
    inputs: &'a [Vec<Vec<Arc<Pack>>>; 2],
) -> [EnPassant<'a>; 2] {
    [0, 1].map(|side| EnPassant {
        tables: &sides[side],
        packs: &inputs[side][MaterialChange::TAKING_A_PAWN.index()],
    })
}
