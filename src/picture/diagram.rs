//! A position as a picture.

use std::fmt;

use super::{INK, open_svg};
use crate::chess::Judgement;
use crate::text::wrapped;
use crate::{Analysis, Color, Move, Piece, Position, Square};

/// A group for each type, drawn in a square of 100.
pub(crate) const PIECES: &str = include_str!("pieces.svg");

/// In pixels: a square's side, the margin that holds the coordinates, and a line of the caption.
const SIDE: usize = 64;
const MARGIN: usize = 20;
const LINE: usize = 16;
/// Room for a letter of the caption, in any usual font.
const LETTER: usize = 7;

/// A picture of a position, with the pieces and colours of the page. It is shown as SVG, on one line.
///
/// ```
/// let svg = minitb::Diagram::new(&"k3/4/1K2/3R w".parse()?).to_string();
/// assert!(svg.starts_with("<svg ") && svg.contains("White to move"));
/// # Ok::<(), minitb::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Diagram {
    position: Position,
    bottom: Color,
    known: Option<Judgement>,
    arrows: Vec<Move>,
}

impl Diagram {
    /// The board with White at the bottom, and below it whose turn it is, or how the game has ended.
    pub fn new(position: &Position) -> Diagram {
        Diagram { position: *position, bottom: Color::White, known: None, arrows: Vec::new() }
    }

    /// Puts this side at the bottom.
    pub fn bottom(self, bottom: Color) -> Diagram {
        Diagram { bottom, ..self }
    }

    /// Draws the position of an analysis, with its result and an arrow for each best move.
    pub fn answered_by(self, analysis: &Analysis) -> Diagram {
        let mut arrows: Vec<Move> = analysis.best_moves().map(|ranked| ranked.played).collect();
        arrows.dedup_by_key(|played| (played.from(), played.to()));
        Diagram { position: analysis.position, known: analysis.judgement(), arrows, ..self }
    }

    /// The centre of a square.
    fn centre(&self, square: Square) -> [usize; 2] {
        let board = self.position.board();
        let (file, rank) = (board.file_of(square), board.rank_of(square));
        let place = match self.bottom {
            Color::White => [file, board.ranks() - 1 - rank],
            Color::Black => [board.files() - 1 - file, rank],
        };
        place.map(|squares| MARGIN + squares * SIDE + SIDE / 2)
    }

    /// In lines of at most this many letters.
    fn caption(&self, width: usize) -> Vec<String> {
        if !self.position.has_legal_move() {
            let winner = format!("Checkmate: {:?} has won", !self.position.turn());
            return wrapped(if self.position.is_check() { &winner } else { "Stalemate: a draw" }, width);
        }
        let result = self.known.map(|known| format!(" {known}")).unwrap_or_default();
        wrapped(&format!("{:?} to move{result}", self.position.turn()), width)
    }

    /// Draws a square, with the coordinates that stand beside it.
    fn square(&self, f: &mut fmt::Formatter<'_>, square: Square) -> fmt::Result {
        let (board, [x, y]) = (self.position.board(), self.centre(square));
        let (left, top, fill) =
            (x - SIDE / 2, y - SIDE / 2, if board.is_dark(square) { "#79a08e" } else { "#efe9d6" });
        write!(f, r#"<rect x="{left}" y="{top}" width="{SIDE}" height="{SIDE}" fill="{fill}"/>"#)?;
        let [file, rank] = board.letters_of(square);
        if left == MARGIN {
            write!(f, r#"<text x="{}" y="{}">{rank}</text>"#, MARGIN / 2, y + 4)?;
        }
        if top == MARGIN + (board.ranks() - 1) * SIDE {
            write!(f, r#"<text x="{x}" y="{}">{file}</text>"#, top + SIDE + 14)?;
        }
        self.position.piece_at(square).map_or(Ok(()), |piece| draw_piece(f, piece, [x, y]))
    }

    fn arrow(&self, f: &mut fmt::Formatter<'_>, played: Move) -> fmt::Result {
        let [[x, y], [to_x, to_y]] =
            [played.from(), played.to()].map(|square| self.centre(square).map(|at| at as f64));
        let (tip, degrees) = ((to_x - x).hypot(to_y - y) - 6.0, (to_y - y).atan2(to_x - x).to_degrees());
        write!(f, r#"<path d="M19-3H{:.0}v-7l17 10-17 10v-7H19z" "#, tip - 17.0)?;
        write!(f, r##"transform="translate({x} {y}) rotate({degrees:.1})" fill="#1f5f9e" opacity="0.62"/>"##)
    }
}

fn draw_piece(f: &mut fmt::Formatter<'_>, piece: Piece, [x, y]: [usize; 2]) -> fmt::Result {
    let [fill, stroke, details] = match piece.color {
        Color::White => ["#fffdf7", INK, INK],
        Color::Black => ["#343d40", "#14191a", "#aab6b5"],
    };
    let (letter, scale) = (piece.letter(), 0.9 * SIDE as f64 / 100.0);
    write!(
        f,
        r#"<g data-piece="{letter}" transform="translate({x} {y}) scale({scale:.3}) translate(-50 -50)" "#
    )?;
    write!(f, r#"fill="{fill}" stroke="{stroke}" color="{details}" stroke-width="2.8">"#)?;
    let start = format!(r#"<g id="piece-{}">"#, letter.to_ascii_lowercase());
    let mut parts = PIECES
        .lines()
        .map(str::trim)
        .skip_while(|&line| line != start)
        .skip(1)
        .take_while(|&line| line != "</g>");
    parts.try_for_each(|part| f.write_str(part))?;
    f.write_str("</g>")
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = self.position.board();
        let [width, height] = [board.files(), board.ranks()].map(|squares| squares * SIDE + 2 * MARGIN);
        let caption = self.caption(width / LETTER);
        f.write_str(&open_svg(width, height + caption.len() * LINE + LINE / 2, &self.position.to_string()))?;
        f.write_str(r#"<g text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">"#)?;
        board.squares().try_for_each(|square| self.square(f, square))?;
        self.arrows.iter().try_for_each(|&played| self.arrow(f, played))?;
        for (row, line) in (1..).zip(caption) {
            write!(f, r#"<text x="{}" y="{}">{line}</text>"#, width / 2, height + row * LINE - 2)?;
        }
        f.write_str("</g></svg>")
    }
}
