//! Where a game starts, by its tags.

use super::reader::PgnGame;
use crate::chess::{KnownGame, Variant};
use crate::error::command::{CommandResult, Refused};
use crate::text::excerpt;
use crate::{Color, Pieces, Position};

/// Values of the `Variant` tag that say nothing of the rules.
const USUAL: [&str; 5] = ["", "standard", "from position", "normal", "minichess"];

pub(super) struct Setup {
    pub(super) start: Position,
    /// How many plies were played before it.
    pub(super) ply: usize,
    /// Those of a known game that has its own.
    pub(super) pieces: Option<Pieces>,
    /// Where the game's rules may not be ours.
    pub(super) remark: Option<String>,
}

impl Setup {
    /// By the `FEN` tag, or else the `Variant` tag, or else `otherwise`.
    pub(super) fn of(game: &PgnGame, otherwise: Option<Position>) -> CommandResult<Setup> {
        let (fen, name) = (game.tag("FEN"), game.tag("Variant").unwrap_or_default());
        let (known, variant) = (KnownGame::named(&name).ok(), Variant::named(&name).ok());
        let start: Position = match (&fen, known, variant.filter(|&variant| variant != Variant::Chess)) {
            (Some(fen), ..) => fen.parse()?,
            (None, Some(known), _) => known.start(),
            (None, None, Some(variant)) => variant.start().parse()?,
            _ => otherwise.ok_or_else(|| {
                Refused("it has no FEN tag to say where it starts; add one, or give --start".into())
            })?,
        };
        let moves: Option<u16> = fen.and_then(|fen| fen.split_whitespace().nth(5)?.parse().ok());
        let is_unknown =
            known.is_none() && variant.is_none() && !USUAL.contains(&name.to_lowercase().as_str());
        let unknown =
            || format!("the variant `{}` is unknown, so it is judged by the usual rules", excerpt(&name));
        let ply = 2 * usize::from(moves.unwrap_or(1).max(1) - 1) + usize::from(start.turn() == Color::Black);
        let remark = known.and_then(|known| known.remark).or(start.remark()).map(String::from);
        Ok(Setup {
            start,
            ply,
            pieces: known.map(KnownGame::pieces),
            remark: remark.or(is_unknown.then(unknown)),
        })
    }
}
