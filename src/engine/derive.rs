//! Giving a derived pack its values back. Those of its twin are final, so that takes one round.

use super::layout::{KingLanes, MaterialChange, Slice};
use super::runtime::Method;
use super::solver::Slices;
use super::steps::SideWriter;
use super::task::Solver;
use crate::format::{Codec, Pages, Stats};
use crate::heap::release_freed;
use crate::processor::{Processor, with_token};
use crate::store::{Pack, PackWriter, Staged};
use crate::{Color, Result};

impl Solver<'_> {
    /// The fast form of one of the batch's two packs, given the other. Neither may be of WDL, and the first has no
    /// long distances. It reads shrunk subtables as they are.
    pub(crate) fn derive(&self, derived: &Pack, twin: &Pack, processor: Processor) -> Result<Staged> {
        let (tables, layout, turn) =
            (derived.contents(), derived.layout(), derived.contents().class().turn());
        let writer = PackWriter::new(self.folder, tables, layout, Codec::Fast)?;
        let mut inputs = [(); 2].map(|()| vec![Vec::new(); MaterialChange::ALL.len()]);
        inputs[turn as usize] = self.inputs(tables, |codec| codec != Codec::Derived)?;
        let slices = Slices {
            lanes: if let Method::Bytes(lanes) = self.method { lanes } else { KingLanes::NONE },
            inputs: &inputs,
            own: [(twin.layout(), twin as &dyn Pages); 2],
            writers: Color::BOTH.map(|color| SideWriter::new(tables.metric, color, (layout, &writer), false)),
        };
        let counters = self.with_slices(slices, |solver, numbering| {
            Slice::order(numbering, |pawns| layout.has_pawns_on(pawns)).into_iter().try_for_each(
                |placement| {
                    with_token!(processor, |simd| solver.derive(
                        simd,
                        &Slice::new(numbering, placement),
                        turn,
                        twin
                    ))
                },
            )
        });
        release_freed();
        let mut stats = vec![Stats::default(); tables.tables().count()];
        counters?.iter().for_each(|sides| sides[turn as usize].add_to(tables.metric, &mut stats));
        if stats != derived.stats()? {
            return Err(derived.damaged("its figures do not follow from the tables that its moves lead to"));
        }
        writer.finish(&[], &stats)
    }
}
