//! The library's boards, pieces, material, positions, moves and selections.

use clap::ValueEnum;
use minitb::{Army, Board, Color, Configuration, Error, PawnRanks, Piece, Pieces, Position, Role, Selection};

use crate::common::{assert_fails, read};

/// White mates in two, by promoting to a rook.
const PROMOTION: &str = "4/k1P1/2K1/4 w";

#[test]
fn boards_and_squares() {
    let board = Board::new(3, 4).unwrap();
    assert_eq!((board.files(), board.ranks(), board.area()), (3, 4, 12));
    assert_eq!((board, board.to_string()), (read("3x4"), "3x4".into()));
    assert_eq!(Board::default(), read("4x4"));
    assert!(read::<Board>("3x8") < read("4x3"));

    let square = board.square(2, 1).unwrap();
    assert_eq!((square.index(), board.file_of(square), board.rank_of(square)), (5, 2, 1));
    assert_eq!(board.name_of(square), "c2");
    assert_eq!(board.square(3, 0), None);
    assert!(board.squares().map(|square| square.index()).eq(0..12) && board.squares().is_sorted());

    assert_fails!(Board::new(2, 4), Error::Limit(_));
    assert_fails!("9x4".parse::<Board>(), Error::Limit(_));
    assert_fails!("4".parse::<Board>(), Error::Syntax(_));
}

#[test]
fn colours_and_roles() {
    for color in [Color::White, Color::Black] {
        let (number, other, letter) = match color {
            Color::White => (0, Color::Black, 'N'),
            Color::Black => (1, Color::White, 'n'),
        };
        assert_eq!(
            (color as u8, !color, Piece { color, role: Role::Knight }.letter()),
            (number, other, letter)
        );
    }
    for role in Role::ALL {
        let letter = match role {
            Role::King => 'K',
            Role::Queen => 'Q',
            Role::Rook => 'R',
            Role::Bishop => 'B',
            Role::Knight => 'N',
            Role::Pawn => 'P',
        };
        assert_eq!((role.letter(), Role::from_letter(letter.to_ascii_lowercase())), (letter, Some(role)));
        assert_eq!("KQRBNP".find(letter), Some(role as usize));
    }
    assert!(Role::ALL.is_sorted());
    assert_eq!(Role::from_letter('X'), None);
}

#[test]
fn sets_of_pieces() {
    let pieces: Pieces = read("pr");
    assert_eq!(pieces.to_string(), "KRP");
    assert!(pieces.contains(Role::King) && pieces.contains(Role::Rook) && !pieces.contains(Role::Queen));
    assert_eq!([Pieces::default(), read("QRBNP")], [Pieces::ALL; 2]);
    assert!(pieces < Pieces::ALL);

    assert_fails!("QX".parse::<Pieces>(), Error::Syntax(_));
    assert_fails!("P".parse::<Pieces>(), Error::Usage(_));
}

#[test]
fn armies_and_configurations() {
    let army: Army = read("kprp");
    assert_eq!(army.to_string(), "KRPP");
    assert_eq!(
        (army.men(), army.pawns(), Role::ALL.map(|role| army.count(role))),
        (4, 2, [1, 0, 1, 0, 0, 2])
    );
    assert_eq!([Army::default(), read("K")], [Army::KING; 2]);

    let configuration = Configuration { white: army, black: read("KP") };
    assert_eq!((configuration, configuration.men(), configuration.pawns()), (read("KRPPvKP"), 6, 3));
    assert_eq!(configuration.twin().to_string(), "KPvKRPP");
    assert!(["KvKQ", "KPvK", "KRvK", "KRvKB", "KQvK"].map(read::<Configuration>).is_sorted());

    assert_fails!("RP".parse::<Army>(), Error::Syntax(_));
    assert_fails!("KRvB".parse::<Configuration>(), Error::Syntax(_));
}

#[test]
fn positions() {
    let position: Position = read("4/k1P1/2K1/4 b - - 0 1");
    let board = position.board();
    assert_eq!((board, position.turn(), position.men()), (read("4x4"), Color::Black, 3));
    assert_eq!(position.configuration(), read("KvKP"));
    let on_c = |rank| position.piece_at(board.square(2, rank).unwrap());
    assert_eq!([on_c(2), on_c(3)], [Some(Piece { color: Color::White, role: Role::Pawn }), None]);
    assert_eq!(format!("{position}; {position:#}"), "4/k1P1/2K1/4 b; 4/k1P1/2K1/4 b - - 0 1");

    let state = |position: Position| [position.is_check(), position.is_checkmate(), position.is_stalemate()];
    assert_eq!(state(read("k2R/4/4/3K b")), [true, false, false]);
    assert_eq!(state(read("k2R/4/1K2/4 b")), [true, true, false]);
    assert_eq!(state(read("2Q1/k3/2K1/4 b")), [false, false, true]);

    assert_fails!("k3/4/1X2/3K w".parse::<Position>(), Error::Syntax(_));
    assert_fails!("k2R/4/4/3K w".parse::<Position>(), Error::Illegal(_));
    assert_fails!("k1/2/2/1K w".parse::<Position>(), Error::Limit(_));
}

#[test]
fn moves() {
    let position: Position = read(PROMOTION);
    let listed =
        |pieces| Vec::from_iter(position.legal_moves(pieces).map(|legal| position.uci(legal))).join(" ");
    assert_eq!(listed(Pieces::ALL), "c2b1 c2c1 c2d1 c2d2 c2d3 c3c4q c3c4r c3c4b c3c4n");
    assert_eq!(listed(read("RP")), "c2b1 c2c1 c2d1 c2d2 c2d3 c3c4r");

    let played = position.parse_move("c3c4n").unwrap();
    assert_eq!((position.san(played), position.parse_move("c4=N").unwrap()), ("c4=N+".into(), played));
    assert_eq!([played.from(), played.to()].map(|square| position.board().name_of(square)), ["c3", "c4"]);
    assert_eq!((played.role(), played.promotion()), (Role::Pawn, Some(Role::Knight)));
    assert!(played.is_conversion() && !played.is_capture());
    assert_eq!(position.after(played).unwrap(), read("2N1/k3/2K1/4 b"));

    let capture = read::<Position>("k3/4/4/2rK w").parse_move("Kxc1").unwrap();
    assert!(capture.is_capture() && capture.is_conversion() && capture.promotion().is_none());

    assert_fails!(position.after(capture), Error::Illegal(_));
    assert_fails!(position.parse_move("Kb2"), Error::Illegal(_));
    assert_fails!(position.parse_move("resign"), Error::Syntax(_));
    assert_fails!(position.parse_move("c4"), Error::Syntax(_));
}

#[test]
fn selections() {
    let mut selection = Selection::default();
    assert_eq!((selection.board, selection.pieces), (Board::default(), Pieces::ALL));
    assert_eq!([selection.men, selection.pawns, selection.per_side], [None; 3]);
    assert!(selection.possible.is_none() && selection.named.is_empty());
    assert_eq!([selection.pawn_ranks, PawnRanks::default()], [PawnRanks::All; 2]);

    (selection.board, selection.men) = (read("3x3"), Some(4));
    assert_eq!(selection, Selection::through(read("3x3"), 4));
    (selection.men, selection.named) = (None, vec![read("KRvK")]);
    assert_eq!(selection, Selection::named(read("3x3"), [read("KRvK")]));

    assert!(PawnRanks::Middle < PawnRanks::All);
    for (ranks, name) in [(PawnRanks::Middle, "middle"), (PawnRanks::All, "all")] {
        assert_eq!(<PawnRanks as ValueEnum>::from_str(name, false), Ok(ranks));
        assert_eq!(ranks.to_possible_value().unwrap().get_name(), name);
    }
}
