//! The solver against plain search, the file against damage, and the notation.

mod plain;

use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempPath;

use self::plain::State;
use crate::census::Census;
use crate::error::Error;
use crate::game::Game;
use crate::index::Index;
use crate::notation::{move_text, parse, parse_move, text};
use crate::rules::Rules;
use crate::solve::{Solution, solve};
use crate::table::{self, Table};
use crate::value::Value;

fn rules(pieces: &str) -> Rules {
    Rules::new(pieces.parse().unwrap())
}

fn solved(pieces: &str) -> (Index, Solution, TempPath) {
    let index = Index::new(rules(pieces));
    let solution = solve(&index, |_, _| {}).unwrap();
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    table::write(&path, &index, &solution).unwrap();
    (index, solution, path)
}

fn agrees_with_plain_search(pieces: &'static str) {
    let (index, solution, path) = solved(pieces);
    let table = Table::open(&path).unwrap();
    let opening: FxHashMap<_, _> = solution.opening.iter().copied().collect();
    let states = plain::search(pieces);
    assert!(states.len() > 100_000 && states.iter().any(|(_, plies)| *plies > Some(6)));
    let mut placing = 0;
    for (number, (state, plies)) in states.into_iter().enumerate() {
        let game = parse(&index.rules, &state.text()).unwrap();
        let (block, entry) = index.locate(game.position);
        let value = match game.placing {
            true => opening.get(&game.position).copied().unwrap_or(Value::DRAW),
            false => Value(solution.blocks[block][entry]),
        };
        assert_eq!(value.plies(), plies, "{}", state.text());
        if number % 100 == 0 {
            assert_eq!(table.value(game).unwrap(), value, "{}", state.text());
        }
        placing += u64::from(game.placing);
    }
    assert_eq!(Census::placing(&index, &solution).positions, placing);
}

#[test]
fn rook_bishop_and_pawn_agree_with_plain_search() {
    agrees_with_plain_search("RBP");
}

/// Here a player can be left without a move.
#[test]
fn bishop_knight_and_pawn_agree_with_plain_search() {
    agrees_with_plain_search("BNP");
}

#[test]
fn moves_of_the_full_game_agree_with_the_plain_rules_and_read_back() {
    let (rules, mut random) = (rules("RBNP"), fastrand::Rng::with_seed(1));
    let mut state = State::start("RBNP");
    for _ in 0..3000 {
        let game = parse(&rules, &state.text()).unwrap();
        assert_eq!(parse(&rules, &text(&rules, game)).unwrap(), game);
        let (moves, children) = (game.moves(&rules), state.children());
        let ours: FxHashSet<Game> = moves.iter().map(|&turn| game.play(&rules, turn)).collect();
        let theirs = children.iter().map(|child| parse(&rules, &child.text()).unwrap()).collect();
        assert_eq!(ours, theirs, "{}", state.text());
        if let Some(turn) = random.choice(moves) {
            assert_eq!(parse_move(&rules, game, &move_text(&rules, game, turn)).unwrap(), turn);
        }
        state = random.choice(children).filter(|_| random.u8(..60) > 0).unwrap_or(State::start("RBNP"));
    }
}

/// The figures are those of github.com/brianhliou/tic-tac-chec.
#[test]
#[ignore = "solves the full game: run it with --release"]
fn the_full_game_agrees_with_the_public_solution() {
    let (index, solution, path) = solved("RBNP");
    let moving = Census { positions: 2_462_360_745, wins: 184_895_598, losses: 24_178_920, longest_win: 41 };
    assert_eq!(Census::moving(&index, &solution), moving);
    let placing = Census { positions: 14_236_865, wins: 147_472, losses: 30_468, longest_win: 39 };
    assert_eq!(Census::placing(&index, &solution), placing);
    assert_eq!(Table::open(&path).unwrap().value(Game::START).unwrap(), Value::DRAW);
}

#[test]
fn a_changed_byte_or_length_is_always_noticed() {
    let (index, _, path) = solved("RBN");
    let probe_every_block = || -> Result<(), Error> {
        let table = Table::open(&path)?;
        (0..index.blocks()).try_for_each(|number| {
            let position =
                crate::army::Position { waiter: index.block(number).waiter, ..Game::START.position };
            table.value(Game { position, placing: false, ..Game::START }).map(drop)
        })
    };
    probe_every_block().unwrap();
    let intact = std::fs::read(&path).unwrap();
    let changed = (0..24).chain((24..intact.len()).step_by(intact.len() / 40)).map(|at| {
        let mut bytes = intact.clone();
        bytes[at] ^= 1;
        bytes
    });
    let resized = [0, 20, intact.len() - 1].map(|length| intact[..length].to_vec());
    for bytes in changed.chain(resized).chain([[&intact[..], b"\n"].concat()]) {
        std::fs::write(&path, bytes).unwrap();
        assert!(matches!(probe_every_block(), Err(Error::Damaged(named, _)) if named == *path));
    }
}

#[test]
fn positions_are_read_as_people_type_them() {
    let rules = rules("RBNP");
    for (typed, meant) in [
        ("4/4/4/4", "4/4/4/4 w placing"),
        ("\u{feff} '4/1n2/4/R3_W'\r\n", "4/1n2/4/R3 w placing"),
        ("4/1n2/4/R3\tw\tMoving", "4/1n2/4/R3 w moving"),
        ("4/1n2/4/R3 b", "4/1n2/4/R3 b moving"),
        ("4/1n2/P~3/4 w", "4/1n2/P~3/4 w moving"),
        ("P3/4/4/p111 w", "P~3/4/4/p~3 w placing"),
    ] {
        assert_eq!(text(&rules, parse(&rules, typed).unwrap()), meant);
    }
}

#[test]
fn a_bad_position_is_refused_with_its_cause() {
    let rules = rules("RBNP");
    for (typed, cause) in [
        (" ", "empty"),
        ("4/4/4", "needs 4 ranks"),
        ("4/4/5/4", "rank 2 does not have 4"),
        ("4/4/4/R2", "rank 1 does not have 4"),
        (&format!("4/4/4/{}", "9".repeat(1000)), "rank 1 does not have 4"),
        ("4/4/4/K3", "'K' is not a piece"),
        ("4/4/4/R~3", "'~' is not a piece"),
        ("r3/4/4/r3", "Black has only one r"),
        ("4/4/4/RBNP w", "White has a line"),
        ("4/4/4/RB2 w placing", "cannot lead to it"),
        ("4/4/4/4 w b", "`b` is out of place"),
    ] {
        let error = parse(&rules, typed).unwrap_err().to_string();
        assert!(error.contains(cause), "{typed}: {error}");
    }
}

#[test]
fn moves_are_read_in_short_forms() {
    let rules = rules("RBNP");
    let game = parse(&rules, "r3/4/4/B2n b moving").unwrap();
    let read = |typed| parse_move(&rules, game, typed).ok().map(|turn| move_text(&rules, game, turn));
    for typed in ["Ra4xa1", "a4a1", "A4-A1", "Rxa1", "ra1"] {
        assert_eq!(read(typed).unwrap(), "Ra4xa1");
    }
    assert_eq!(read("bb2").unwrap(), "B@b2");
    assert_eq!(["b2", "a4b3", "P@a1", "R@a2", ""].map(read), [const { None }; 5]);
}
