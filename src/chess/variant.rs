//! The boards as Fairy-Stockfish knows them.

use std::fmt;

use crate::Board;
use crate::text::excerpt;

/// Their definitions, in the format of Fairy-Stockfish's `variants.ini`.
pub(crate) const DEFINITIONS: &str = include_str!("../../variants.ini");

const CHESS_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A value of `UCI_Variant`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Mini(Board),
    /// 8x8 under the only name that clients of ordinary chess know.
    Chess,
}

impl Variant {
    pub(crate) fn all() -> impl Iterator<Item = Variant> {
        Board::all().map(Variant::Mini).chain([Variant::Chess])
    }

    pub(crate) fn named(name: &str) -> Result<Variant, String> {
        Variant::all().find(|variant| variant.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!("no variant `{}`; choose from mini3x3 to mini8x8, or chess", excerpt(name))
        })
    }

    /// The FEN that `startpos` means.
    pub(crate) fn start(self) -> &'static str {
        if self == Variant::Chess {
            return CHESS_START;
        }
        let heading = format!("[{self}:");
        let mut section = DEFINITIONS.lines().skip_while(|line| !line.starts_with(&heading));
        section.find_map(|line| line.strip_prefix("startFen = ")).unwrap_or_default()
    }

    /// What XBoard's adapter sets up its board by, in Fairy-Stockfish's words.
    pub(crate) fn description(self) -> String {
        let (files, ranks) = match self {
            Variant::Mini(board) => (board.files(), board.ranks()),
            Variant::Chess => (8, 8),
        };
        format!(
            "variant {self} files {files} ranks {ranks} pocket 0 template fairy startpos {}",
            self.start()
        )
    }
}

impl Default for Variant {
    fn default() -> Variant {
        Variant::Mini(Board::default())
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Variant::Mini(board) => write!(f, "mini{board}"),
            Variant::Chess => f.write_str("chess"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;

    #[test]
    fn every_board_starts_from_a_legal_position_of_its_size() {
        for board in Board::all() {
            let start = Variant::named(&format!("mini{board}")).unwrap().start();
            assert_eq!(start.parse::<Position>().unwrap().board(), board);
        }
    }
}
