//! Checking the distances in DTC and DTZ that are too long for a byte.
//!
//! The bulk method sees only their bytes, by which such wins might as well lead round in a circle. So each goes
//! through the plain method too. They are found by the index, but must be as many as the bulk method has counted.

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::findings::Findings;
use super::plain::grid::Grid;
use super::plain::{best_move, value_without_moves};
use crate::error::Failure;
use crate::format::code::{self, LONG};
use crate::format::{Codec, TableSet};
use crate::observer::go_on;
use crate::probe::scan;
use crate::store::{Admission, Pack, PackReader};
use crate::{Color, Configuration, Fingerprint, Observer, Position, Result, Square, Tablebase, Value};

/// A pass over the long distances of some tables.
pub(super) struct LongPass<'a> {
    pub(super) tablebase: &'a Tablebase,
    pub(super) pack: &'a Pack,
    /// Some or all of the pack's.
    pub(super) tables: &'a TableSet,
    /// Whether they are compared with their moves, and not only read.
    pub(super) checks: bool,
    pub(super) observer: &'a dyn Observer,
}

/// An entry with a long distance.
struct LongEntry {
    position: Position,
    value: Value,
    /// Whether the statistics count it.
    counts: bool,
}

/// Where one side's king stands, and all its men.
type Placing = (Square, u64);

impl LongPass<'_> {
    /// Completes what the bulk method has found of each table, which has taken all long distances for [`LONG`] plies.
    pub(super) fn run(&self, findings: &mut [Findings]) -> Result<()> {
        let metric = self.tables.metric;
        let counted = Vec::from_iter(findings.iter().map(|table| table.stats.long_positions(metric)));
        if !self.pack.has_long_distances() && counted.iter().all(|&count| count == 0) {
            return Ok(());
        }
        // A wrong byte need have no distance, and its table has failed already.
        let is_sound = Vec::from_iter(findings.iter().map(|table| table.wrong == 0));
        let place =
            |position: &Position| self.tables.place(position.configuration()).filter(|&at| is_sound[at]);
        let formations = (self.pack.codec() == Codec::Derived).then(|| self.formations()).transpose()?;

        let results = Mutex::new((findings, vec![0; counted.len()]));
        (0..self.pack.layout().pages()).into_par_iter().try_for_each(|page| -> Result<()> {
            go_on(self.observer)?;
            let is_wanted = |position: &Position| place(position).is_some();
            let entries = match &formations {
                Some(formations) => self.derived(page, formations, is_wanted)?,
                None => self.stored(page, is_wanted)?,
            };
            for LongEntry { position, value, counts } in entries {
                let right = if self.checks { self.by_moves(&position)? } else { value };
                let (table, (findings, found)) =
                    (place(&position).expect("it is wanted"), &mut *results.lock());
                let findings = &mut findings[table];
                findings.compare(metric, &position, value, right);
                findings
                    .fingerprint
                    .iter_mut()
                    .for_each(|sum| *sum += Fingerprint::of_lengthening(&position, value));
                if counts {
                    findings.stats.lengthen(metric, value);
                    found[table] += 1;
                }
            }
            Ok(())
        })?;

        let (findings, found) = results.into_inner();
        for (at, table) in
            self.tables.tables().enumerate().filter(|&(at, _)| self.checks && found[at] != counted[at])
        {
            findings[at]
                .error
                .get_or_insert(Failure::Recount(table, "long distances", found[at], counted[at]).into());
        }
        Ok(())
    }

    fn by_moves(&self, position: &Position) -> Result<Value> {
        let grid = Grid::for_mover(position);
        Ok(best_move(self.tablebase, &grid, &mut Vec::new())?.unwrap_or_else(|| value_without_moves(&grid)))
    }

    /// Those of a page, from this very pack: a probe might read another copy.
    fn stored(&self, page: usize, is_wanted: impl Fn(&Position) -> bool) -> Result<Vec<LongEntry>> {
        let reader = PackReader::new(self.pack, Admission::Always);
        let entries = self.pack.layout().entries(
            self.tablebase.collection(self.tables.board).rules,
            self.pack,
            page,
            |byte| code::is_long(self.tables.metric, byte),
        )?;
        let wanted = entries.into_iter().filter(|entry| is_wanted(&entry.position));
        wanted
            .map(|entry| {
                let value = reader.value_of(entry.address, entry.byte)?;
                Ok(LongEntry { position: entry.position, value, counts: entry.counts })
            })
            .collect()
    }

    /// The same for a pack without values, in which each position costs a search of one move.
    fn derived(
        &self,
        page: usize,
        formations: &FxHashSet<Placing>,
        is_wanted: impl Fn(&Position) -> bool,
    ) -> Result<Vec<LongEntry>> {
        let (layout, mut candidates) = (self.pack.layout(), Vec::new());
        let rules = self.tablebase.collection(self.tables.board).rules;
        let (numbering, waiting) = (&layout.numbering, !layout.numbering.turn as usize);
        layout.walk(page, |block| {
            let (king, pawns) = (block.frame.kings[waiting], block.frame.pawns[waiting]);
            if formations.contains(&(king, (block.geometry().officers[waiting] | pawns | king).bits())) {
                layout.non_checking.for_each(block.checks, |mover| {
                    for labels in layout.others.all().iter().map(|&other| [layout.movers.all()[mover], other])
                    {
                        let counts = numbering.counts(numbering.share(block), block, labels);
                        candidates.push((numbering.position(rules, &numbering.entry(block, labels)), counts));
                    }
                });
            }
        });
        let mut entries = Vec::new();
        for (position, counts) in candidates.into_iter().filter(|(position, _)| is_wanted(position)) {
            let value = self.tablebase.value(&position)?;
            entries.extend((value.plies() >= Some(LONG)).then_some(LongEntry { position, value, counts }));
        }
        Ok(entries)
    }

    /// How the side that is not to move can stand if the distance is long, in the colour that the index gives it. It
    /// stands the same after the best move, which leaves a distance that is at most one ply shorter.
    fn formations(&self) -> Result<FxHashSet<Placing>> {
        let (board, color) = (self.tables.board, !self.pack.layout().numbering.turn);
        let (twins, all) =
            (Vec::from_iter(self.tables.tables().map(Configuration::twin)), Mutex::<FxHashSet<_>>::default());
        let symmetries = board.symmetries(self.tables.class().pawns() > 0);
        let add = |twin: &Position, _| {
            let twin = if color == Color::White { *twin } else { twin.with_colours_swapped() };
            let images = symmetries.clone().map(|symmetry| twin.image(symmetry));
            all.lock().extend(images.map(|image| (image.king(color), image.by_color(color).bits())));
            go_on(self.observer)
        };
        scan(self.tablebase, board, &twins, |_, value| value.plies() >= Some(LONG - 1), add)?;
        Ok(all.into_inner())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Stretched, revalue};
    use crate::{Generator, Metric, Selection, Standing, Stats, Verifier};

    /// What the pass makes of each table of an ending, after a bulk method that has counted its bytes.
    fn problems(ending: &Stretched) -> Vec<String> {
        let (tablebase, metric, mut problems) = (ending.tablebase(), ending.selection.metric, Vec::new());
        for pack in ending.packs() {
            let recorded = pack.stats().unwrap();
            let counted = |recorded: &Stats| {
                let mut stats = Stats::default();
                for (value, positions) in recorded.by_value() {
                    stats.add(metric, code::value(metric, code::byte(metric, value)), positions);
                }
                stats.add_stalemates(recorded.stalemates());
                Findings { stats, ..Findings::default() }
            };
            let (mut findings, tables) = (Vec::from_iter(recorded.iter().map(counted)), pack.contents());
            LongPass { tablebase: &tablebase, pack: &pack, tables, checks: true, observer: &() }
                .run(&mut findings)
                .unwrap();
            for ((table, findings), recorded) in tables.tables().zip(findings).zip(&recorded) {
                problems.extend(findings.problem(table, Some(recorded)).map(|problem| problem.to_string()));
            }
        }
        problems
    }

    #[test]
    fn right_distances_pass_and_are_counted_in_every_form() {
        for (metric, name) in Stretched::ENDINGS {
            let ending = Stretched::new(metric, name);
            assert_eq!(problems(&ending), [""; 0]);
            Generator::new(&Tablebase::open(&ending.folder), &ending.selection)
                .state(ending.folder.path())
                .shrink_existing()
                .unwrap();
            let is_derived = |pack: &Pack| pack.codec() == Codec::Derived;
            assert!(
                ending.packs().iter().all(|pack| is_derived(pack) == Codec::derives(pack.contents().class()))
            );
            assert_eq!(problems(&ending), [""; 0]);
        }
    }

    #[test]
    fn one_wrong_distance_is_caught_in_either_image_of_a_position() {
        for fen in ["3k/4/R3/K3 w", "3k/4/4/KR2 w"] {
            let (ending, wrong) = (Stretched::new(Metric::Dtz, "KRvK"), fen.parse::<Position>().unwrap());
            let longer = |at: &Position, value: Value| {
                if *at == wrong { value.for_parent().for_parent() } else { value }
            };
            assert!(ending.tablebase().value(&wrong).unwrap().plies() >= Some(LONG));
            revalue(ending.folder.path(), &ending.packs()[0], longer);
            assert!(problems(&ending).concat().contains(&format!("in {fen} the table says that White wins")));
        }
    }

    #[test]
    fn a_real_table_fails_if_its_longest_wins_claim_more_plies() {
        let (board, table) = ("3x7".parse().unwrap(), "KNNvKN".parse().unwrap());
        let selection = Selection { metric: Metric::Dtz, ..Selection::named(board, [table]) };
        let folder = tempfile::tempdir().unwrap();
        crate::generate(&selection, &folder).unwrap();
        let tablebase = Tablebase::open(&folder).only(Metric::Dtz);
        let pack = tablebase.with_pack(board, table, |pack| Ok(pack.clone())).unwrap();
        revalue(
            folder.path(),
            &pack,
            |_, value| if value == Value::Win(131) { Value::Win(133) } else { value },
        );
        let report = Verifier::new(&tablebase, &selection).state(folder.path()).run().unwrap();
        let problem = report.problems()[0].to_string();
        assert!(
            problem.contains("in 133 plies, but by the moves White wins") && problem.contains("131"),
            "{problem}"
        );
    }

    /// With bare kings, the side that stands an odd number of files or ranks away can always make both even again.
    #[test]
    fn long_wins_that_lead_round_in_a_circle_fail() {
        let selection = Selection { metric: Metric::Dtz, ..Selection::through("4x6".parse().unwrap(), 2) };
        let folder = tempfile::tempdir().unwrap();
        crate::generate(&selection, &folder).unwrap();
        let tablebase = Tablebase::open(&folder).only(Metric::Dtz);
        let pack = &tablebase.catalog().of_men(selection.board, 2, |_| true).unwrap().packs[0];
        revalue(folder.path(), pack, |position, _| {
            let [ours, theirs] = Color::BOTH.map(|color| position.king(color).index());
            if (ours ^ theirs) & 0b101 == 0 { Value::Loss(200) } else { Value::Win(201) }
        });
        let verifier = Verifier::new(&tablebase, &selection).state(folder.path());
        let problem = verifier.run().unwrap().problems()[0].to_string();
        assert!(
            problem.contains("in 200 plies, but by the moves White loses") && problem.contains("202"),
            "{problem}"
        );
        assert_eq!(verifier.manifest().unwrap()[0].standing, Standing::Failed);
    }
}
