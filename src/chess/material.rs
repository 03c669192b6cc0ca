//! The material of one side, and of both.

use std::fmt;
use std::str::FromStr;

use super::{Pieces, Role};
use crate::error::Syntax;
use crate::text::excerpt;
use crate::{Error, Result};

/// The most men that fit on any board.
const MOST_MEN: usize = 64;

/// The men of one side, written as `KRBP`. It always has one king.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Army {
    /// In the order of [`Role::MEN`].
    counts: [u8; 5],
}

impl Army {
    /// A king alone.
    pub const KING: Army = Army { counts: [0; 5] };

    /// How many men of this type there are.
    pub fn count(self, role: Role) -> usize {
        match role {
            Role::King => 1,
            _ => usize::from(self.counts[role as usize - 1]),
        }
    }

    /// The number of men, the king included.
    pub fn men(self) -> usize {
        1 + self.officers() + self.pawns()
    }

    /// The number of pawns.
    pub fn pawns(self) -> usize {
        self.count(Role::Pawn)
    }

    /// The number of queens, rooks, bishops and knights.
    pub(crate) fn officers(self) -> usize {
        Role::OFFICERS.into_iter().map(|role| self.count(role)).sum()
    }

    /// The same army with `count` men of this type, which is not the king.
    pub(crate) fn with_count(mut self, role: Role, count: usize) -> Army {
        self.counts[role as usize - 1] = count as u8;
        self
    }

    /// The army with one more man of this type.
    pub(crate) fn with(self, role: Role) -> Army {
        self.with_count(role, self.count(role) + 1)
    }

    /// The army with one man of this type fewer, if it has one.
    pub(crate) fn without(self, role: Role) -> Option<Army> {
        Some(self.with_count(role, self.count(role).checked_sub(1)?))
    }

    /// Whether a game with these piece types has this army.
    pub(crate) fn belongs_to(self, pieces: Pieces) -> bool {
        Role::MEN.into_iter().all(|role| pieces.contains(role) || self.count(role) == 0)
    }

    /// Whether captures and promotions can turn `start` into this army.
    pub(crate) fn can_come_from(self, start: Army) -> bool {
        let promoted: usize =
            Role::OFFICERS.into_iter().map(|role| self.count(role).saturating_sub(start.count(role))).sum();
        self.pawns() + promoted <= start.pawns()
    }

    /// What is left after each way to lose a man.
    pub(crate) fn after_capture(self) -> impl Iterator<Item = Army> + Clone {
        Role::MEN.into_iter().filter_map(move |role| self.without(role))
    }

    /// What each promotion makes of the army.
    pub(crate) fn after_promotion(self, promotions: Pieces) -> impl Iterator<Item = Army> + Clone {
        promotions.officers().filter_map(move |role| Some(self.without(Role::Pawn)?.with(role)))
    }

    /// Every army of exactly `men` men, the king included, that a game with these types has.
    pub(crate) fn all(men: usize, pieces: Pieces) -> Vec<Army> {
        let mut armies = vec![Army::KING];
        for role in Role::MEN.into_iter().filter(|&role| pieces.contains(role)) {
            let add = |army: Army| {
                (0..=men.saturating_sub(army.men())).rev().map(move |n| army.with_count(role, n))
            };
            armies = armies.into_iter().flat_map(add).collect();
        }
        armies.retain(|army| army.men() == men);
        armies
    }

    /// Reads a king's letter and the letters after it, in any order and either case.
    fn from_letters(letters: &str) -> Option<Army> {
        let men = letters.strip_prefix(['K', 'k']).filter(|men| men.len() < MOST_MEN)?;
        men.chars().try_fold(Army::KING, |army, letter| {
            Some(army.with(Role::from_letter(letter).filter(|&role| role != Role::King)?))
        })
    }
}

impl fmt::Display for Army {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters =
            Role::ALL.into_iter().flat_map(|role| std::iter::repeat_n(role.letter(), self.count(role)));
        f.pad(&letters.collect::<String>())
    }
}

impl FromStr for Army {
    type Err = Error;

    fn from_str(text: &str) -> Result<Army> {
        Army::from_letters(text.trim()).ok_or_else(|| Syntax::Army(excerpt(text)).into())
    }
}

/// The material of both sides with White to move, written as `KRvKB`.
///
/// `KQvK` and `KvKQ` are two configurations, each the other's [twin](Configuration::twin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Configuration {
    /// The side to move.
    pub white: Army,
    /// The other side.
    pub black: Army,
}

impl Configuration {
    /// The number of men, kings included.
    pub fn men(self) -> usize {
        self.white.men() + self.black.men()
    }

    /// The number of pawns of both sides.
    pub fn pawns(self) -> usize {
        self.white.pawns() + self.black.pawns()
    }

    /// The same material with the other side to move.
    pub fn twin(self) -> Configuration {
        Configuration { white: self.black, black: self.white }
    }

    /// The configurations that a move can lead to, the twin first.
    pub(crate) fn successors(self, promotions: Pieces) -> impl Iterator<Item = Configuration> {
        let Configuration { white, black } = self;
        std::iter::once(white).chain(white.after_promotion(promotions)).flat_map(move |moved| {
            let next = std::iter::once(black).chain(black.after_capture());
            next.map(move |next| Configuration { white: next, black: moved })
        })
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}v{}", self.white, self.black))
    }
}

impl FromStr for Configuration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Configuration> {
        let name = text.trim();
        let armies = name.rfind(['K', 'k']).and_then(|second_king| {
            let (white, black) = name.split_at(second_king);
            let white = white.trim_end();
            let separators = ["vs", "VS", "v", "V", "-", "_"];
            let white = separators.iter().find_map(|&end| white.strip_suffix(end)).unwrap_or(white);
            Some(Configuration {
                white: Army::from_letters(white.trim_end())?,
                black: Army::from_letters(black)?,
            })
        });
        armies.ok_or_else(|| Syntax::Configuration(excerpt(text)).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_configurations_as_people_type_them() {
        for text in ["KRvKB", "krkb", "kr-kb", "KRKB", " KR vs KB "] {
            assert_eq!(text.parse::<Configuration>().unwrap().to_string(), "KRvKB");
        }
        assert_eq!("KBRvK".parse::<Configuration>().unwrap().to_string(), "KRBvK");
        for text in ["", "K", "KRvB", "KvKvK", "KXvK", "RKvK", &format!("K{}vK", "Q".repeat(300))] {
            assert!(text.parse::<Configuration>().is_err(), "{text}");
        }
    }

    #[test]
    fn promotions_use_up_pawns() {
        let army = |text: &str| text.parse::<Army>().unwrap();
        assert!(army("KQQRP").can_come_from(army("KQRPP")));
        assert!(!army("KQQRPP").can_come_from(army("KQRPP")));
    }
}
