//! The release's public items with their exact types and traits. The compiler is the test.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{AddAssign, Not};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;

use minitb::{
    Analysis, Army, Board, Color, Configuration, Error, Move, PawnRanks, Piece, Pieces, Position, RankedMove,
    Result, Role, Selection, Square, Stats, TableInfo, Tablebase, Value,
};

/// Compiles only if each of the types has all of the traits.
macro_rules! implement {
    ($($type:ty),+: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

/// Compiles only if each field can be read and written as its type.
macro_rules! fields {
    ($owner:ty { $($field:ident: $type:ty),+ }) => {
        $(const _: fn(&mut $owner) -> &mut $type = |owner| &mut owner.$field;)+
    };
}

implement!(
    Analysis, Army, Board, Color, Configuration, Move, PawnRanks, Piece, Pieces, Position, RankedMove, Role,
    Selection, Square, Stats, TableInfo, Value:
    Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
);
implement!(Army, Board, Configuration, PawnRanks, Pieces, Role, Square, Value: Copy + Ord + Hash);
implement!(Color, Move, Piece, Position: Copy + Eq + Hash);
implement!(Selection, Stats: Eq);
implement!(RankedMove: Copy);
implement!(Army, Board, PawnRanks, Pieces, Selection, Stats: Default);
implement!(Army, Board, Configuration, Pieces, Position: Display + FromStr<Err = Error>);
implement!(Value: Display);
implement!(Color: Not<Output = Color>);
implement!(PawnRanks: clap::ValueEnum);
implement!(Stats: for<'a> AddAssign<&'a Stats> + for<'a> Sum<&'a Stats>);
implement!(Error: std::error::Error);
implement!(Error, Tablebase: Send + Sync + Unpin + 'static);

fields!(Piece { color: Color, role: Role });
fields!(Configuration { white: Army, black: Army });
fields!(Selection { board: Board, pieces: Pieces, pawn_ranks: PawnRanks, named: Vec<Configuration> });
fields!(Selection { men: Option<usize>, pawns: Option<usize>, per_side: Option<usize>, possible: Option<Army> });
fields!(Analysis { position: Position, value: Option<Value>, moves: Vec<RankedMove>, missing: Vec<Configuration> });
fields!(RankedMove { played: Move, after: Position });
fields!(TableInfo { configuration: Configuration, pawn_ranks: PawnRanks, stats: Stats, bytes: u64 });

const _: fn() -> ExitCode = minitb::cli::main;
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
const _: fn(Result<u8, ()>) -> std::result::Result<u8, ()> = |result| result;

const _: fn(Error) -> bool = |error| {
    matches!(
        error,
        Error::Syntax(_) | Error::Illegal(_) | Error::Usage(_) | Error::Limit(_) | Error::Failed(_)
    )
};
const _: fn(Error) = |error| match error {
    Error::Missing { board, configuration, pieces, .. } => {
        let _: (Board, Configuration, Pieces) = (board, configuration, pieces);
    }
    Error::Damaged { path, problem, .. } => drop::<(PathBuf, String)>((path, problem)),
    Error::LaterFormat { path, version, .. } => drop::<(PathBuf, u32)>((path, version)),
    Error::Io { action, path, source, .. } => {
        drop::<(&'static str, PathBuf, std::io::Error)>((action, path, source));
    }
    _ => {}
};
const _: Error = Error::Stopped;

const _: fn(usize, usize) -> Result<Board> = Board::new;
const _: [fn(Board) -> usize; 3] = [Board::files, Board::ranks, Board::area];
const _: fn(Board, usize, usize) -> Option<Square> = Board::square;
const _: [fn(Board, Square) -> usize; 2] = [Board::file_of, Board::rank_of];
const _: fn(Board, Square) -> String = Board::name_of;
const _: fn(Square) -> usize = Square::index;

const _: [Role; 6] = Role::ALL;
const _: fn(Role) -> char = Role::letter;
const _: fn(char) -> Option<Role> = Role::from_letter;
const _: fn(Piece) -> char = Piece::letter;
const _: fn(Pieces) -> bool = |pieces| matches!(pieces, Pieces::ALL);
const _: fn(Pieces, Role) -> bool = Pieces::contains;

const _: fn(Army) -> bool = |army| matches!(army, Army::KING);
const _: fn(Army, Role) -> usize = Army::count;
const _: [fn(Army) -> usize; 2] = [Army::men, Army::pawns];
const _: [fn(Configuration) -> usize; 2] = [Configuration::men, Configuration::pawns];
const _: fn(Configuration) -> Configuration = Configuration::twin;
const _: fn(Board, usize) -> Selection = Selection::through;

const _: fn(Move) -> Role = Move::role;
const _: [fn(Move) -> Square; 2] = [Move::from, Move::to];
const _: [fn(Move) -> bool; 2] = [Move::is_capture, Move::is_conversion];
const _: fn(Move) -> Option<Role> = Move::promotion;

const _: fn(&Position) -> Board = Position::board;
const _: fn(&Position) -> Color = Position::turn;
const _: fn(&Position) -> usize = Position::men;
const _: fn(&Position, Square) -> Option<Piece> = Position::piece_at;
const _: fn(&Position) -> Configuration = Position::configuration;
const _: [fn(&Position) -> bool; 3] = [Position::is_check, Position::is_checkmate, Position::is_stalemate];
const _: fn(&Position, Move) -> Result<Position> = Position::after;
const _: [fn(&Position, Move) -> String; 2] = [Position::uci, Position::san];
const _: fn(&Position, &str) -> Result<Move> = Position::parse_move;

const _: [fn(u16) -> Value; 2] = [Value::Loss, Value::Win];
const _: [fn(Value) -> Option<u16>; 2] = [Value::plies, Value::moves];
const _: fn(Value) -> Value = Value::for_parent;
const _: fn(&RankedMove) -> Option<Value> = RankedMove::value;

const _: fn(&Stats) -> &[u64] = Stats::histogram;
const _: [fn(&Stats) -> u64; 4] = [Stats::legal, Stats::wins, Stats::draws, Stats::losses];
const _: [fn(&Stats) -> u64; 3] = [Stats::checkmates, Stats::stalemates, Stats::ply_sum];
const _: [fn(&Stats) -> u16; 2] = [Stats::longest_win, Stats::longest_loss];

const _: fn(&Tablebase, Board) -> Result<Vec<TableInfo>> = Tablebase::tables;
const _: fn(&Tablebase, &Position) -> Result<Value> = Tablebase::value;
const _: fn(&Tablebase, &Position) -> Result<Analysis> = Tablebase::analyse;
const _: fn(&Tablebase, &Position) -> Result<Vec<Move>> = Tablebase::best_line;

/// No pointer can name an `impl Trait`, so callers with the release's bounds stand in for these.
#[expect(dead_code, reason = "they only have to compile")]
mod generic {
    use super::*;

    fn generate(selection: &Selection, folder: impl AsRef<Path>) -> Result<()> {
        minitb::generate(selection, folder)
    }

    fn open(folder: impl AsRef<Path>) -> Tablebase {
        Tablebase::open(folder)
    }

    fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>, pieces: Pieces) -> Tablebase {
        Tablebase::open_all(folders, pieces)
    }

    fn named(board: Board, configurations: impl IntoIterator<Item = Configuration>) -> Selection {
        Selection::named(board, configurations)
    }

    fn squares(board: Board) -> impl Iterator<Item = Square> + Clone + Send + Sync {
        Board::squares(board)
    }

    fn legal_moves(position: &Position) -> impl Iterator<Item = Move> + Clone + Send + Sync + use<> {
        Position::legal_moves(position, Pieces::ALL)
    }

    fn best_moves(analysis: &Analysis) -> impl Iterator<Item = &RankedMove> + Send + Sync {
        Analysis::best_moves(analysis)
    }
}
