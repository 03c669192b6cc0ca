//! A position as a Python object.

use minitb::{Color, Diagram, Pieces, Rules};
use pyo3::prelude::*;

use crate::Reduced;
use crate::errors::{exception, parse};
use crate::games::GameChoice;

/// A legal position, read from FEN or EPD. It draws itself in a notebook.
#[pyclass(module = "minitb", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position(pub(crate) minitb::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (fen, game = None))]
    fn new(fen: &str, game: Option<&str>) -> PyResult<Position> {
        GameChoice::new(game, None)?.position(fen).map(Position).map_err(exception)
    }

    /// A name for its rules, which `game` takes anywhere.
    #[getter]
    fn game(&self) -> String {
        self.0.rules().name()
    }

    /// The placement and the side to move, with any rights and a clock that runs.
    #[getter]
    fn fen(&self) -> String {
        self.0.exact_fen()
    }

    /// Its size, such as "4x4".
    #[getter]
    fn board(&self) -> String {
        self.0.board().to_string()
    }

    #[getter]
    fn white_to_move(&self) -> bool {
        self.0.turn() == Color::White
    }

    #[getter]
    fn is_check(&self) -> bool {
        self.0.is_check()
    }

    /// Every legal move in UCI, with promotions to the types of `pieces`.
    #[pyo3(signature = (pieces = "KQRBNP"))]
    fn legal_moves(&self, pieces: &str) -> PyResult<Vec<String>> {
        Ok(self.0.legal_moves(parse::<Pieces>(pieces)?).map(|played| self.0.uci(played)).collect())
    }

    /// The position after a move, in UCI or SAN.
    fn play(&self, r#move: &str) -> PyResult<Position> {
        self.0.parse_move(r#move).and_then(|played| self.0.after(played)).map(Position).map_err(exception)
    }

    /// A picture of the board, with Black at the bottom if it is flipped.
    #[pyo3(signature = (flip = false))]
    fn svg(&self, flip: bool) -> String {
        Diagram::new(&self.0).bottom(if flip { Color::Black } else { Color::White }).to_string()
    }

    fn _repr_svg_(&self) -> String {
        self.svg(false)
    }

    fn __str__(&self) -> String {
        self.fen()
    }

    fn __repr__(&self) -> String {
        let is_usual = self.0.rules() == Rules::of(self.0.board());
        let game = if is_usual { String::new() } else { format!(", game='{}'", self.game()) };
        format!("Position('{}'{game})", self.fen())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String, String)> {
        (py.get_type::<Position>(), (self.fen(), self.game()))
    }
}

/// A position as a caller gives it. An object keeps its own game.
#[derive(FromPyObject)]
pub(crate) enum GivenPosition {
    Object(Py<Position>),
    Fen(String),
}

impl GivenPosition {
    pub(crate) fn read(&self, game: &GameChoice) -> minitb::Result<minitb::Position> {
        match self {
            GivenPosition::Object(position) => Ok(position.get().0),
            GivenPosition::Fen(fen) => game.position(fen),
        }
    }
}
