//! The figures that others have published, and how ours compare with them. [`coverage`] tells which some tables
//! can be compared with, and [`shipped`] has the fingerprints that we publish ourselves.
//!
//! The figures stand in `tables/published.tsv`, whose columns tables/README.md explains.

pub(crate) mod coverage;
pub(crate) mod shipped;

use std::fmt;

use crate::{Board, Configuration, Metric, Selection, Stats};

pub(crate) const PUBLISHED: &str = include_str!("../../../tables/published.tsv");

/// One published number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure<'a> {
    /// What was measured, such as `legal` or `longest mate in moves`.
    pub(crate) name: &'a str,
    pub(crate) board: Board,
    /// Of what: a [`Scope`], a position, or words that depend on the name.
    pub(crate) scope: &'a str,
    /// Plain digits, or a rounded number such as `4.778e15`.
    pub(crate) value: &'a str,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands show it"))]
    pub(crate) source: &'a str,
    /// The right figure, if this one is a known error of the source.
    pub(crate) right: Option<u128>,
    /// Why it is wrong, or why it cannot be compared.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands show it"))]
    pub(crate) note: &'a str,
}

/// Which positions of the standard game a figure covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    /// The whole board.
    All,
    /// Every configuration of exactly this many men.
    Men(usize),
    Table(Configuration),
}

/// How our number stands to a published one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Agrees,
    /// The source is known to be wrong, and ours is the right figure.
    Erratum,
    /// A failure: ours is neither the published figure nor, for an erratum, the right one.
    Differs,
}

/// A published figure beside ours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub(crate) figure: Figure<'static>,
    pub(crate) ours: u128,
    pub(crate) verdict: Verdict,
}

/// The published figures of a board whose scope is a [`Scope`]. An erratum comes after any right
/// figure of the same name.
pub(crate) fn of_board(board: Board) -> impl Iterator<Item = (Scope, Figure<'static>)> {
    let of_board = figures(PUBLISHED).filter(move |figure| figure.board == board);
    of_board.filter_map(|figure| Some((figure.plain_scope()?, figure)))
}

/// The rows of [`PUBLISHED`], or of a copy that a test has changed.
pub(crate) fn figures(list: &str) -> impl Iterator<Item = Figure<'_>> {
    list.lines().skip(1).map(|row| {
        let mut cells = row.split('\t');
        let [name, board, scope, value, source, right, note] = [(); 7].map(|()| cells.next().unwrap_or(""));
        let board = board.parse().expect("the list is built in and names only supported boards");
        Figure { name, board, scope, value, source, right: right.parse().ok(), note }
    })
}

impl Scope {
    pub(crate) fn has(self, table: Configuration) -> bool {
        match self {
            Scope::All => true,
            Scope::Men(men) => table.men() == men,
            Scope::Table(named) => table == named,
        }
    }

    /// The least selection that has the scope's tables.
    pub(crate) fn selection(self, board: Board) -> Selection {
        match self {
            Scope::All => Selection::through(board, board.area()),
            Scope::Men(men) => Selection::through(board, men),
            Scope::Table(table) => Selection::named(board, [table]),
        }
    }
}

impl Figure<'_> {
    /// The scope, if it is the whole board, a number of men or a configuration.
    pub(crate) fn plain_scope(&self) -> Option<Scope> {
        match self.scope.strip_prefix("men=") {
            Some(men) => men.parse().ok().map(Scope::Men),
            None if self.scope == "all" => Some(Scope::All),
            None => self.scope.parse().ok().map(Scope::Table),
        }
    }

    /// How to read this figure from the statistics of tables, if those of a metric hold it.
    pub(crate) fn measure(&self, metric: Metric) -> Option<fn(&Stats) -> u64> {
        Some(match self.name {
            "legal" => Stats::legal,
            "checkmates" => Stats::checkmates,
            "stalemates" => Stats::stalemates,
            "wins" => Stats::wins,
            "draws" => Stats::draws,
            "losses not yet mated" => |stats| stats.losses() - stats.checkmates(),
            _ if metric != Metric::Dtm => return None,
            "longest mate in plies" => |stats| stats.longest_win().into(),
            "longest mate in moves" => |stats| stats.longest_win().div_ceil(2).into(),
            _ => return None,
        })
    }

    /// Judges an exact number of ours. To repeat a known error is a failure too.
    pub(crate) fn judge(&self, ours: u128) -> Verdict {
        match self.right {
            Some(right) if ours == right => Verdict::Erratum,
            None if self.value.parse() == Ok(ours) => Verdict::Agrees,
            _ => Verdict::Differs,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Agrees => "agrees",
            Verdict::Erratum => "known erratum",
            Verdict::Differs => "differs",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value;

    fn verdicts_on_checkmates(men: usize, checkmates: u64) -> Vec<Verdict> {
        let mut stats = Stats::default();
        stats.add(Metric::Dtm, Value::Loss(0), checkmates);
        let all = of_board(Board::default()).filter(|&(scope, _)| scope == Scope::Men(men));
        let named = all.map(|(_, figure)| figure).filter(|figure| figure.name == "checkmates");
        named.map(|figure| figure.judge(figure.measure(Metric::Dtm).unwrap()(&stats).into())).collect()
    }

    #[test]
    fn a_right_figure_must_be_met() {
        assert_eq!(verdicts_on_checkmates(5, 383_229), [Verdict::Agrees]);
        assert_eq!(verdicts_on_checkmates(5, 383_230), [Verdict::Differs]);
    }

    #[test]
    fn an_erratum_excuses_only_the_right_figure() {
        assert_eq!(verdicts_on_checkmates(6, 16_249_822), [Verdict::Erratum]);
        assert_eq!(verdicts_on_checkmates(6, 16_249_823), [Verdict::Differs]);
        assert_eq!(verdicts_on_checkmates(6, 16_253_172), [Verdict::Differs]);
    }
}
