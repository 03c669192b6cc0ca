//! Finding the moves of a block, compiling them to shuffles, and making them in every lane at once.

mod compile;
mod exits;
mod handles;
mod king_rows;
mod list;
mod list_cache;
mod permutation;
mod quiet;
mod reading;
mod slides;

pub(crate) use compile::CompiledMoves;
pub(crate) use exits::best_child::{RoutedChildren, window};
pub(crate) use exits::block_exits::BlockExits;
pub(crate) use exits::king_exits::KingExits;
pub(crate) use exits::subtable::{CacheUsage, LARGEST_PAGE, Subtable, Supplier, make_room};
pub(crate) use exits::{CellExits, Subtables, list_exits};
pub(crate) use king_rows::MOST_KING_ORDERS;
pub(crate) use list::{BlockMoves, MoveList, QuietMove, listed_a_block};
pub(crate) use list_cache::{ListCache, TaskLists};
pub(crate) use permutation::Permutation;
pub(crate) use quiet::{Lister, turned};
pub(crate) use reading::Reading;
