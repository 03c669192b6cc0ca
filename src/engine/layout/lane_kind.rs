//! The choice of what fills the lanes of a vector.

use crate::Result;
use crate::error::Usage;
use crate::format::TableSet;

/// What the lanes of a batch's blocks stand for. The files are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LaneKind {
    /// The types of the officers; see [`Lanes`](super::Lanes).
    Labels,
    /// The squares of Black's king; see [`KingLanes`](super::KingLanes).
    King,
}

impl LaneKind {
    /// How many squares a frame of some tables leaves to the officers.
    pub(crate) fn free_squares(self, tables: &TableSet) -> usize {
        let kings = if self == LaneKind::King { 1 } else { 2 };
        tables.board.area().saturating_sub(kings + tables.class().pawns())
    }

    /// The one that `MINITB_LANES` asks for, if any.
    pub(crate) fn from_environment() -> Result<Option<LaneKind>> {
        let name = std::env::var_os("MINITB_LANES").unwrap_or_default();
        match name.to_string_lossy().trim().to_lowercase().as_str() {
            "" => Ok(None),
            "labels" => Ok(Some(LaneKind::Labels)),
            "king" => Ok(Some(LaneKind::King)),
            name => Err(Usage::Lanes(name.into()).into()),
        }
    }
}
