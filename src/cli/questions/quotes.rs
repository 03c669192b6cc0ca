//! The quotes of CSV, within which a cell may hold separators and line breaks.
//!
//! Readers of CSV take any unclosed quote for the start of one long cell. Here most lines are FEN or
//! EPD with whatever quotes were pasted along, so only a cell that is well formed may span lines.

/// Where a reader stands among the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    CellStart,
    Bare,
    Open,
    /// After a quote that closes the cell, unless another one follows.
    Closed,
    /// Text has followed a closing quote.
    Broken,
}

impl Quoting {
    /// The state after some more text.
    pub(super) fn after(self, text: &str, separators: &[char]) -> Quoting {
        use Quoting::{Bare, Broken, CellStart, Closed, Open};
        text.chars().fold(self, |state, letter| match (state, letter) {
            (Open, '"') => Closed,
            (Open | Broken, _) => state,
            (CellStart | Closed, '"') => Open,
            _ if separators.contains(&letter) => CellStart,
            (_, ' ') => state,
            (Closed, _) => Broken,
            (CellStart | Bare, _) => Bare,
        })
    }
}

/// The cells of a row, with their quotes.
pub(super) fn cells(row: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut state = Quoting::CellStart;
    row.split(move |letter: char| {
        let ends = letter == separator && state != Quoting::Open;
        state = if ends { Quoting::CellStart } else { state.after(letter.encode_utf8(&mut [0; 4]), &[]) };
        ends
    })
}
