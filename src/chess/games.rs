//! The starting positions of known games. docs/solving.md has their sources, and what is known of them.

use crate::text::excerpt;
use crate::{Pieces, Position};

/// A game as it is played under our rules.
#[derive(Clone, Copy)]
pub(crate) struct KnownGame {
    name: &'static str,
    start: &'static str,
    pieces: &'static str,
    /// Where its own rules differ.
    pub(crate) remark: Option<&'static str>,
}

const DOUBLE_STEP: Option<&str> = Some("the game has a double step for pawns, and these rules have none");
const CASTLING: Option<&str> = Some("the game has castling, and these rules have none");

const GAMES: [KnownGame; 7] = [
    KnownGame::new("silverman-4x4", "rqkr/pppp/PPPP/RQKR", None),
    KnownGame::new("silverman-4x5", "rqkr/pppp/4/PPPP/RQKR", DOUBLE_STEP),
    KnownGame::new("green-4x5", "rnbk/pppp/4/PPPP/RNBK", None),
    KnownGame::new("microchess", "knbr/p3/4/3P/RBNK", CASTLING),
    KnownGame::new("gardner", "rnbqk/ppppp/5/PPPPP/RNBQK", None),
    KnownGame::new("baby", "kqbnr/ppppp/5/PPPPP/RNBQK", None),
    KnownGame { pieces: "QRNP", ..KnownGame::new("los-alamos", "rnqknr/pppppp/6/6/PPPPPP/RNQKNR", None) },
];

impl KnownGame {
    const fn new(name: &'static str, start: &'static str, remark: Option<&'static str>) -> KnownGame {
        KnownGame { name, start, pieces: "QRBNP", remark }
    }

    /// The game of this name, in any case and with any marks between its words.
    pub(crate) fn named(name: &str) -> Result<KnownGame, String> {
        let plain = |name: &str| {
            name.to_lowercase().replace('×', "x").replace(|letter: char| !letter.is_alphanumeric(), "")
        };
        GAMES.into_iter().find(|game| plain(game.name) == plain(name)).ok_or_else(|| {
            let names = GAMES.map(|game| game.name).join(", ");
            format!("no game is called `{}`; choose one of {names}", excerpt(name))
        })
    }

    pub(crate) fn start(self) -> Position {
        self.start.parse().expect("a game starts from a legal position")
    }

    pub(crate) fn pieces(self) -> Pieces {
        self.pieces.parse().expect("a game's letters are piece types")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_has_the_men_of_its_game_and_answers_to_its_name_as_people_type_it() {
        for game in GAMES {
            assert!(game.start().configuration().white.belongs_to(game.pieces()), "{}", game.name);
            let typed = game.name.to_uppercase().replace('-', " ");
            assert_eq!(KnownGame::named(&typed).unwrap().start(), game.start());
        }
        assert!(KnownGame::named("silverman").is_err());
    }
}
