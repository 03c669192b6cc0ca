//! Making a level without keeping it.
//!
//! Only promotions lead from one table to another with as many men. So a pack of the last level can go
//! once it is proved, and the jobs with one more pawn that read it are solved and proved too.
//!
//! | Module | Job |
//! |---|---|
//! | [`order`] | An order of the jobs in which few packs are on the disk at once |
//! | [`room`] | Keeping to that order's peak when jobs run side by side |
//! | [`turns`] | Applying those two to the jobs of a run |
//! | [`longest`] | Finding a pack's longest wins, for its summary |

pub(super) mod longest;
mod order;
pub(super) mod room;
pub(super) mod turns;
