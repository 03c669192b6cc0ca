//! Reading the pages that the requests of a batch name, and keeping the results.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::locator::{Locations, Locator};
use super::requests::{GroupResults, Lookup, PendingGroup, Request, Requester};
use crate::observer::Meter;
use crate::store::{Pack, PackReader};
use crate::{Result, Tablebase};

/// How many positions a thread takes at a time.
const GROUP_POSITIONS: usize = 256;
/// The pages are read as soon as there are this many requests, of 24 bytes each.
const MOST_REQUESTS: usize = 4 << 20;
/// The most pages of a pack that a thread reads at once.
const MOST_PAGES: usize = 16;

/// What has been read for each of some positions.
pub(super) struct BatchResults(Vec<GroupResults>);

impl BatchResults {
    /// The lookups for one position, in the order in which they were added.
    pub(super) fn of(&self, position: usize) -> &[Lookup] {
        self.0[position / GROUP_POSITIONS].lookups(position % GROUP_POSITIONS)
    }
}

/// Calls `add` with the number of each position, to add the lookups that it needs. The values are those
/// of [`Tablebase::value`]. It fails only if it is cancelled.
pub(super) fn read_many(
    tablebase: &Tablebase,
    positions: usize,
    meter: &Meter,
    add: impl Fn(usize, &mut Requester) + Sync,
) -> Result<BatchResults> {
    let (count, metric) = (positions.div_ceil(GROUP_POSITIONS), tablebase.metric());
    let in_group = |number: usize| (number * GROUP_POSITIONS..positions).take(GROUP_POSITIONS);
    let (locations, mut requests) = (Mutex::<Locations>::default(), Mutex::new(Vec::new()));
    let mut groups = Vec::with_capacity(count);
    while groups.len() < count {
        let (first, next) = (groups.len(), AtomicUsize::new(groups.len()));
        let fill_some = |_| {
            let (mut requester, mut filled) =
                (Requester::new(Locator::new(tablebase, &locations)), Vec::new());
            while requests.lock().len() < MOST_REQUESTS
                && let Some(number) = Some(next.fetch_add(1, Relaxed)).filter(|&number| number < count)
            {
                let (group, more) = requester.fill(number, in_group(number), &add);
                requests.lock().append(more);
                filled.push((number, group));
            }
            filled
        };
        let threads = 0..rayon::current_num_threads().min(count - first);
        let mut pending: Vec<(usize, PendingGroup)> =
            threads.into_par_iter().flat_map_iter(fill_some).collect();
        pending.sort_unstable_by_key(|&(number, _)| number);

        let packs = locations.lock().packs.clone();
        read_pages(&packs, requests.get_mut(), meter)?;
        for request in requests.get_mut().drain(..) {
            pending[request.group as usize - first].1.enter(&request, metric);
        }
        meter.advance(pending.iter().map(|&(number, _)| in_group(number).len() as u64).sum());
        groups.par_extend(pending.into_par_iter().map(|(_, group)| group.close(metric)));
    }
    Ok(BatchResults(groups))
}

/// Sets the byte of each request that can be read.
fn read_pages(packs: &[Arc<Pack>], requests: &mut [Request], meter: &Meter) -> Result<()> {
    meter.go_on()?;
    requests.par_sort_unstable_by_key(|request| request.page);
    let mut pages = Vec::from_iter(requests.chunk_by_mut(|left, right| left.page == right.page));
    let bytes = pages.iter().map(|page| packs[page[0].pack()].layout().page_entries() as u64).sum();
    // A small batch is still spread over all threads.
    let at_once = (pages.len() / (4 * rayon::current_num_threads())).clamp(1, MOST_PAGES);
    pages.par_chunks_mut(at_once).try_for_each(|pages| {
        for pages in pages.chunk_by_mut(|left, right| left[0].pack() == right[0].pack()) {
            let pack = &packs[pages[0][0].pack()];
            let mut reader = PackReader::new(pack, pack.cache().admission(bytes));
            reader.read_ahead(pages.iter().map(|page| page[0].address().page));
            // A fault is met again, and then reported, when a position that is left unread is looked up alone.
            pages.iter_mut().for_each(|requests| _ = read_page(&reader, requests));
        }
        meter.go_on()
    })
}

fn read_page(reader: &PackReader, requests: &mut [Request]) -> Result<()> {
    if let [only] = requests {
        return reader.byte(only.address()).map(|byte| only.byte = byte);
    }
    reader.bytes(
        requests[0].address().page,
        requests.iter_mut().map(|request| (request.address(), &mut request.byte)),
    )
}
