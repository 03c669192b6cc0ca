//! Finding the distances in DTC and DTZ that are too long for a byte, once all other values are written.
//!
//! A long win has no move that wins and ends the distance, and a long loss has no use for one. So only moves within
//! the batch matter, and of those only the ones to positions that are long too, or one ply short of it. These make a
//! small graph, in which the distances spread backwards from the short ones, a ply at a time.

use std::collections::VecDeque;
use std::ops::Range;

use super::layout::EnPassant;
use super::runtime::Workers;
use crate::error::Limit;
use crate::format::code::{self, LONG};
use crate::format::{Layout, Pages, Stats, StoredEntry, TableSet};
use crate::observer::go_on;
use crate::store::PackWriter;
use crate::{Fingerprint, Observer, Position, Result, Value};

/// A pack whose values are all written.
#[derive(Clone, Copy)]
pub(super) struct WrittenPack<'a> {
    pub(super) tables: &'a TableSet,
    pub(super) layout: &'a Layout,
    pub(super) writer: &'a PackWriter,
    pub(super) en_passant: EnPassant<'a>,
}

/// Gives some packs their long distances, if their figures count any. The figures, which have them all as
/// [`LONG`] plies, are put right. The result is what their fingerprint gains.
///
/// `packs` has a pack and then, unless that is the same, the pack of its twins. `stats` is of those that are kept.
pub(super) fn add_long_distances(
    packs: &[WrittenPack],
    stats: &mut [Vec<Stats>],
    observer: &dyn Observer,
) -> Result<Fingerprint> {
    let metric = packs[0].tables.metric;
    if stats.iter().flatten().all(|table| table.long_positions(metric) == 0) {
        return Ok(Fingerprint::default());
    }
    let graph = LongGraph::new(packs, observer)?;
    let plies = graph.distances()?;
    let mut gain = Fingerprint::default();
    for (number, (pack, stats)) in packs.iter().zip(stats).enumerate() {
        for page in (0..pack.layout.pages()).filter(|&page| !graph.nodes_of(number, page).is_empty()) {
            go_on(observer)?;
            let mut distances = Vec::new();
            for (node, entry) in graph.nodes_of(number, page).zip(graph.entries(number, page)?) {
                if !code::is_long(metric, entry.byte) {
                    continue;
                }
                let value = code::with_plies(entry.byte, plies[node]);
                distances.push((graph.nodes[node].slot, plies[node]));
                gain += Fingerprint::of_lengthening(&entry.position, value);
                if let Some(table) =
                    pack.tables.place(entry.position.configuration()).filter(|_| entry.counts)
                {
                    stats[table].lengthen(metric, value);
                }
            }
            if !distances.is_empty() {
                pack.writer.append_long(page, &distances.into_iter().collect())?;
            }
        }
    }
    Ok(gain)
}

/// An entry whose distance is long, or one ply short of that. The two entries of a position with its kings on an
/// axis are two nodes, and each follows from its own moves.
#[derive(Clone, Copy)]
struct LongNode {
    slot: u32,
    /// As its byte has it.
    value: Value,
}

/// The nodes of a batch, numbered in the order of its packs and their pages.
struct LongGraph<'a> {
    packs: &'a [WrittenPack<'a>],
    observer: &'a dyn Observer,
    nodes: Vec<LongNode>,
    /// For each pack, where the nodes of each page begin, and then where they end.
    starts: Vec<Vec<usize>>,
}

impl<'a> LongGraph<'a> {
    fn new(packs: &'a [WrittenPack], observer: &'a dyn Observer) -> Result<LongGraph<'a>> {
        let mut graph = LongGraph { packs, observer, nodes: Vec::new(), starts: Vec::new() };
        for (number, pack) in packs.iter().enumerate() {
            let node = |entry: StoredEntry| LongNode {
                slot: pack.layout.slot(entry.address),
                value: code::value(pack.tables.metric, entry.byte),
            };
            let pages = graph
                .each_page(number, |page| Ok(graph.entries(number, page)?.into_iter().map(node).collect()))?;
            let mut starts = vec![graph.nodes.len()];
            for nodes in pages {
                graph.nodes.extend(nodes);
                starts.push(graph.nodes.len());
            }
            graph.starts.push(starts);
        }
        u32::try_from(graph.nodes.len()).map_err(|_| Limit::LongPositions(u32::MAX))?;
        Ok(graph)
    }

    /// The plies of each node.
    fn distances(&self) -> Result<Vec<u16>> {
        let mut moves = Vec::new();
        for pack in 0..self.packs.len() {
            moves.extend(self.each_page(pack, |page| self.moves(pack, page))?.into_iter().flatten());
        }
        moves.sort_unstable();

        // A win is known with the first of its children, and a loss with the last.
        let mut waiting = vec![0u16; self.nodes.len()];
        for parent in moves.iter().map(|&[_, parent]| parent as usize) {
            waiting[parent] = if self.nodes[parent].value > Value::Draw { 1 } else { waiting[parent] + 1 };
        }
        let mut plies = vec![0; self.nodes.len()];
        let mut known: VecDeque<u32> = (0..)
            .zip(&self.nodes)
            .filter(|(_, node)| node.value.plies() < Some(LONG))
            .map(|(short, _)| short)
            .collect();
        known.iter().for_each(|&short| plies[short as usize] = LONG - 1);
        while let Some(child) = known.pop_front() {
            let from_here = &moves[moves.partition_point(|&[to, _]| to < child)..];
            for &[_, parent] in from_here.iter().take_while(|&&[to, _]| to == child) {
                if waiting[parent as usize] == 1 {
                    plies[parent as usize] = plies[child as usize].saturating_add(1);
                    known.push_back(parent);
                }
                waiting[parent as usize] = waiting[parent as usize].saturating_sub(1);
            }
        }
        if plies.contains(&0) {
            return Err(self.packs[0].writer.damaged("a long distance does not follow from the moves"));
        }
        Ok(plies)
    }

    /// The moves that can decide the distances of a page's long nodes, each as the child and the parent.
    fn moves(&self, pack: usize, page: usize) -> Result<Vec<[u32; 2]>> {
        let (&TableSet { metric, pieces, .. }, mut moves) = (self.packs[pack].tables, Vec::new());
        if self.nodes_of(pack, page).is_empty() {
            return Ok(moves);
        }
        let entries = self.nodes_of(pack, page).zip(self.entries(pack, page)?);
        for (parent, StoredEntry { position, .. }) in
            entries.filter(|(_, entry)| code::is_long(metric, entry.byte))
        {
            let wins = |node: usize| self.nodes[node].value > Value::Draw;
            let twins = (pack + 1) % self.packs.len();
            for played in position.legal_moves(pieces).filter(|played| !metric.ends_with(played.effect())) {
                let after = position.play(played);
                let Some(child) = self.find(twins, &after).filter(|&child| wins(child) != wins(parent))
                else {
                    continue;
                };
                // A capture en passant that does better leaves nothing long of a double step.
                if self.packs[twins].en_passant.value(&after, self.nodes[child].value)?
                    == self.nodes[child].value
                {
                    moves.push([child as u32, parent as u32]);
                }
            }
        }
        Ok(moves)
    }

    /// The node of a position of some pack, if it has one.
    fn find(&self, pack: usize, position: &Position) -> Option<usize> {
        let layout = self.packs[pack].layout;
        let address = layout.address(position)?;
        let nodes = self.nodes_of(pack, address.page);
        let place = self.nodes[nodes.clone()].binary_search_by_key(&layout.slot(address), |node| node.slot);
        Some(nodes.start + place.ok()?)
    }

    fn nodes_of(&self, pack: usize, page: usize) -> Range<usize> {
        self.starts[pack][page]..self.starts[pack][page + 1]
    }

    /// The entries of those. Positions are too large to keep, so each step reads them again.
    fn entries(&self, pack: usize, page: usize) -> Result<Vec<StoredEntry>> {
        let WrittenPack { tables, layout, writer, .. } = self.packs[pack];
        let [win, loss] =
            [Value::Win(LONG - 1), Value::Loss(LONG - 1)].map(|value| code::byte(tables.metric, value));
        layout.entries(tables.rules, writer, page, |byte| byte != code::DRAW && (win..=loss).contains(&byte))
    }

    /// What `work` gives for each page of a pack, on any threads that are idle.
    fn each_page<T: Send>(
        &self,
        pack: usize,
        work: impl Fn(usize) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let mut all = Vec::from_iter((0..self.packs[pack].layout.pages()).map(|_| Vec::new()));
        let workers = Workers::<()>::new(rayon::current_num_threads(), self.observer);
        workers.each(all.iter_mut().enumerate(), |(), (page, found)| work(page).map(|own| *found = own))?;
        Ok(all)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::format::Codec;
    use crate::store::{Stretched, revalue};
    use crate::{Error, Metric, Tablebase, Verifier};

    /// Has the long distances of an ending found again from its bytes, with so many packs kept. Gives the gain of the
    /// fingerprint.
    fn solve(ending: &Stretched, kept: usize) -> Result<Fingerprint> {
        let old = ending.packs();
        let writers = Vec::from_iter(old.iter().map(|pack| {
            let writer =
                PackWriter::new(ending.folder.path(), pack.contents(), pack.layout(), Codec::Fast).unwrap();
            for page in 0..pack.layout().pages() {
                writer.append(&[writer.encode(page, &pack.decode(page).unwrap())]).unwrap();
            }
            writer
        }));
        let packs = old.iter().zip(&writers);
        let packs = packs.map(|(pack, writer)| WrittenPack {
            tables: pack.contents(),
            layout: pack.layout(),
            en_passant: EnPassant { tables: pack.contents(), packs: &[] },
            writer,
        });
        let mut stats = Vec::from_iter(old[..kept].iter().map(|pack| pack.stats().unwrap()));
        let gain = add_long_distances(&Vec::from_iter(packs), &mut stats, &())?;
        writers
            .into_iter()
            .zip(stats)
            .try_for_each(|(writer, stats)| writer.finish(&[], &stats)?.publish())?;
        Ok(gain)
    }

    fn fingerprint(ending: &Stretched) -> Fingerprint {
        let tablebase = Tablebase::open(&ending.folder);
        let entries =
            Verifier::new(&tablebase, &ending.selection).state(ending.folder.path()).manifest().unwrap();
        entries.iter().map(|entry| entry.fingerprint).sum()
    }

    fn cut_to_bytes(ending: &Stretched) {
        let metric = ending.selection.metric;
        for pack in ending.packs() {
            revalue(ending.folder.path(), &pack, |_, value| code::value(metric, code::byte(metric, value)));
        }
    }

    #[test]
    fn distances_figures_and_fingerprints_come_back_from_the_bytes() {
        for (metric, name) in Stretched::ENDINGS {
            let ending = Stretched::new(metric, name);
            let files = || Vec::from_iter(ending.packs().iter().map(|pack| fs::read(pack.path()).unwrap()));
            let (right_files, right_fingerprint) = (files(), fingerprint(&ending));
            cut_to_bytes(&ending);
            let mut found = fingerprint(&ending);
            assert!(files() != right_files && found != right_fingerprint, "{metric} {name}");
            found += solve(&ending, right_files.len()).unwrap();
            assert!(files() == right_files && found == right_fingerprint, "{metric} {name}");
        }
    }

    #[test]
    fn a_pack_is_solved_with_twins_that_are_not_kept() {
        let ending = Stretched::new(Metric::Dtz, "KRvK");
        let first = || fs::read(ending.packs()[0].path()).unwrap();
        let right = first();
        cut_to_bytes(&ending);
        solve(&ending, 1).unwrap();
        assert!(first() == right);
    }

    #[test]
    fn long_values_that_lead_to_no_short_one_are_an_error() {
        let ending = Stretched::new(Metric::Dtz, "KRvK");
        let all_lost = |_: &Position, value| if value < Value::Draw { Value::Loss(LONG) } else { value };
        revalue(ending.folder.path(), &ending.packs()[1], all_lost);
        assert!(matches!(solve(&ending, 2), Err(Error::Damaged { .. })));
    }
}
