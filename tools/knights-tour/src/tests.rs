//! Finding and counting against plain search and published figures, and checking against faults.

use crate::board::{Board, Square};
use crate::check::check;
use crate::count::count;
use crate::error::Error;
use crate::find::find;
use crate::theory;
use crate::tour::Tour;
use crate::write::{Format, write};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn boards(longest: i32) -> impl Iterator<Item = Board> {
    (1..=longest).flat_map(move |files| (1..=longest).map(move |ranks| Board { files, ranks }))
}

/// The tours that go on from a path, by trying every move.
fn plain_count(board: Board, path: &mut Vec<Square>) -> u128 {
    let mut tours = u128::from(path.len() == board.area());
    for next in board.leaps(path[path.len() - 1]) {
        if !path.contains(&next) {
            path.push(next);
            tours += plain_count(board, path);
            path.pop();
        }
    }
    tours
}

#[test]
fn small_boards_agree_with_plain_search() {
    for board in boards(8).filter(|board| board.area() <= 24 && board.sides() != (4, 6)) {
        let mut total = 0;
        for start in board.squares() {
            let tours = plain_count(board, &mut vec![start]);
            match find(board, start, false, 0) {
                Ok(_) => assert!(tours > 0, "{board} {start}"),
                Err(error) => assert!(tours == 0 && matches!(error, Error::NoTour(_)), "{board} {start}"),
            }
            total += tours;
        }
        assert_eq!(count(board, false).unwrap(), total, "{board}");
    }
}

#[test]
fn counts_are_the_published_ones() {
    for (size, closed, tours) in [
        ("5x5", false, 1728),
        ("6x6", true, 9862),
        ("3x10", true, 16),
        ("3x12", true, 176),
        ("14x3", true, 1536),
        ("3x16", true, 15_424),
        ("99x99", true, 0),
    ] {
        assert_eq!(count(board(size), closed).unwrap(), tours, "{size}");
    }
    assert!(count(board("8x8"), true).unwrap_err().to_string().contains("too large to count"));
}

#[test]
#[ignore = "takes ten seconds with --release"]
fn the_open_tours_of_6x6_are_the_published_number() {
    assert_eq!(count(board("6x6"), false).unwrap(), 6_637_920);
}

/// A `Tour` is valid by construction, so what is left to check is its kind and its start.
fn assert_finds(board: Board, start: Square, seed: u64) {
    for closed in [false, true] {
        // Of two squares that have one other move each, the second to be visited ends the tour.
        let must_close =
            !closed && board.leaps(start).filter(|&to| board.leaps(to).count() == 2).count() >= 2;
        let is_ruled_out =
            theory::against_board(board, closed).or(theory::against_start(board, start)).is_some();
        match find(board, start, closed, seed) {
            Ok(tour) if must_close => assert_eq!(tour.ends().0, start, "{board}"),
            Ok(tour) => assert_eq!((tour.ends().0, tour.is_closed()), (start, closed), "{board}"),
            Err(Error::NoTour(_)) if is_ruled_out || matches!(board.sides(), (3, 7 | 8)) => {}
            Err(error) => panic!("{board} from {start}: {error}"),
        }
    }
}

#[test]
fn a_tour_is_found_wherever_theory_allows_one() {
    let mut random = fastrand::Rng::with_seed(1);
    let long = ["3x1001", "1002x3", "4x1000", "1001x4", "5x999", "201x199"].map(board);
    for board in boards(24).chain(long) {
        assert_finds(board, board.square(random.usize(..board.area())), random.u64(..));
    }
}

/// Up to 23, a side has every length of core, with blocks on neither, either and both sides of it.
#[test]
#[ignore = "tries every start on 529 boards: run it with --release"]
fn every_start_of_every_shape_of_core_works() {
    boards(23).for_each(|board| board.squares().for_each(|start| assert_finds(board, start, 0)));
}

#[test]
fn turns_and_crossings_agree_with_comparing_every_pair() {
    for (size, closed) in [("3x4", false), ("8x8", true), ("13x9", false), ("14x15", true)] {
        let tour = find(board(size), Square::A1, closed, 0).unwrap();
        let points: Vec<_> = tour.squares().iter().cycle().map(|at| (at.file, at.rank)).take(999).collect();
        let moves = tour.squares().len() - usize::from(!closed);
        let is_straight =
            |at: &[(i32, i32)]| (at[0].0 + at[2].0, at[0].1 + at[2].1) == (2 * at[1].0, 2 * at[1].1);
        let turns =
            points.windows(3).take(moves - usize::from(!closed)).filter(|at| !is_straight(at)).count();
        // Crossings lie at thirds, quarters or fifths of a move, so sixtieths find them all.
        let inner_points = |at: &[(i32, i32)]| -> Vec<_> {
            (1..60).map(|t| (at[0].0 * t + at[1].0 * (60 - t), at[0].1 * t + at[1].1 * (60 - t))).collect()
        };
        let mut drawn: Vec<_> = points.windows(2).take(moves).flat_map(inner_points).collect();
        drawn.sort_unstable();
        let crossings =
            drawn.chunk_by(|one, other| one == other).map(|at| at.len() * (at.len() - 1) / 2).sum();
        assert_eq!((tour.turns(), tour.crossings()), (turns, crossings), "{size}");
    }
}

fn written(tour: &Tour, format: Format) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes, tour, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn what_is_written_reads_back() {
    let tour = find(board("800x15"), "ab3".parse().unwrap(), true, 0).unwrap();
    assert_eq!(tour.ends().0, "28,3".parse().unwrap());
    for format in [Format::Grid, Format::Moves] {
        assert_eq!(check(&written(&tour, format), None, true).unwrap().squares(), tour.squares());
    }
    let again = written(&tour, Format::Moves) + "ab3";
    assert_eq!(check(&again, None, true).unwrap().squares(), tour.squares());

    let svg = written(&tour, Format::Svg);
    let parts = svg.lines().filter_map(|line| line.strip_prefix("<polyline points=\"")?.strip_suffix("\"/>"));
    let mut points: Vec<&str> = parts.flat_map(|part| part.split(' ')).collect();
    points.dedup();
    assert_eq!(check(&points.join("\n"), None, true).unwrap().crossings(), tour.crossings());
}

const GRID: &str = "3 6 11 8\n12 9 2 5\n1 4 7 10\n";
const MOVES: &str = "a1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2";

#[test]
fn a_tour_is_read_in_its_usual_spellings() {
    let expected = check(GRID, None, false).unwrap();
    for text in [
        MOVES,
        &MOVES.to_uppercase().replace(' ', " -> "),
        &MOVES.replace(' ', "-"),
        &MOVES.split(' ').zip(1..).map(|(to, step)| format!("{step}. N{to}\r\n")).collect::<String>(),
        "# from zero\r[[2, 5, 10, 7],\r[11, 8, 1, 4],\r\r[0, 3, 6, 9]]",
        "+--+\n| 03 | 06 | 11 | 08 |\n+--+\n12;9;2;5;\n\"1\"\t4.0\t7\t10",
        "1,1\n3,2\n1,3\n2,1\n4,2\n2,3\n3,1\n4,3\n2,2\n4,1\n3,3\n1,2",
    ] {
        assert_eq!(check(text, None, false).unwrap().squares(), expected.squares(), "{text}");
    }
}

#[test]
fn the_first_fault_is_named() {
    let fault = |text: &str, size: Option<&str>, closed| check(text, size.map(board), closed).err().unwrap();
    for (error, cause) in [
        (fault(&MOVES.replace("d2 b3", "b3 d2"), None, false), "step 5: b1 to b3 is not a knight's move"),
        (fault(&MOVES.replace("a3", "a1"), None, false), "step 3: a1 was already visited at step 1"),
        (fault(&MOVES.replace(" a2", ""), None, false), "step 12 is missing: the path ends without a2"),
        (fault(&format!("{MOVES} a1"), None, false), "step 13: a2 to a1 is not"),
        (fault(MOVES, Some("3x4"), false), "step 5: d2 is off the 3x4 board"),
        (fault(MOVES, None, true), "step 13: a2 back to a1 is not"),
        (fault(&GRID.replace('8', "9"), None, false), "step 8 is missing"),
        (fault(&GRID.replace('9', "8"), None, false), "step 8 is on both b2 and d3"),
        (fault(&GRID.replace("12", "0"), None, false), "step 12 is missing"),
        (fault("6 3 11 9\n12 9 2 5\n1 4 7 10", None, false), "step 3: c2 to b3 is not"),
        (fault(GRID, Some("4x4"), false), "the grid is 4x3, not 4x4"),
        (fault(&GRID.replace(" 5", ""), None, false), "line 2: it has 3 numbers"),
        (fault(&GRID.replace('7', "-7"), None, false), "line 3: `-7` is not a step"),
        (fault(&GRID.replace('6', "#N/A"), None, false), "line 1: `#N/A` is not a step"),
        (fault("a1\nb3\nc0", None, false), "line 3: `c0` is not a square"),
        (fault("a1 zzzz999999", None, false), "give --board"),
        (fault("# nothing", None, false), "empty"),
    ] {
        assert!(error.to_string().contains(cause), "{error} lacks {cause}");
    }
}
