//! The result of a position once the limit on moves and its clock are taken into account.

use std::fmt;
use std::ops::Neg;

use crate::chess::{Effect, Evaluation, Metric, Move, Position, Wdl};

/// The result for the side to move under the game's limit on moves, in lichess's words. The better, the greater.
/// Without a limit it is a win, a draw or a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Category {
    /// The other side wins within the limit.
    Loss,
    /// A loss or a blessed loss; only a DTZ table tells which.
    MaybeLoss,
    /// A loss that can be held off until the limit draws the game.
    BlessedLoss,
    /// A draw, with or without the limit.
    Draw,
    /// A win that the other side can hold off until the limit draws the game.
    CursedWin,
    /// A win or a cursed win; only a DTZ table tells which.
    MaybeWin,
    /// A win within the limit.
    Win,
}

impl Category {
    const ALL: [Category; 7] = [
        Category::Loss,
        Category::MaybeLoss,
        Category::BlessedLoss,
        Category::Draw,
        Category::CursedWin,
        Category::MaybeWin,
        Category::Win,
    ];
    pub(crate) const BY_LIMIT: &str = "by the move limit";
    pub(crate) const UNLESS_LIMIT: &str = ", unless the move limit comes first";

    /// As much as follows from an evaluation of a position.
    pub fn of(position: &Position, known: Evaluation) -> Category {
        Category::given(known, position.rules().limit().map(|limit| limit.saturating_sub(position.clock())))
    }

    /// The same for a move, given what that is worth to the side that makes it.
    pub(crate) fn of_move(position: &Position, played: Move, known: Evaluation) -> Category {
        // A mate has all of the limit after such a move.
        let own_ply = u16::from(known.distance.is_some_and(|distance| distance.metric == Metric::Dtm));
        match played.effect() {
            Effect::Quiet => Category::of(position, known),
            _ => Category::given(known, position.rules().limit().map(|limit| limit + own_ply)),
        }
    }

    /// With so many plies left, if there is a limit.
    fn given(known: Evaluation, left: Option<u16>) -> Category {
        let of_winner = match left {
            _ if known.result == Wdl::Draw => Category::Draw,
            Some(left) if !known.ends_within(left) => {
                let is_cursed = left == 0 || known.value_in(Metric::Dtz).is_some();
                if is_cursed { Category::CursedWin } else { Category::MaybeWin }
            }
            _ => Category::Win,
        };
        if known.result == Wdl::Loss { -of_winner } else { of_winner }
    }

    /// Whether it takes a DTZ table to tell more.
    pub(crate) fn is_open(self) -> bool {
        matches!(self, Category::MaybeWin | Category::MaybeLoss)
    }

    /// Whether the limit makes a draw of a win or a loss.
    pub(crate) fn is_drawn_by_limit(self) -> bool {
        matches!(self, Category::CursedWin | Category::BlessedLoss)
    }

    /// Who wins, if the limit is taken to come too late wherever that is open.
    #[cfg(feature = "page")]
    pub(crate) fn result(self) -> Wdl {
        match self {
            Category::Loss | Category::MaybeLoss => Wdl::Loss,
            Category::Win | Category::MaybeWin => Wdl::Win,
            _ => Wdl::Draw,
        }
    }

    /// `win`, `cursed-win` and so on.
    pub(crate) fn name(self) -> &'static str {
        ["loss", "maybe-loss", "blessed-loss", "draw", "cursed-win", "maybe-win", "win"][self as usize]
    }
}

/// An evaluation, with what the limit on moves makes of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Judgement {
    pub(crate) known: Evaluation,
    pub(crate) category: Category,
}

impl Judgement {
    /// By the evaluation alone.
    #[cfg(feature = "cli")]
    pub(crate) fn of(position: &Position, known: Evaluation) -> Judgement {
        Judgement { known, category: Category::of(position, known) }
    }

    /// The category, as a column or a field has it.
    #[cfg(feature = "cli")]
    pub(crate) fn name(judgement: Option<Judgement>) -> &'static str {
        judgement.map_or("unknown", |judgement| judgement.category.name())
    }
}

impl fmt::Display for Judgement {
    /// As what the side to move does.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Judgement { known, category } = *self;
        match category {
            _ if category.is_drawn_by_limit() => {
                write!(f, "draws {}, and otherwise {known}", Category::BY_LIMIT)
            }
            _ if category.is_open() => write!(f, "{known}{}", Category::UNLESS_LIMIT),
            _ => known.fmt(f),
        }
    }
}

impl Neg for Category {
    type Output = Category;

    /// That of the other side.
    fn neg(self) -> Category {
        Category::ALL[Category::ALL.len() - 1 - self as usize]
    }
}

impl fmt::Display for Category {
    /// As lichess writes it: `cursed-win`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
