//! Finding the positions that meet some conditions, for users of the library.

pub(super) mod conditions;
mod discarded;
mod scanner;

use super::tables::{check_extent, needing_all};
use crate::machine::threads_and_observer;
use crate::probe::readable_tables;
use crate::text::counted;
use crate::verify::Ledger;
use crate::{Evaluation, Observer, Position, Result, Selection, Tablebase, Value, Wdl};
use conditions::Conditions;
use scanner::Scanner;

/// A position that a [`Finder`] has found, with White to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find {
    /// Of its mirror images, the one whose FEN sorts first.
    pub position: Position,
    /// Its value. In another metric than DTM the plies are that metric's, and in WDL always 1.
    pub value: Value,
    /// The same, with its metric.
    pub evaluation: Evaluation,
}

/// Searches tables for the positions that meet every condition that is set.
///
/// Finds come by table, the longest mates first, and then by FEN, whatever the number of threads. Of a table
/// that was [discarded](crate::Generator::discard) it finds only the first thousand longest wins, and only
/// with no other condition.
///
/// ```
/// use minitb::{Finder, Selection, Tablebase, Value};
///
/// let (folder, selection) = (tempfile::tempdir()?, Selection::through("4x4".parse()?, 3));
/// minitb::generate(&selection, &folder)?;
/// let finds = Finder::new(&Tablebase::open(&folder), &selection).longest().limit(1).collect()?;
/// assert_eq!(finds[0].value, Value::Win(23));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Finder<'a> {
    tablebase: &'a Tablebase,
    selection: &'a Selection,
    conditions: Conditions,
    limit: usize,
    threads: Option<usize>,
    observer: &'a dyn Observer,
}

impl<'a> Finder<'a> {
    /// A search for every position of the selected tables, on rayon's current thread pool.
    pub fn new(tablebase: &'a Tablebase, selection: &'a Selection) -> Finder<'a> {
        let conditions = Conditions::default();
        Finder { tablebase, selection, conditions, limit: usize::MAX, threads: None, observer: &() }
    }

    /// Only the longest wins among the positions that meet the other conditions.
    pub fn longest(self) -> Finder<'a> {
        Finder { conditions: Conditions { longest: true, ..self.conditions }, ..self }
    }

    /// Only the longest wins of each table, among its positions that meet the other conditions.
    pub fn longest_per_table(self) -> Finder<'a> {
        Finder { conditions: Conditions { longest: true, per_table: true, ..self.conditions }, ..self }
    }

    /// The side to move mates in exactly this many moves. It needs DTM.
    pub fn mate_in(self, moves: u16) -> Finder<'a> {
        Finder { conditions: Conditions { mate: Some(moves), ..self.conditions }, ..self }
    }

    /// The side to move has this result.
    pub fn result(self, result: Wdl) -> Finder<'a> {
        Finder { conditions: Conditions { result: Some(result), ..self.conditions }, ..self }
    }

    /// Of several legal moves, exactly one is best.
    pub fn unique(self) -> Finder<'a> {
        Finder { conditions: Conditions { unique: true, ..self.conditions }, ..self }
    }

    /// The side to move mates, with one key and no dual: whenever the defence has been the longest, just
    /// one move is fastest, the mating move included. It needs DTM.
    pub fn sound(self) -> Finder<'a> {
        Finder { conditions: Conditions { sound: true, ..self.conditions }, ..self }
    }

    /// The side to move mates, and no fastest first move captures or checks. It needs DTM.
    pub fn quiet_key(self) -> Finder<'a> {
        Finder { conditions: Conditions { quiet_key: true, ..self.conditions }, ..self }
    }

    /// The side to move wins, but only by an underpromotion.
    pub fn underpromotion(self) -> Finder<'a> {
        Finder { conditions: Conditions { underpromotion: true, ..self.conditions }, ..self }
    }

    /// Either side gets a worse result if it is to move.
    pub fn zugzwang(self) -> Finder<'a> {
        Finder { conditions: Conditions { zugzwang: true, ..self.conditions }, ..self }
    }

    /// The side to move is stalemated.
    pub fn stalemate(self) -> Finder<'a> {
        Finder { conditions: Conditions { stalemate: true, ..self.conditions }, ..self }
    }

    /// Stops after this many finds.
    pub fn limit(self, limit: usize) -> Finder<'a> {
        Finder { limit, ..self }
    }

    threads_and_observer!('a);

    /// All the finds.
    ///
    /// # Errors
    /// Those of [`Finder::run`].
    pub fn collect(&self) -> Result<Vec<Find>> {
        let mut all = Vec::new();
        self.run(|finds| {
            all.extend_from_slice(finds);
            Ok(())
        })?;
        Ok(all)
    }

    /// Hands the finds over as they come, some at a time.
    ///
    /// # Errors
    /// The first of `report`; [`Error::Missing`](crate::Error::Missing) for a table that is selected or that
    /// a condition needs, or that lacks selected pawn ranks; [`Error::Memory`](crate::Error::Memory) if one
    /// table has too many finds to sort; and [`Error::Stopped`](crate::Error::Stopped). The error for a bad
    /// file comes last, after the others' finds.
    pub fn run(&self, report: impl FnMut(&[Find]) -> Result<()>) -> Result<()> {
        let tablebase = &self.tablebase.accept(self.selection)?;
        self.conditions.check(self.selection.metric)?;
        let mut all = Ledger::open(tablebase.folders(), None).selected(tablebase, self.selection)?;
        if !all.discarded.values().all(|table| self.can_do_without(table)) {
            let tables = counted(all.discarded.len() as u64, "table that was", "tables that were");
            self.observer.notice(&format!(
                "note: this search needs values, and so cannot take in the {tables} discarded"
            ));
            all = readable_tables(tablebase, self.selection)?;
        }
        check_extent("search", self.selection, &all.tables, self.observer)?;
        let finder = Finder { tablebase, ..*self };
        let searched = match all.discarded.is_empty() {
            true => Scanner::search(finder, all.tables.clone(), report),
            false => finder.longest_with_discarded(&all, report),
        };
        all.faults.extend(searched.map_err(needing_all(self.selection, &all.tables))?);
        let Some(fault) = all.faults.into_iter().next() else { return Ok(()) };
        self.observer.notice("note: the search is incomplete: it leaves out what could not be read");
        Err(fault)
    }
}
