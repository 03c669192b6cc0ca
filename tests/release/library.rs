//! Positions, probing and errors, as the release's docs/library.md and guide show them.

use std::error::Error as _;
use std::fs;

use minitb::{
    Army, Board, Color, Configuration, Diagram, Error, Metric, Move, PawnRanks, Piece, Pieces, Position,
    PositionBuilder, Prober, Role, Selection, Square, Stats, Tablebase, Value, Wdl, generate,
};

use crate::common::{assert_fails, read, scratch};
use crate::fixture::{FAST, MIDDLE, SHRUNK, WDL, with_rook_file};

/// White mates in two, by promoting to a rook.
const PROMOTION: &str = "4/k1P1/2K1/4 w";
/// KRvK on 3x3.
const ROOK: &str = "k2/3/1KR w";

#[test]
fn positions_are_parsed_or_built() {
    let board: Board = read("4x4");
    let mut builder = PositionBuilder::new(board);
    let men = [
        (0, 2, Color::Black, Role::King),
        (2, 1, Color::White, Role::King),
        (2, 2, Color::White, Role::Pawn),
    ];
    for (file, rank, color, role) in men {
        let square: Square = board.square(file, rank).unwrap();
        builder.put(square, Piece { color, role });
    }
    assert_eq!(builder.turn(Color::White).build().unwrap(), read(PROMOTION));
    assert_eq!(read::<Configuration>("KRPvKN").white, read::<Army>("KRP"));

    assert_fails!("k3/4/1X2/3K w".parse::<Position>(), Error::Syntax(_));
    assert_fails!("k2R/4/4/3K w".parse::<Position>(), Error::Illegal(_));
    assert_fails!("9x4".parse::<Board>(), Error::Limit(_));
}

#[test]
fn moves_are_listed_parsed_played_and_written() {
    let position: Position = read(PROMOTION);
    let played: Move = position.parse_move("c4=N").unwrap();
    assert!(position.legal_moves(Pieces::ALL).any(|legal| legal == played));
    assert_eq!([position.san(played), position.uci(played)], ["c4=N+", "c3c4n"]);
    assert_eq!(position.after(played).unwrap(), read("2N1/k3/2K1/4 b"));
    assert_fails!(position.parse_move("Kb2"), Error::Illegal(_));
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
fn an_evaluation_says_what_is_certain() {
    let (folders, position) = ([FAST.copy(), WDL.copy()], read(ROOK));
    let (both, only_results) = (Tablebase::open_all(&folders, Pieces::ALL), Tablebase::open(&folders[1]));
    let exact = both.evaluate(&position).unwrap();
    let distance = exact.distance.unwrap();
    assert_eq!((exact.result, exact.value()), (Wdl::Win, Some(Value::Win(1))));
    assert_eq!((distance.metric, distance.plies, distance.is_exact), (Metric::Dtm, 1, true));
    let analysis = both.analyse(&position).unwrap();
    assert_eq!([analysis.evaluation(), analysis.moves[0].evaluation()], [Some(exact); 2]);

    let longer = read("1k1/3/K1R w");
    let result = both.evaluate_in(&longer, Metric::Wdl).unwrap();
    assert_eq!((result.result, result.value()), (Wdl::Win, None));
    assert_eq!(only_results.evaluate(&longer).unwrap(), result);
    assert_fails!(only_results.value(&longer), Error::Missing { .. });
    assert_eq!(only_results.tables_in(position.board(), Metric::Wdl).unwrap().len(), 66);
}

#[test]
fn a_prober_answers_as_the_tablebase_does() {
    let (folder, positions) = (FAST.copy(), [read(ROOK), read("k2/3/1KP b")]);
    let tablebase = Tablebase::open(&folder);
    let prober = Prober::new(&tablebase).moves().metric(Metric::Dtm).threads(1).observer(&());
    let probes = prober.run(&positions).unwrap();
    for (place, position) in positions.iter().enumerate() {
        assert_eq!(probes.evaluate(place).unwrap(), tablebase.evaluate(position).unwrap());
        assert_eq!(probes.analyse(place).unwrap().value, tablebase.value(position).ok());
    }
}

#[test]
fn one_tablebase_is_shared_between_threads() {
    let folder = FAST.copy();
    let tablebase = Tablebase::open(&folder);
    let value = std::thread::scope(|scope| scope.spawn(|| tablebase.value(&read(ROOK))).join());
    assert_eq!(value.unwrap().unwrap(), Value::Win(1));
}

#[test]
fn a_diagram_is_shown_as_svg() {
    let (folder, position) = (FAST.copy(), read(ROOK));
    let analysis = Tablebase::open(&folder).analyse(&position).unwrap();
    let plain = Diagram::new(&position).to_string();
    assert!(plain.starts_with("<svg "));
    assert_ne!(Diagram::new(&position).bottom(Color::Black).to_string(), plain);
    assert_ne!(Diagram::new(&position).answered_by(&analysis).to_string(), plain);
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
