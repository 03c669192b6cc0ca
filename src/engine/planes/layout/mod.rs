//! Where the bands are, what their rows and lanes stand for, and what moves do to them.

mod blocks;
mod frames;
mod group_index;
mod legality;
mod lineups;
mod moves;
mod shuffles;
mod side;
mod tile;

pub(super) use blocks::{BlockTable, TileBytes};
pub(super) use frames::Frames;
pub(super) use group_index::WantedGroups;
pub(super) use legality::Rectangles;
pub(super) use lineups::Lineups;
pub(super) use moves::{PieceMove, each_move, each_move_from};
pub(super) use shuffles::{Link, ListedBy, Shuffles, Transfer, Transfers, taking_on};
pub(super) use side::{PlaneSide, PlaneStage, QuietTransfers, SideShape};
pub(super) use tile::Tile;
