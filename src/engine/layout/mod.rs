//! Where the engine keeps things: a batch is cut into slices, each side of a slice into groups, a group into
//! blocks, and a block into rows.

mod camp;
mod en_passant;
mod exit;
mod group;
mod lanes;
mod material_change;
mod relabel;
mod side;
mod slice;
mod stage;

pub(crate) use camp::{Camp, MoveCode, SlotMoves};
pub(crate) use en_passant::EnPassant;
pub(crate) use exit::Exit;
pub(crate) use group::{Band, Group, Lane};
pub(crate) use lanes::KingLanes;
pub(crate) use material_change::{MaterialChange, Victim};
pub(crate) use relabel::{LabelChange, LabelMap, LabelMaps};
pub(crate) use side::{FoundBlock, Home, Side, SideGroups};
pub(crate) use slice::Slice;
pub(crate) use stage::{Engine, Stage};
