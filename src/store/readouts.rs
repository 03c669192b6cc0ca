//! Reading the values of many positions, so that each page is decoded once for all of them.
//!
//! Positions are turned into requests for bytes, the requests sorted by page, and the pages read. Each
//! step is on all cores.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::cache::Admission;
use super::holders::{Holders, Register};
use super::pack::Pack;
use super::sheet::{Asker, OpenSheet, Readout, Request, Sheet};
use super::tablebase::Tablebase;
use crate::Result;
use crate::observer::Meter;

/// How many questions a thread takes at a time.
const SHEET_QUESTIONS: usize = 256;
/// The pages are read as soon as there are this many requests, of 24 bytes each.
const MOST_REQUESTS: usize = 4 << 20;

/// What has been read for each of some questions.
pub(crate) struct Readouts(Vec<Sheet>);

impl Readouts {
    /// Those of a question, in the order in which it asked.
    pub(crate) fn of(&self, question: usize) -> &[Readout] {
        self.0[question / SHEET_QUESTIONS].readouts(question % SHEET_QUESTIONS)
    }
}

impl Tablebase {
    /// Calls `put` with the number of each question, for it to ask what it needs. The values are those
    /// of [`Tablebase::value`]. It fails only if it is cancelled.
    pub(crate) fn read_many(
        &self,
        questions: usize,
        meter: &Meter,
        put: impl Fn(usize, &mut Asker) + Sync,
    ) -> Result<Readouts> {
        let (count, metric) = (questions.div_ceil(SHEET_QUESTIONS), self.metric());
        let on_sheet = |number: usize| (number * SHEET_QUESTIONS..questions).take(SHEET_QUESTIONS);
        let (register, mut requests) = (Mutex::<Register>::default(), Mutex::new(Vec::new()));
        let mut sheets = Vec::with_capacity(count);
        while sheets.len() < count {
            let (first, next) = (sheets.len(), AtomicUsize::new(sheets.len()));
            let fill_some = |_| {
                let (mut asker, mut filled) = (Asker::new(Holders::new(self, &register)), Vec::new());
                while requests.lock().len() < MOST_REQUESTS
                    && let Some(number) = Some(next.fetch_add(1, Relaxed)).filter(|&number| number < count)
                {
                    let (sheet, more) = asker.fill(number, on_sheet(number), &put);
                    requests.lock().append(more);
                    filled.push((number, sheet));
                }
                filled
            };
            let threads = 0..rayon::current_num_threads().min(count - first);
            let mut open: Vec<(usize, OpenSheet)> =
                threads.into_par_iter().flat_map_iter(fill_some).collect();
            open.sort_unstable_by_key(|&(number, _)| number);

            let packs = register.lock().packs();
            read_pages(&packs, requests.get_mut(), meter)?;
            for request in requests.get_mut().drain(..) {
                open[request.sheet as usize - first].1.enter(&request, metric);
            }
            meter.advance(open.iter().map(|&(number, _)| on_sheet(number).len() as u64).sum());
            sheets.par_extend(open.into_par_iter().map(|(_, sheet)| sheet.close(metric)));
        }
        Ok(Readouts(sheets))
    }
}

/// Sets the byte of each request that can be read.
fn read_pages(packs: &[Arc<Pack>], requests: &mut [Request], meter: &Meter) -> Result<()> {
    meter.go_on()?;
    requests.par_sort_unstable_by_key(|request| request.page);
    let is_same_page = |left: &Request, right: &Request| left.page == right.page;
    let bytes = requests
        .chunk_by(is_same_page)
        .map(|page| packs[page[0].pack()].layout().page_entries() as u64)
        .sum();
    requests.par_chunk_by_mut(is_same_page).try_for_each(|requests| {
        let pack = &packs[requests[0].pack()];
        // A fault is met again, and then told, when a position without a readout is looked up alone.
        let _ = read_page(pack, requests, pack.cache().admission(bytes));
        meter.go_on()
    })
}

fn read_page(pack: &Pack, requests: &mut [Request], admission: Admission) -> Result<()> {
    if let [only] = requests {
        return pack.byte(only.address(), admission).map(|byte| only.byte = byte);
    }
    let page = pack.page(requests[0].address().page, admission);
    requests
        .iter_mut()
        .try_for_each(|request| pack.byte_in(&page, request.address()).map(|byte| request.byte = byte))
}
