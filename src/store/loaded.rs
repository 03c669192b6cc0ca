//! Whole tables decoded in memory, for work that reads most of their positions.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use super::pack::Fingerprint;
use super::tablebase::derive;
use super::{Codec, Contents, Layout, Pack, Scatter, Tablebase, code};
use crate::index::{Label, Labels};
use crate::{Board, Configuration, Error, Position, Result, Value};

/// Decoding one table means decoding its whole pack, so up to this many bytes of it are kept.
const LARGEST_BAND: usize = 256 << 20;
/// How many bytes of decoded packs are kept for the next table that is asked for.
const SHELVED_BYTES: usize = 768 << 20;
/// A pack is decoded in parts of this many pages, with a further thread for so many bytes of it.
const PAGES_A_PART: usize = 16;
const BYTES_A_HELPER: usize = 256 << 10;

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

/// The bands of packs that were decoded last, the latest at the back.
#[derive(Default)]
pub(super) struct Shelved(VecDeque<(Fingerprint, Arc<Dense>)>);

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
        let part = PAGES_A_PART << pack.layout().shift;
        let placements = values.chunks_mut((offsets * lanes).max(1)).enumerate();
        let parts = Mutex::new(placements.flat_map(|(placement, blocks)| {
            (0..).step_by(part).zip(blocks.chunks_mut(part * lanes)).map(move |part| (placement, part))
        }));
        let fill = || {
            std::iter::from_fn(|| parts.lock().next()).try_for_each(|(placement, (start, blocks))| {
                scatter.fill((pack.layout(), pack), placement, start..start + blocks.len() / lanes, blocks)
            })
        };
        // Threads of the pool may be waiting for this very table, so the helpers are new ones.
        let helpers = (rayon::current_num_threads() - 1).min(pack.bytes() as usize / BYTES_A_HELPER);
        thread::scope(|scope| {
            let helpers: Vec<_> =
                (0..helpers).flat_map(|_| thread::Builder::new().spawn_scoped(scope, fill)).collect();
            let join = |helper: thread::ScopedJoinHandle<_>| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            fill().and(helpers.into_iter().try_for_each(join))
        })?;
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
            let read = |contents: &Contents| {
                Dense::read(pack, Layout::new(contents, pack.layout().numbering.turn, 0)).map(Arc::new)
            };
            let Some(band) = band(pack, table) else {
                let alone =
                    Contents { movers: vec![table.white], others: vec![table.black], ..*pack.contents() };
                return Ok(LoadedTable { source: Source::Stored(read(&alone)?) });
            };
            // Decoding under the lock keeps threads that want the same pack from each decoding it.
            let Shelved(shelved) = &mut *self.shelved.lock();
            let known = shelved.iter().position(|(fingerprint, dense)| {
                *fingerprint == pack.fingerprint() && dense.layout.movers.armies() == band.movers
            });
            let dense = match known.and_then(|place| shelved.remove(place)) {
                Some((_, dense)) => dense,
                None => read(&band)?,
            };
            shelved.push_back((pack.fingerprint(), dense.clone()));
            while shelved.iter().map(|(_, dense)| dense.values.len()).sum::<usize>() > SHELVED_BYTES {
                shelved.pop_front();
            }
            Ok(LoadedTable { source: Source::Stored(dense) })
        })
    }
}

/// The tables to decode along with one: those of a run of the pack's movers, if any is small enough.
fn band(pack: &Pack, table: Configuration) -> Option<Contents> {
    let most = (LARGEST_BAND / (Dense::bytes(pack.layout()) / pack.layout().movers.len()).max(1)) as u128;
    let (mut movers, mut labels) = (Vec::new(), 0);
    for &army in &pack.contents().movers {
        if labels + Labels::count(army) > most {
            if movers.contains(&table.white) {
                break;
            }
            (movers, labels) = (Vec::new(), 0);
        }
        movers.push(army);
        labels += Labels::count(army);
    }
    (labels <= most).then(|| Contents { movers, ..pack.contents().clone() })
}
