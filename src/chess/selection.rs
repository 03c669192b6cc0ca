//! Choosing configurations by their material.

use super::{
    Army, Board, Collection, Color, Configuration, Metric, Pieces, Position, Role, Rules, SquareSet,
};
use crate::Result;
use crate::error::{Limit, Usage};

/// Where pawns may stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PawnRanks {
    /// Not on their own first rank: a subset of the positions, with the same values.
    Middle,
    /// Anywhere but on their last rank.
    #[default]
    All,
}

impl PawnRanks {
    /// Whether White's and Black's pawns may stand on these squares.
    pub(crate) fn admits(self, board: Board, [white, black]: [SquareSet; 2]) -> bool {
        white.is_subset(self.squares(board, Color::White))
            && black.is_subset(self.squares(board, Color::Black))
    }

    /// Whether a position's pawns may stand where they do. A table may hold more than is selected.
    pub(crate) fn has(self, position: &Position) -> bool {
        let pawns = |color| position.by_piece(color, Role::Pawn);
        self.admits(position.board(), Color::BOTH.map(pawns))
    }

    /// The fewest ranks that a position's pawns keep to.
    pub(crate) fn least_with(position: &Position) -> PawnRanks {
        if PawnRanks::Middle.has(position) { PawnRanks::Middle } else { PawnRanks::All }
    }

    /// The set of squares on which a pawn of this colour may stand.
    pub(crate) fn squares(self, board: Board, color: Color) -> SquareSet {
        let (bottom, top) = (board.rank_set(0), board.rank_set(board.ranks() - 1));
        board.full()
            - match (self, color) {
                (PawnRanks::Middle, _) => bottom | top,
                (PawnRanks::All, Color::White) => top,
                (PawnRanks::All, Color::Black) => bottom,
            }
    }
}

/// A set of configurations on one board: those that pass every limit that is set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The board.
    pub board: Board,
    /// The most men, kings included.
    pub men: Option<usize>,
    /// The most pawns of both sides together.
    pub pawns: Option<usize>,
    /// The most men of either side, its king included.
    pub per_side: Option<usize>,
    /// Only what captures and promotions can make of this army, for each side.
    pub possible: Option<Army>,
    /// The rules of the game, unless they are [the board's usual ones](Rules::of). [`Selection::under`] sets them.
    pub rules: Option<Rules>,
    /// The piece types. Leaving some out makes another game, with a folder of its own.
    pub pieces: Pieces,
    /// What the tables' distances run up to.
    pub metric: Metric,
    /// Where pawns may stand.
    pub pawn_ranks: PawnRanks,
    /// Only these configurations, unless there are none.
    pub named: Vec<Configuration>,
}

impl Selection {
    /// Every configuration of a board through this many men.
    pub fn through(board: Board, men: usize) -> Selection {
        Selection { board, men: Some(men), ..Selection::default() }
    }

    /// Just these configurations.
    pub fn named(board: Board, configurations: impl IntoIterator<Item = Configuration>) -> Selection {
        Selection { board, named: configurations.into_iter().collect(), ..Selection::default() }
    }

    /// The same in a game with these rules, and on its board.
    #[must_use]
    pub fn under(self, rules: Rules) -> Selection {
        Selection {
            board: rules.board,
            rules: Some(rules).filter(|&own| own != Rules::of(own.board)),
            ..self
        }
    }

    /// All of a collection.
    pub(crate) fn of(Collection { pieces, metric, rules, .. }: Collection) -> Selection {
        Selection { pieces, metric, ..Selection::default() }.under(rules)
    }

    /// What it selects from.
    pub(crate) fn collection(&self) -> Collection {
        let Selection { board, pieces, metric, rules, .. } = *self;
        Collection { board, pieces, metric, rules: rules.unwrap_or_else(|| Rules::of(board)) }
    }

    /// The types that its tables have.
    pub(crate) fn types(&self) -> Pieces {
        self.rules.map_or(self.pieces, |rules| self.pieces & rules.pieces)
    }

    /// The same without its limits on material.
    pub(crate) fn unlimited(&self) -> Selection {
        Selection { pawn_ranks: self.pawn_ranks, ..Selection::of(self.collection()) }
    }

    /// A selection with this one's collection and pawn ranks that has some tables: by name if they
    /// are few enough to write down, and otherwise by the tightest limits.
    pub(crate) fn covering(&self, tables: impl IntoIterator<Item = Configuration>) -> Selection {
        const MOST_NAMES: usize = 64;
        let (named, game) = (Vec::from_iter(tables), self.unlimited());
        if named.len() <= MOST_NAMES {
            return Selection { named, ..game };
        }
        let most = |measure: fn(Configuration) -> usize| named.iter().copied().map(measure).max();
        Selection {
            men: most(Configuration::men),
            pawns: most(Configuration::pawns),
            per_side: most(|table| table.white.men().max(table.black.men())),
            possible: self.possible,
            ..game
        }
    }

    /// Refuses limits that nothing can meet, and names that the board or the limits rule out.
    pub(crate) fn check(&self) -> Result<()> {
        let (board, area) = (self.board, self.board.area());
        if let Some(rules) = self.rules.filter(|rules| rules.board != board) {
            return Err(Usage::OtherBoard { game: rules.board, given: board }.into());
        }
        self.collection().check()?;
        if let Some(men) = self.men.filter(|men| !(2..=area).contains(men)) {
            return Err(Limit::Men(board, men).into());
        }
        if self.per_side == Some(0) {
            return Err(Usage::NoMenPerSide.into());
        }
        match self.named.iter().find(|&&named| !self.within_limits(named)) {
            Some(&named) if named.men() > area => Err(Limit::Crowded(board, named).into()),
            Some(&named) => Err(Usage::OutsideLimits(named).into()),
            None => Ok(()),
        }
    }

    /// The most men that a selected configuration can have.
    pub(crate) fn most_men(&self) -> usize {
        let limits = [
            self.men,
            self.per_side.map(|men| men.saturating_mul(2)),
            self.possible.map(|army| 2 * army.men()),
            self.named.iter().map(|named| named.men()).max(),
        ];
        limits.into_iter().flatten().fold(self.board.area(), usize::min)
    }

    /// Whether one side may have this army.
    pub(crate) fn allows(&self, army: Army) -> bool {
        army.belongs_to(self.types())
            && self.per_side.is_none_or(|most| army.men() <= most)
            && self.pawns.is_none_or(|most| army.pawns() <= most)
            && self.possible.is_none_or(|start| army.can_come_from(start))
    }

    fn within_limits(&self, configuration: Configuration) -> bool {
        configuration.men() <= self.men.unwrap_or(usize::MAX).min(self.board.area())
            && self.pawns.is_none_or(|most| configuration.pawns() <= most)
            && self.allows(configuration.white)
            && self.allows(configuration.black)
    }

    /// Whether a configuration is selected.
    pub(crate) fn contains(&self, configuration: Configuration) -> bool {
        self.within_limits(configuration) && (self.named.is_empty() || self.named.contains(&configuration))
    }

    /// The selected configurations of exactly this many men.
    pub(crate) fn with_men(&self, men: usize) -> Vec<Configuration> {
        if !self.named.is_empty() {
            let mut named: Vec<_> = self.named.iter().copied().filter(|named| named.men() == men).collect();
            named.sort_unstable();
            named.dedup();
            return named;
        }
        let armies = |men| Army::all(men, self.types()).into_iter().filter(|&army| self.allows(army));
        let mut selected = Vec::new();
        for white_men in (1..men).rev() {
            let blacks: Vec<Army> = armies(men - white_men).collect();
            for white in armies(white_men) {
                let pairs = blacks.iter().map(|&black| Configuration { white, black });
                selected.extend(pairs.filter(|&pair| self.within_limits(pair)));
            }
        }
        selected
    }

    /// Every selected configuration, by rising number of men.
    pub(crate) fn configurations(&self) -> impl Iterator<Item = Configuration> {
        (2..=self.most_men()).flat_map(|men| self.with_men(men))
    }
}
