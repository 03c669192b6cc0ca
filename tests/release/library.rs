//! A program written against the release's library gets the same answers and the same errors.

use std::error::Error as _;
use std::fs;
use std::str::FromStr;

use clap::ValueEnum;
use minitb::{
    Army, Board, Color, Configuration, Error, PawnRanks, Piece, Pieces, Position, Role, Selection, Stats,
    Tablebase, Value, generate,
};

use crate::common::scratch;
use crate::fixture::{FAST, MIDDLE, SHRUNK, with_rook_file};

/// White mates in two, by promoting to a rook.
const PROMOTION: &str = "4/k1P1/2K1/4 w";
/// KRvK on 3x3.
const ROOK: &str = "k2/3/1KR w";

macro_rules! assert_fails {
    ($result:expr, $error:pat $(if $guard:expr)?) => {
        let result = $result;
        assert!(matches!(&result, Err($error) $(if $guard)?), "{result:?}");
    };
}

#[track_caller]
fn read<T: FromStr<Err = Error>>(text: &str) -> T {
    text.parse().unwrap()
}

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
fn values() {
    let rising = [Value::Loss(0), Value::Loss(4), Value::Draw, Value::Win(5), Value::Win(1)];
    assert!(rising.is_sorted_by(|worse, better| worse < better));
    assert_eq!(rising.map(Value::moves), [Some(0), Some(2), None, Some(3), Some(1)]);
    for value in rising {
        let (plies, for_parent) = match value {
            Value::Loss(plies) => (Some(plies), Value::Win(plies + 1)),
            Value::Draw => (None, Value::Draw),
            Value::Win(plies) => (Some(plies), Value::Loss(plies + 1)),
        };
        assert_eq!((value.plies(), value.for_parent()), (plies, for_parent));
    }
    assert!(Value::Win(17).to_string().contains("17"));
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

#[test]
fn generating_keeps_to_the_limits() {
    let mut selection = Selection::through(read("3x3"), 5);
    (selection.pawns, selection.per_side, selection.possible) = (Some(1), Some(2), Some(read("KP")));
    (selection.pieces, selection.pawn_ranks) = (read("RP"), PawnRanks::Middle);
    let folder = scratch();
    generate(&selection, &folder).unwrap();

    let tables = Tablebase::open_all([&folder], selection.pieces).tables(selection.board).unwrap();
    let mut names = Vec::from_iter(tables.iter().map(|table| table.configuration.to_string()));
    names.sort();
    assert_eq!(names, ["KPvK", "KPvKR", "KRvK", "KRvKP", "KRvKR", "KvK", "KvKP", "KvKR"]);
    let mut with_pawns = tables.iter().filter(|table| table.configuration.pawns() > 0);
    assert!(with_pawns.all(|table| table.pawn_ranks == PawnRanks::Middle));
}

#[test]
fn generating_fails_by_cause() {
    let folder = scratch();
    let too_large = Selection::named(read("8x8"), [read("KQRBNvKQRBN")]);
    assert_fails!(generate(&too_large, &folder), Error::Memory { .. });
    assert_fails!(generate(&Selection::through(read("3x3"), 10), &folder), Error::Limit(_));

    let mut selection = Selection::through(read("3x3"), 3);
    let file = folder.path().join("file");
    fs::write(&file, "in the way").unwrap();
    assert_fails!(
        generate(&selection, &file),
        error @ Error::Io { path, .. } if path.starts_with(&file) && error.source().is_some()
    );

    selection.named = vec![read("KRvKB")];
    assert_fails!(generate(&selection, &folder), Error::Usage(_));
}

#[test]
fn probing_and_statistics() {
    let folder = scratch();
    generate(&Selection::through(Board::default(), 3), &folder).unwrap();
    let position: Position = read(PROMOTION);
    for tablebase in [Tablebase::open(&folder), Tablebase::open(&folder).with_cache(8 << 20)] {
        assert_eq!(tablebase.value(&position).unwrap(), Value::Win(3));

        let analysis = tablebase.analyse(&position).unwrap();
        assert_eq!((analysis.position, analysis.value), (position, Some(Value::Win(3))));
        assert!(analysis.missing.is_empty());
        let plies = Vec::from_iter(analysis.moves.iter().map(|ranked| ranked.value().unwrap().plies()));
        assert_eq!(plies, [Some(3), Some(11), Some(13), None, None, None, None, None, None]);
        let best = analysis.moves[0];
        assert_eq!((best.after, best.value()), (read("2R1/k3/2K1/4 b"), Some(Value::Win(3))));
        assert!(analysis.best_moves().map(|ranked| ranked.played).eq([best.played]));

        let line = tablebase.best_line(&position).unwrap();
        assert_eq!(
            Vec::from_iter(line.iter().map(|&played| position.uci(played))),
            ["c3c4r", "a3a2", "c4a4"]
        );
        assert_eq!(tablebase.best_line(&read("k3/4/4/2BK w")).unwrap(), []);
    }

    let tables = Tablebase::open(&folder).tables(Board::default()).unwrap();
    assert!(tables.len() == 11 && tables.is_sorted_by_key(|table| table.configuration.men()));
    assert!(tables.iter().all(|table| table.pawn_ranks == PawnRanks::All && table.bytes > 0));
    let mut sum: Stats = tables[1..].iter().map(|table| &table.stats).sum();
    assert_eq!([sum.legal(), sum.wins(), sum.draws(), sum.losses()], [3378, 798, 1889, 691]);
    assert_eq!([sum.checkmates(), sum.stalemates(), sum.ply_sum()], [19, 49, 11758]);
    assert_eq!([sum.longest_win(), sum.longest_loss()], [23, 22]);
    assert_eq!((sum.histogram().len(), sum.histogram()[0]), (24, 19));
    sum += &tables[0].stats;
    assert_eq!([sum.legal(), Stats::default().legal()], [3378 + 21, 0]);
}

#[test]
fn a_list_of_folders_is_searched_for_one_game() {
    let folders = [FAST.copy(), SHRUNK.copy()];
    let count =
        |pieces, board| Tablebase::open_all(&folders, read(pieces)).tables(read(board)).unwrap().len();
    assert_eq!([count("QRBNP", "3x3"), count("QRBNP", "3x4"), count("RP", "3x4")], [66, 0, 15]);
}

#[test]
fn a_missing_table_is_named() {
    let (folder, position) = (scratch(), read("k4/5/5/1R3/4K b"));
    let tablebase = Tablebase::open(&folder);
    assert_fails!(
        tablebase.value(&position),
        Error::Missing { board, configuration, pieces, .. }
            if (*board, *configuration, *pieces) == (read("5x5"), read("KvKR"), Pieces::ALL)
    );
    assert_fails!(tablebase.best_line(&position), Error::Missing { .. });

    let analysis = tablebase.analyse(&position).unwrap();
    assert_eq!((analysis.value, analysis.moves[0].value(), analysis.best_moves().count()), (None, None, 0));
    assert_eq!(analysis.missing, [read("KvKR"), read("KRvK")]);

    let (middle, first_rank_pawn) = (MIDDLE.copy(), read("k2/3/1KP w"));
    assert_fails!(Tablebase::open(&middle).value(&first_rank_pawn), Error::Missing { .. });
    assert_fails!(Tablebase::open_all([&folder], read("QP")).analyse(&position), Error::Illegal(_));
}

#[test]
fn a_damaged_file_is_named() {
    let (folder, file) = with_rook_file(b"not a table");
    let (tablebase, position) = (Tablebase::open(&folder), read(ROOK));
    assert_fails!(tablebase.value(&position), Error::Damaged { path, .. } if *path == file);
    assert_fails!(tablebase.analyse(&position), Error::Damaged { .. });
    assert_fails!(tablebase.best_line(&position), Error::Damaged { .. });
    assert_fails!(tablebase.tables(position.board()), Error::Damaged { .. });
}

#[test]
fn a_file_of_a_later_format_is_not_called_damaged() {
    let start = [b"minitb\r\n".as_slice(), &1000u32.to_le_bytes(), &0u32.to_le_bytes()].concat();
    let (folder, file) = with_rook_file(&[&start[..], &crc32fast::hash(&start).to_le_bytes()].concat());
    assert_fails!(
        Tablebase::open(&folder).value(&read(ROOK)),
        Error::LaterFormat { path, version: 1000, .. } if *path == file
    );
}
