//! Finding the moves of a block, compiling them to shuffles, and making them in every lane at once.

mod best_child;
mod block_exits;
mod compile;
mod exits;
mod king_exits;
mod king_rows;
mod list;
mod list_cache;
mod permutation;
mod quiet;
mod reading;
mod slides;
mod subtable;
mod ways;

pub(crate) use best_child::{Leads, window};
pub(crate) use block_exits::BlockExits;
pub(crate) use compile::CompiledMoves;
pub(crate) use exits::{CellExits, Subtables, list_exits};
pub(crate) use king_exits::KingExits;
pub(crate) use king_rows::MOST_KING_ORDERS;
pub(crate) use list::{BlockMoves, MoveList, QuietMove, listed_a_block};
pub(crate) use list_cache::{ListCache, TaskLists};
pub(crate) use permutation::Permutation;
pub(crate) use quiet::{Lister, turned};
pub(crate) use reading::Reading;
pub(crate) use subtable::{CacheUsage, LARGEST_PAGE, Subtable, Supplier, make_room};
