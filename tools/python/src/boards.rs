//! Many positions as FENs, or as boards: a signed byte for each square, row by row from the top.

use minitb::{Board, Color, Piece, Position, Role, Square};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

use std::error::Error;

use crate::errors::{InputError, exception};
use crate::games::GameChoice;
use crate::position::GivenPosition;

/// The types with the codes from 1. Black's men have the negative codes.
const ROLES: [Role; 6] = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King];

pub(crate) fn code_of(role: Role) -> i8 {
    ROLES.into_iter().zip(1..).find(|&(known, _)| known == role).map_or(0, |(_, code)| code)
}

/// The place of a square among a board's bytes.
pub(crate) fn place_of(board: Board, square: Square) -> usize {
    (board.ranks() - 1 - board.rank_of(square)) * board.files() + board.file_of(square)
}

/// Positions that are yet to be read, none of which Python can change meanwhile.
#[pyclass(module = "minitb._native", frozen)]
pub(crate) struct Batch(Form);

enum Form {
    Fens(Vec<GivenPosition>),
    /// With each square of the board in the order of the bytes, and a byte for each turn.
    Boards {
        board: Board,
        squares: Vec<Square>,
        codes: PyBackedBytes,
        white_to_move: PyBackedBytes,
    },
}

#[pymethods]
impl Batch {
    #[staticmethod]
    fn of_fens(fens: &Bound<PyAny>) -> PyResult<Batch> {
        let given = |fen: Bound<PyAny>| match fen.cast() {
            Ok(position) => Ok(GivenPosition::Object(position.clone().unbind())),
            Err(_) => Ok(GivenPosition::Fen(fen.str()?.to_string_lossy().into_owned())),
        };
        let texts = fens.try_iter()?.map(|fen| given(fen?));
        Ok(Batch(Form::Fens(texts.collect::<PyResult<_>>()?)))
    }

    #[staticmethod]
    fn of_boards(
        ranks: usize,
        files: usize,
        codes: PyBackedBytes,
        white_to_move: PyBackedBytes,
    ) -> PyResult<Batch> {
        let board = Board::new(files, ranks).map_err(exception)?;
        if codes.len() != white_to_move.len() * board.area() {
            return Err(InputError::new_err("there must be one turn for each board"));
        }
        let mut squares: Vec<Square> = board.squares().collect();
        squares.sort_by_key(|&square| place_of(board, square));
        Ok(Batch(Form::Boards { board, squares, codes, white_to_move }))
    }
}

impl Batch {
    pub(crate) fn len(&self) -> usize {
        match &self.0 {
            Form::Fens(fens) => fens.len(),
            Form::Boards { white_to_move, .. } => white_to_move.len(),
        }
    }

    pub(crate) fn position(
        &self,
        place: usize,
        game: &GameChoice,
    ) -> Result<Position, Box<dyn Error + Send + Sync>> {
        match &self.0 {
            Form::Fens(fens) => Ok(fens[place].read(game)?),
            Form::Boards { board, squares, codes, white_to_move } => {
                let mut builder = game.builder(*board).ok_or("the game has another board")?;
                for (&square, &code) in squares.iter().zip(&codes[place * squares.len()..]) {
                    if let Some(piece) = piece_of(code.cast_signed())? {
                        builder.put(square, piece);
                    }
                }
                Ok(builder
                    .turn(if white_to_move[place] != 0 { Color::White } else { Color::Black })
                    .build()?)
            }
        }
    }

    /// Fails at the first that is illegal.
    fn all(&self) -> impl Iterator<Item = PyResult<Position>> {
        let refusal = |place, error| InputError::new_err(format!("position {place}: {error}"));
        (0..self.len()).map(move |place| {
            self.position(place, &GameChoice::default()).map_err(|error| refusal(place, error))
        })
    }
}

fn piece_of(code: i8) -> Result<Option<Piece>, &'static str> {
    let Some(place) = usize::from(code.unsigned_abs()).checked_sub(1) else { return Ok(None) };
    let &role = ROLES.get(place).ok_or("a square's code is not from -6 to 6")?;
    Ok(Some(Piece { color: if code > 0 { Color::White } else { Color::Black }, role }))
}

#[pyfunction]
pub(crate) fn to_fens(py: Python, batch: &Batch) -> PyResult<Vec<String>> {
    py.detach(|| batch.all().map(|position| Ok(position?.to_string())).collect())
}

/// The ranks and files of the board, the codes of the squares, and the turns.
type Packed<'py> = ((usize, usize), Bound<'py, PyByteArray>, Bound<'py, PyByteArray>);

#[pyfunction]
pub(crate) fn to_boards<'py>(py: Python<'py>, batch: &Batch) -> PyResult<Packed<'py>> {
    let board = batch.all().next().transpose()?.map_or(Board::default(), |first| first.board());
    let (mut codes, mut turns) = (vec![0; batch.len() * board.area()], Vec::with_capacity(batch.len()));
    py.detach(|| {
        for (position, codes) in batch.all().zip(codes.chunks_mut(board.area())) {
            let position = position?;
            if position.board() != board {
                let (place, other) = (turns.len(), position.board());
                return Err(InputError::new_err(format!(
                    "position {place} is on {other}, but the first on {board}"
                )));
            }
            for (square, piece) in
                board.squares().filter_map(|square| Some((square, position.piece_at(square)?)))
            {
                let sign = if piece.color == Color::White { 1 } else { -1 };
                codes[place_of(board, square)] = (sign * code_of(piece.role)).cast_unsigned();
            }
            turns.push(u8::from(position.turn() == Color::White));
        }
        Ok(())
    })?;
    Ok(((board.ranks(), board.files()), PyByteArray::new(py, &codes), PyByteArray::new(py, &turns)))
}
