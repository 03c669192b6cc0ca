//! Whole tables decoded in memory, for work that reads most of their positions.

use std::collections::VecDeque;
use std::sync::Arc;

use super::tablebase::derive;
use super::{Codec, Contents, Layout, Pack, Scatter, Tablebase, code};
use crate::index::Label;
use crate::{Board, Configuration, Error, Position, Result, Value};

/// Decoding one table means decoding its whole pack, so a pack up to this size is kept whole.
const LARGEST_WHOLE_PACK: usize = 256 << 20;
/// How many bytes of decoded packs are kept for the next table that is asked for.
const SHELVED_BYTES: usize = 768 << 20;

/// A table in memory.
#[derive(Clone)]
pub(crate) struct LoadedTable {
    source: Source,
}

#[derive(Clone)]
enum Source {
    Stored(Arc<Dense>),
    /// The tables that a move leads to.
    Derived(crate::Pieces, Arc<[(Configuration, LoadedTable)]>),
}

/// A byte for every entry of some tables.
struct Dense {
    layout: Layout,
    values: Vec<u8>,
}

/// The packs that were decoded last, the latest at the back.
#[derive(Default)]
pub(super) struct Shelved(VecDeque<([u32; 3], Arc<Dense>)>);

impl LoadedTable {
    /// The value of a position, which must be one that the table holds.
    pub(crate) fn value(&self, position: &Position) -> Value {
        self.find(position).expect("the position belongs to the table")
    }

    /// The address and size of each stretch of memory that it keeps alive. Tables share them.
    pub(crate) fn allocations(&self) -> Vec<(usize, usize)> {
        match &self.source {
            Source::Stored(dense) => vec![(Arc::as_ptr(dense).addr(), dense.values.len())],
            Source::Derived(_, next) => next.iter().flat_map(|(_, table)| table.allocations()).collect(),
        }
    }

    /// The value of a position, or [`Error::Missing`] if the table does not hold it.
    pub(crate) fn find(&self, position: &Position) -> Result<Value> {
        let missing =
            |position: &Position, pieces| Error::missing(position.board(), position.configuration(), pieces);
        match &self.source {
            Source::Stored(dense) => {
                dense.value(position).ok_or_else(|| missing(position, crate::Pieces::ALL))
            }
            Source::Derived(pieces, next) => derive(position, *pieces, |after| {
                let table = after.configuration();
                next.iter()
                    .find(|(held, _)| *held == table)
                    .ok_or_else(|| missing(after, *pieces))?
                    .1
                    .find(after)
            }),
        }
    }
}

impl Dense {
    fn read(pack: &Pack, layout: Layout) -> Result<Dense> {
        let (width, lanes) = (layout.others.len(), layout.movers.len() * layout.others.len());
        let rows: Vec<u32> = (0..layout.movers.len()).map(|row| (row * width) as u32).collect();
        let columns: Vec<u32> = (0..width as u32).collect();
        let scatter =
            Scatter::new(pack.layout(), [(&layout.movers, &rows), (&layout.others, &columns)], lanes);

        let (bytes, offsets) = (Dense::bytes(&layout), layout.numbering.per_placement() as usize);
        let mut values = Vec::new();
        values.try_reserve_exact(bytes).map_err(|_| {
            Error::Limit(format!(
                "{} needs {bytes} bytes of memory, which the system refused",
                pack.path().display()
            ))
        })?;
        values.resize(bytes, code::ILLEGAL);
        for (placement, blocks) in values.chunks_mut((offsets * lanes).max(1)).enumerate() {
            scatter.fill((pack.layout(), pack), placement, 0..offsets, blocks)?;
        }
        Ok(Dense { layout, values })
    }

    fn bytes(layout: &Layout) -> usize {
        let geometries = layout.numbering.placements() * layout.numbering.per_placement();
        geometries as usize * layout.movers.len() * layout.others.len()
    }

    fn value(&self, position: &Position) -> Option<Value> {
        let Layout { numbering, movers, others, .. } = &self.layout;
        let (entry, offset) = numbering.locate(position);
        let geometry =
            numbering.placement_of(entry.geometry.frame.pawns) * numbering.per_placement() + offset;
        let row =
            geometry as usize * movers.len() + movers.find(entry.labels[numbering.turn as usize] as Label)?;
        let byte =
            self.values[row * others.len() + others.find(entry.labels[!numbering.turn as usize] as Label)?];
        (byte != code::ILLEGAL).then(|| code::value(byte))
    }
}

impl Tablebase {
    /// Decodes a whole table.
    pub(crate) fn load(&self, board: Board, table: Configuration) -> Result<LoadedTable> {
        self.with_pack(board, table, |pack| {
            if pack.codec() == Codec::Derived {
                let next = table.successors(self.pieces()).map(|next| Ok((next, self.load(board, next)?)));
                let next: Arc<[(Configuration, LoadedTable)]> = next.collect::<Result<_>>()?;
                return Ok(LoadedTable { source: Source::Derived(self.pieces(), next) });
            }
            let layout = |contents: &Contents| Layout::new(contents, pack.layout().numbering.turn, 0);
            let alone = layout(&Contents {
                movers: vec![table.white],
                others: vec![table.black],
                ..*pack.contents()
            });
            if Dense::bytes(pack.layout()) > LARGEST_WHOLE_PACK {
                return Ok(LoadedTable { source: Source::Stored(Arc::new(Dense::read(pack, alone)?)) });
            }
            // Decoding under the lock keeps threads that want the same pack from each decoding it.
            let Shelved(shelved) = &mut *self.shelved.lock();
            let known = shelved.iter().position(|(fingerprint, _)| *fingerprint == pack.fingerprint());
            let dense = match known.and_then(|place| shelved.remove(place)) {
                Some((_, dense)) => dense,
                None => Arc::new(Dense::read(pack, layout(pack.contents()))?),
            };
            shelved.push_back((pack.fingerprint(), dense.clone()));
            while shelved.iter().map(|(_, dense)| dense.values.len()).sum::<usize>() > SHELVED_BYTES {
                shelved.pop_front();
            }
            Ok(LoadedTable { source: Source::Stored(dense) })
        })
    }
}
