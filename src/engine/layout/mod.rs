//! Where the engine keeps things: a batch is cut into slices, a slice into blocks, a block into lanes.

mod block;
mod flags;
mod king_lanes;
mod king_legality;
mod lane_kind;
mod lanes;
mod legality;
mod material_change;
mod side;
mod slice;
mod sweep_order;

pub(crate) use block::{Dimensions, Spot};
pub(crate) use flags::Flag;
pub(crate) use king_lanes::{KING_STEPS, KingLanes};
pub(crate) use king_legality::KingLegality;
pub(crate) use lane_kind::LaneKind;
pub(crate) use lanes::Lanes;
pub(crate) use legality::Legality;
pub(crate) use material_change::{MaterialChange, Victim};
pub(crate) use side::Side;
pub(crate) use slice::{Slice, SliceFrame};
pub(crate) use sweep_order::SweepOrder;
