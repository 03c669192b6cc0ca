//! A position as a Python object.

use minitb::{Color, Diagram, Pieces};
use pyo3::prelude::*;

use crate::Reduced;
use crate::errors::{exception, parse};

/// A legal position, read from FEN or EPD. It draws itself in a notebook.
#[pyclass(module = "minitb", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position(pub(crate) minitb::Position);

#[pymethods]
impl Position {
    #[new]
    fn new(fen: &str) -> PyResult<Position> {
        parse(fen).map(Position)
    }

    /// The placement and the side to move.
    #[getter]
    fn fen(&self) -> String {
        self.0.to_string()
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
        format!("Position('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String,)> {
        (py.get_type::<Position>(), (self.fen(),))
    }
}
