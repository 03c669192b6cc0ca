//! The choice of what the columns of a row stand for.

use crate::Result;
use crate::error::Usage;

/// By colour, whether the king's squares are *in the lanes*. The files are the same either way.
///
/// A row has a column for each label of the side that waits. Where those are too few to fill a vector, it
/// has them once for every square of that side's king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KingLanes(pub(crate) [bool; 2]);

impl KingLanes {
    pub(crate) const NONE: KingLanes = KingLanes([false; 2]);
    pub(crate) const ALL: [KingLanes; 4] =
        [KingLanes::NONE, KingLanes([false, true]), KingLanes([true, false]), KingLanes([true; 2])];

    /// Those that `MINITB_LANES` asks for, if it does.
    pub(crate) fn from_environment() -> Result<Option<KingLanes>> {
        let name = std::env::var_os("MINITB_LANES").unwrap_or_default();
        match name.to_string_lossy().trim().to_lowercase().as_str() {
            "" => Ok(None),
            "labels" => Ok(Some(KingLanes::NONE)),
            "king" => Ok(Some(KingLanes([true; 2]))),
            "white" => Ok(Some(KingLanes([true, false]))),
            "black" => Ok(Some(KingLanes([false, true]))),
            name => Err(Usage::Lanes(name.into()).into()),
        }
    }
}
