//! Positions and moves as text.

use crate::army::{Army, Piece, Position, Spot};
use crate::error::{Error, Result};
use crate::game::{Colour, Game};
use crate::rules::{Move, Rules};

/// Reads `ROWS [w|b] [placing|moving]`, as in `r3/1P~2/2n1/B3 b moving`.
pub fn parse(rules: &Rules, text: &str) -> Result<Game> {
    parse_fields(rules, text).map_err(|cause| Error::Input(format!("bad position: {cause}")))
}

fn parse_fields(rules: &Rules, text: &str) -> std::result::Result<Game, String> {
    let is_gap = |letter: char| letter.is_whitespace() || "_'\"\u{feff}".contains(letter);
    let mut fields = text.split(is_gap).filter(|field| !field.is_empty());
    let [white, black] = parse_rows(rules, fields.next().ok_or("it is empty")?)?;
    let (mut turn, mut placing) = (None, None);
    for field in fields {
        match field.to_lowercase().as_str() {
            "w" if turn.is_none() => turn = Some(Colour::White),
            "b" if turn.is_none() => turn = Some(Colour::Black),
            phase @ ("placing" | "moving") if placing.is_none() => placing = Some(phase == "placing"),
            _ => return Err(format!("`{field:.20}` is out of place; write ROWS [w|b] [placing|moving]")),
        }
    }
    let turn = turn.unwrap_or(Colour::White);
    let (mover, waiter) = if turn == Colour::White { (white, black) } else { (black, white) };
    let game = Game { position: Position { mover, waiter }, turn, placing: false };
    if rules.has_line(mover) {
        return Err(format!("{turn} has a line, so the game ended before {turn}'s turn"));
    }
    let could_be_placing = game.could_be_placing(rules);
    if placing == Some(true) && !could_be_placing {
        return Err("the opening's placements cannot lead to it; write `moving` for `placing`".into());
    }
    Ok(Game { placing: placing.unwrap_or(could_be_placing), ..game })
}

/// White's army and Black's.
fn parse_rows(rules: &Rules, text: &str) -> std::result::Result<[Army; 2], String> {
    let size = rules.size;
    if text.split('/').count() != usize::from(size) {
        return Err(format!("this table's board needs {size} ranks, with / between them"));
    }
    let mut armies = [Army::IN_HAND; 2];
    for (rank, row) in (0..size).zip(text.rsplit('/')) {
        let wrong_length = || format!("rank {} does not have {size} squares", rank + 1);
        let (mut file, mut letters) = (0, row.chars().peekable());
        while let Some(letter) = letters.next() {
            if file >= size {
                return Err(wrong_length());
            }
            if let Some(gap @ 1..) = letter.to_digit(10) {
                file += gap as u8;
                continue;
            }
            let piece = Piece::from_letter(letter).filter(|&piece| rules.pieces.contains(piece));
            let piece = piece.ok_or_else(|| format!("{letter:?} is not a piece of this game"))?;
            let colour = if letter.is_uppercase() { Colour::White } else { Colour::Black };
            let mut spot = colour.view(rules, Spot::new(file, rank, false));
            if piece == Piece::Pawn {
                spot = rules.pawn_spot(spot, letters.next_if_eq(&'~').is_some());
            }
            let army = &mut armies[colour as usize];
            if army.spot(piece) != Spot::HAND {
                return Err(format!("{colour} has only one {letter}"));
            }
            *army = army.with(piece, spot);
            file += 1;
        }
        if file != size {
            return Err(wrong_length());
        }
    }
    Ok(armies)
}

fn letter(colour: Colour, piece: Piece) -> char {
    if colour == Colour::White { piece.letter() } else { piece.letter().to_ascii_lowercase() }
}

/// The squares of a rank, with a dot for an empty one.
fn cells(rules: &Rules, game: Game, rank: u8) -> impl Iterator<Item = String> {
    (0..rules.size).map(move |file| match game.piece_on(rules, Spot::new(file, rank, false)) {
        Some((colour, piece, spot)) if spot.is_returning() => format!("{}~", letter(colour, piece)),
        Some((colour, piece, _)) => letter(colour, piece).into(),
        None => ".".into(),
    })
}

/// The text that [`parse`] reads.
pub fn text(rules: &Rules, game: Game) -> String {
    let rows: Vec<String> = (0..rules.size).rev().map(|rank| cells(rules, game, rank).collect()).collect();
    let rows =
        (1..=4).rev().fold(rows.join("/"), |rows, gap| rows.replace(&".".repeat(gap), &gap.to_string()));
    let turn = if game.turn == Colour::White { 'w' } else { 'b' };
    format!("{rows} {turn} {}", if game.placing { "placing" } else { "moving" })
}

/// The board, with each hand beside its owner's edge.
pub fn diagram(rules: &Rules, game: Game) -> String {
    let hand = |colour| {
        let is_held =
            |&piece: &Piece| rules.pieces.contains(piece) && game.army(colour).spot(piece) == Spot::HAND;
        let held: String =
            Piece::ALL.into_iter().rev().filter(is_held).map(|it| letter(colour, it)).collect();
        format!("  {colour} holds {}", if held.is_empty() { "nothing" } else { &held })
    };
    let mut lines = Vec::new();
    for rank in (0..rules.size).rev() {
        let mut line = format!("{}  ", rank + 1);
        line.extend(cells(rules, game, rank).map(|cell| format!("{cell:3}")));
        line.extend((rank == rules.size - 1).then(|| hand(Colour::Black)));
        line.extend((rank == 0).then(|| hand(Colour::White)));
        lines.push(line.trim_end().to_owned());
    }
    lines.push(format!("   {}", ["a", "b", "c", "d"][..rules.size.into()].join("  ")));
    lines.push(text(rules, game));
    lines.join("\n")
}

/// A move as `R@a1`, `Ra1-a3` or `Ra1xa3`.
pub fn move_text(rules: &Rules, game: Game, Move { piece, from, to }: Move) -> String {
    let name = |spot| {
        let square = game.turn.view(rules, spot);
        format!("{}{}", char::from(b'a' + square.file()), square.rank() + 1)
    };
    let captures = rules.obstacles(game.position.waiter) & to.bit() != 0;
    match from {
        Spot::HAND => format!("{}@{}", piece.letter(), name(to)),
        _ => format!("{}{}{}{}", piece.letter(), name(from), if captures { 'x' } else { '-' }, name(to)),
    }
}

/// Reads a move in either case and with any punctuation. `Ra3` and `a1a3` both do for `Ra1-a3`.
pub fn parse_move(rules: &Rules, game: Game, text: &str) -> Result<Move> {
    let bare = |text: &str| -> String {
        text.to_lowercase().chars().filter(|&letter| letter.is_alphanumeric() && letter != 'x').collect()
    };
    let typed = bare(text);
    let is_meant = |&turn: &Move| {
        let full = bare(&move_text(rules, game, turn));
        let (piece, squares) = full.split_at(1);
        let short = format!("{piece}{}", &squares[squares.len() - 2..]);
        match turn.from {
            Spot::HAND => typed == full,
            _ => !text.contains('@') && [&full, &short, squares].contains(&typed.as_str()),
        }
    };
    game.moves(rules).into_iter().find(is_meant).ok_or_else(|| {
        let forms = if game.placing { "R@a1: the opening has only placements" } else { "R@a1 or a1-a3" };
        Error::Input(format!("{} cannot play `{:.20}`; moves look like {forms}", game.turn, text.trim()))
    })
}
