//! A position's answer as text for people.

use crate::chess::Judgement;
use crate::probe::{is_sound, movetext, only_best_move, solution};
use crate::{Analysis, Metric, Move, Position, Result, Rules, Tablebase, Value};

/// The board, the result in words, every move ranked, and the best line if it is known.
pub(super) fn report(analysis: &Analysis, line: &[Move], turn_assumed: bool) -> String {
    let position = &analysis.position;
    let (mut lines, mover) = (heading(position, analysis.judgement(), turn_assumed), position.turn());
    lines.extend(analysis.is_searched.then(|| "That is proved by search.".into()));
    let sans: Vec<String> = analysis.moves.iter().map(|ranked| position.san(ranked.played)).collect();
    if let Some(width) = sans.iter().map(String::len).max() {
        let order = if analysis.best_moves().next().is_some() { "best first" } else { "by what is known" };
        lines.push(format!("\n{mover:?}'s moves, {order}:"));
        lines.extend(analysis.moves.iter().zip(sans).map(|(ranked, san)| {
            let result = match ranked.judgement() {
                _ if ranked.after.is_stalemate() => "draws by stalemate".into(),
                Some(known) => known.to_string(),
                None => format!("unknown (leads to {})", ranked.after.configuration()),
            };
            format!("  {san:width$}  {:5}  {result}", position.uci(ranked.played))
        }));
    }
    if !line.is_empty() {
        lines.push(format!("\nBest line: {}", movetext(position, line)));
    }
    lines.join("\n")
}

/// The board, the result in words, and the whole solution if there is a mate.
pub(super) fn tree(tablebase: &Tablebase, position: &Position, turn_assumed: bool) -> Result<String> {
    let (all, tablebase) = (tablebase, tablebase.only(Metric::Dtm));
    let value = tablebase.judge(position)?;
    let judgement = Judgement { known: value.into(), category: all.category(position)? };
    let solution = solution(&tablebase, position, value)?;
    let mut lines = heading(position, Some(judgement), turn_assumed);
    if value > Value::Draw {
        lines.push(match only_best_move(&tablebase, position, value)? {
            None => "It is not sound: there is more than one key.".into(),
            _ if is_sound(&tablebase, position, value)? => {
                "It is sound: one key, and no dual in a line of full length.".into()
            }
            _ => "It is not sound: a line of full length has a dual.".into(),
        });
    }
    lines.extend((value == Value::Draw).then(|| "There is no mate, and so no solution.".into()));
    lines.extend((!solution.is_empty()).then(String::new).into_iter().chain(solution));
    Ok(lines.join("\n"))
}

/// The lines of the board, and of the result in words.
pub(super) fn heading(position: &Position, known: Option<Judgement>, turn_assumed: bool) -> Vec<String> {
    let mut lines = diagram(position);
    let (board, rules) = (position.board(), position.rules());
    let game = if rules == Rules::of(board) { board.to_string() } else { rules.name() };
    lines.push(format!("\n{}  ({game}, {})", position.exact_fen(), position.configuration()));
    if turn_assumed {
        lines.push("No side to move was given, so White to move is assumed.".into());
    }
    let mover = position.turn();
    lines.push(match known {
        _ if position.is_stalemate() => format!("{mover:?} to move is stalemated: a draw."),
        Some(known) => format!("{mover:?} to move {known}."),
        None => format!("{mover:?} to move: the result is unknown."),
    });
    lines
}

fn diagram(position: &Position) -> Vec<String> {
    let board = position.board();
    let spaced = |letters: Vec<char>| letters.iter().flat_map(|&letter| [' ', letter]).collect::<String>();
    let row = |rank: usize| {
        let men = (0..board.files()).map(|file| position.piece_at(board.square(file, rank)?));
        format!("{} {}", rank + 1, spaced(men.map(|man| man.map_or('.', |man| man.letter())).collect()))
    };
    let files = format!("  {}", spaced(('a'..).take(board.files()).collect()));
    (0..board.ranks()).rev().map(row).chain([files]).collect()
}
