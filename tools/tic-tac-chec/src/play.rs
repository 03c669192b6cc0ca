//! Perfect play: the best line, and a game against a person.

use std::io::BufRead;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::game::{Colour, Game};
use crate::notation;
use crate::output::{line, warn};
use crate::rules::Move;
use crate::table::Table;
use crate::value::Value;

/// The fastest win against the longest defence. It is empty for a draw.
pub fn best_line(table: &Table, mut game: Game) -> Result<Vec<String>> {
    let mut moves = Vec::new();
    for _ in 0..table.value(game)?.plies().unwrap_or(0) {
        let Some(&(best, _)) = table.ranked(game)?.first() else { break };
        moves.push(notation::move_text(table.rules(), game, best));
        game = game.play(table.rules(), best);
    }
    Ok(moves)
}

/// A best move. Among draws it is the one after which the largest share of replies loses.
fn choose(table: &Table, game: Game) -> Result<Option<Move>> {
    let ranked = table.ranked(game)?;
    let mut best = (ranked.first().map(|&(turn, _)| turn), 0);
    for &(turn, _) in ranked.iter().take_while(|(_, value)| *value == Value::DRAW) {
        let replies = table.ranked(game.play(table.rules(), turn))?;
        let losing = replies.iter().filter(|(_, value)| *value != Value::DRAW).count();
        let share = 1000 * losing / replies.len().max(1);
        if share > best.1 {
            best = (Some(turn), share);
        }
    }
    Ok(best.0)
}

/// Asks until the answer is a legal move. `None` means that the person has left.
fn ask(table: &Table, game: Game) -> Result<Option<Move>> {
    line(format_args!("\n{}", notation::diagram(table.rules(), game)))?;
    loop {
        line(format_args!("{} to move (or hint, or quit):", game.turn))?;
        let mut answer = Vec::new();
        let read = std::io::stdin().lock().read_until(b'\n', &mut answer);
        if read.map_err(Error::io("read", "standard input"))? == 0 {
            return Ok(None);
        }
        match String::from_utf8_lossy(&answer).trim().to_lowercase().as_str() {
            "" => {}
            "quit" | "exit" | "q" => return Ok(None),
            "hint" | "?" => list_moves(table, game)?,
            text => match notation::parse_move(table.rules(), game, text) {
                Ok(turn) => return Ok(Some(turn)),
                Err(error) => warn(error),
            },
        }
    }
}

/// Prints the moves, best first, with a line for each value.
pub fn list_moves(table: &Table, game: Game) -> Result<()> {
    for equal in table.ranked(game)?.chunk_by(|one, other| one.1 == other.1) {
        let names: Vec<_> =
            equal.iter().map(|&(turn, _)| notation::move_text(table.rules(), game, turn)).collect();
        line(format_args!("  {}: {}", equal[0].1, names.join(" ")))?;
    }
    Ok(())
}

/// Plays a game to its end, with a person taking one side or none.
pub fn play(table: &Table, mut game: Game, person: Option<Colour>) -> Result<()> {
    let rules = table.rules();
    let mut seen = FxHashMap::<Game, u8>::default();
    let ending = loop {
        let visits = seen.entry(game).or_default();
        *visits += 1;
        if game.is_lost(rules) {
            break format!("{} wins.", game.turn.other());
        } else if game.moves(rules).is_empty() {
            break format!("Draw: {} has no move.", game.turn);
        } else if *visits >= 3 && table.value(game)? == Value::DRAW {
            break "Draw by repetition.".into();
        }
        let turn = if person == Some(game.turn) { ask(table, game)? } else { choose(table, game)? };
        let Some(turn) = turn else { return Ok(()) };
        let next = game.play(rules, turn);
        let (name, value) = (notation::move_text(rules, game, turn), table.value(next)?.before());
        line(format_args!("{} plays {name}, which {value}.", game.turn))?;
        game = next;
    };
    line(format_args!("\n{}\n{ending}", notation::diagram(rules, game)))
}
