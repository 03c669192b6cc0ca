//! How long a batch takes with each kind of lanes, and so which kind it gets.

use super::fitted::{A_VECTOR_BY_KING, LEGAL_A_MAN, Rate, SOLVING, SOLVING_BY_KING, SOLVING_CROWDED, at};
use crate::engine::{Batch, Footprint, LaneKind};

/// About how many of a batch's entries are legal with one side to move.
pub(crate) fn legal_entries(footprint: &Footprint, men: usize) -> f64 {
    let labels = footprint.labels[0] as f64 * footprint.labels[1] as f64;
    LEGAL_A_MAN.powf(men as f64 / 2.0) * footprint.geometries as f64 * labels
}

/// What the time of solving a batch depends on, beside its positions.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub(crate) lanes: LaneKind,
    geometries: f64,
    vectors: f64,
    empty_squares: usize,
}

impl Effort {
    pub(crate) fn of(footprint: &Footprint, empty_squares: usize) -> Effort {
        let (geometries, vectors) = (footprint.geometries as f64, footprint.all_vectors() as f64);
        Effort { lanes: footprint.lanes, geometries, vectors, empty_squares }
    }

    /// The time for so many positions, of both sides to move together.
    pub(crate) fn seconds(self, positions: f64) -> f64 {
        let at_rate = |rate: Rate| rate.seconds(positions, self.geometries, self.empty_squares);
        match self.lanes {
            LaneKind::Labels => at_rate(SOLVING).max(at_rate(Rate { position: SOLVING_CROWDED, ..SOLVING })),
            LaneKind::King => {
                at_rate(SOLVING_BY_KING) + self.vectors * at(A_VECTOR_BY_KING, self.empty_squares) / 1e9
            }
        }
    }
}

/// A batch's footprint with king lanes, given that with label lanes, if they are expected to be faster.
pub(crate) fn faster_with_king(batch: &Batch, by_labels: &Footprint) -> Option<Footprint> {
    let (men, by_king) =
        (batch.lead.class().men(), by_labels.with_king_lanes(&batch.lead, &batch.numbering())?);
    let seconds = |footprint| {
        Effort::of(footprint, batch.lead.board.area() - men).seconds(2.0 * legal_entries(footprint, men))
    };
    (seconds(&by_king) < seconds(by_labels)).then_some(by_king)
}
