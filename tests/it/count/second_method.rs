//! A second way to count legal positions, checkmates and stalemates, sharing no code with `count`.
//!
//! The rules are written down as they are defined (try each move, then see whether the king is
//! attacked) and compiled to a decision diagram over what stands on each square. There is no
//! reasoning about pins or double checks, no inclusion and exclusion, and no Burnside's lemma: of a
//! position and its mirror image, the diagram accepts the one that sorts first.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// What can stand on a square that holds no king.
const THINGS: &[u8; 11] = b".QRBNPqrbnp";

/// A file and a rank.
type Square = (i32, i32);
/// A condition on positions.
type Node = usize;
const NEVER: Node = 0;
const ALWAYS: Node = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Op {
    And,
    Or,
    AndNot,
}

/// The legal positions, and if asked the checkmates and stalemates, each by men from 2 up.
pub fn counts(files: i32, ranks: i32, ended: bool) -> Vec<Vec<u128>> {
    let squares: Vec<Square> = (0..files).flat_map(|file| (0..ranks).map(move |rank| (file, rank))).collect();
    let turn = |way: u8, (file, rank): Square| {
        let file = if way & 1 == 0 { file } else { files - 1 - file };
        let rank = if way & 2 == 0 { rank } else { ranks - 1 - rank };
        if way & 4 == 0 { (file, rank) } else { (rank, file) }
    };
    let all_ways = if files == ranks { 8 } else { 4 };
    let pairs = squares.iter().flat_map(|&white| squares.iter().map(move |&black| [white, black]));
    let comes_first = |kings: [Square; 2], ways| (0..ways).all(|way| kings <= kings.map(|at| turn(way, at)));
    let pairs: Vec<_> =
        pairs.filter(|&kings| distance(kings[0], kings[1]) > 1 && comes_first(kings, 2)).collect();

    let count_pair = |kings: [Square; 2]| {
        let mirror = (1..all_ways).find(|&way| kings.map(|at| turn(way, at)) == kings);
        let image = |square| turn(mirror.unwrap_or(0), square);
        let mut order: Vec<Square> = squares.iter().copied().filter(|at| !kings.contains(at)).collect();
        // Squares near the king first, and mirror images side by side: both keep the diagram small.
        order.sort_by_key(|&at| (distance(at, kings[0]), at.min(image(at))));
        let mut game = Game { ranks, kings, diagram: Diagram::new(order) };
        let (sorts_first, pawnless) = (game.sorts_first(image), game.pawnless());
        let mut unique =
            game.diagram.apply(Op::AndNot, if mirror == Some(1) { sorts_first } else { ALWAYS }, pawnless);
        if comes_first(kings, all_ways) {
            let also = game.diagram.apply(Op::And, sorts_first, pawnless);
            unique = game.diagram.apply(Op::Or, unique, also);
        }
        let legal = game.legal();
        let conditions = [legal].into_iter().chain(ended.then(|| game.ended(legal)).into_iter().flatten());
        let count = |condition| {
            let condition = game.diagram.apply(Op::And, condition, unique);
            game.diagram.count(condition, 0, &mut FxHashMap::default())
        };
        conditions.map(count).collect()
    };
    let parts: Vec<Vec<Vec<u128>>> = pairs.into_par_iter().map(count_pair).collect();
    let total = |kind: usize, men: usize| parts.iter().map(|part| part[kind][men]).sum();
    (0..parts[0].len()).map(|kind| (0..squares.len() - 1).map(|men| total(kind, men)).collect()).collect()
}

fn distance(a: Square, b: Square) -> i32 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

/// Whether a man attacks a square if nothing stands in between.
fn attacks(man: u8, from: Square, to: Square) -> bool {
    let (files, ranks) = ((to.0 - from.0).abs(), to.1 - from.1);
    match man {
        b'P' => (files, ranks) == (1, 1),
        b'p' => (files, ranks) == (1, -1),
        b'N' | b'n' => files * ranks.abs() == 2,
        b'B' | b'b' => files == ranks.abs(),
        b'R' | b'r' => files * ranks == 0,
        b'Q' | b'q' => files == ranks.abs() || files * ranks == 0,
        _ => false,
    }
}

fn between(from: Square, to: Square) -> Vec<Square> {
    let steps = if attacks(b'Q', from, to) { distance(from, to) } else { 0 };
    (1..steps)
        .map(|n| (from.0 + n * (to.0 - from.0).signum(), from.1 + n * (to.1 - from.1).signum()))
        .collect()
}

/// The rules, with both kings in place and White to move.
struct Game {
    ranks: i32,
    kings: [Square; 2],
    diagram: Diagram,
}

impl Game {
    fn legal(&mut self) -> Node {
        let giving_check = self.attacked(self.kings[1], u8::is_ascii_uppercase, None);
        let mut legal = self.diagram.apply(Op::AndNot, ALWAYS, giving_check);
        for square in self.diagram.order.clone() {
            let promoted = |man| (man, square.1) == (b'P', self.ranks - 1) || (man, square.1) == (b'p', 0);
            let promoted = self.diagram.holds(square, promoted);
            legal = self.diagram.apply(Op::AndNot, legal, promoted);
        }
        legal
    }

    /// That a legal position is a checkmate, and that it is a stalemate.
    fn ended(&mut self, legal: Node) -> [Node; 2] {
        let (white, squares) = (self.kings[0], self.diagram.order.clone());
        let check = self.attacked(white, u8::is_ascii_lowercase, None);
        let mut ended = [Op::And, Op::AndNot].map(|op| self.diagram.apply(op, legal, check));
        for from in [white].into_iter().chain(squares.clone()) {
            let mut can_move = NEVER;
            for &to in squares.iter().filter(|&&to| to != from) {
                let legal_move = self.legal_move(from, to);
                can_move = self.diagram.apply(Op::Or, can_move, legal_move);
            }
            ended = ended.map(|ended| self.diagram.apply(Op::AndNot, ended, can_move));
        }
        ended
    }

    fn legal_move(&mut self, from: Square, to: Square) -> Node {
        let [white, black] = self.kings;
        let mut possible = NEVER;
        if from == white {
            if distance(from, to) == 1 && distance(to, black) > 1 {
                possible = self.diagram.holds(to, |there| !there.is_ascii_uppercase());
            }
        } else {
            let push = to == (from.0, from.1 + 1);
            for onto_man in [false, true] {
                let goes = |man: u8| match man {
                    b'P' if !onto_man => push,
                    _ => man.is_ascii_uppercase() && attacks(man, from, to),
                };
                let target = |there: u8| if onto_man { there.is_ascii_lowercase() } else { there == b'.' };
                let parts = [
                    self.diagram.holds(from, goes),
                    self.diagram.holds(to, target),
                    self.clear(from, to, None),
                ];
                let way = self.diagram.all(parts);
                possible = self.diagram.apply(Op::Or, possible, way);
            }
        }
        if possible == NEVER {
            return NEVER;
        }
        let king = if from == white { to } else { white };
        let exposed = self.attacked(king, u8::is_ascii_lowercase, Some((from, to)));
        self.diagram.apply(Op::AndNot, possible, exposed)
    }

    /// That a man of one side other than its king attacks a square, after White's move if one is given.
    fn attacked(&mut self, target: Square, side: fn(&u8) -> bool, played: Option<(Square, Square)>) -> Node {
        let mut any = NEVER;
        for square in self.diagram.order.clone() {
            if played.is_none_or(|(from, to)| square != from && square != to) {
                let attacker = self.diagram.holds(square, |man| side(&man) && attacks(man, square, target));
                let parts = [attacker, self.clear(square, target, played)];
                let attack = self.diagram.all(parts);
                any = self.diagram.apply(Op::Or, any, attack);
            }
        }
        any
    }

    /// That nothing stands between two squares, after White's move if one is given.
    fn clear(&mut self, a: Square, b: Square, played: Option<(Square, Square)>) -> Node {
        let empty = |square| match played {
            Some((from, _)) if square == from => ALWAYS,
            Some((_, to)) if square == to => NEVER,
            _ if self.kings.contains(&square) => NEVER,
            _ => self.diagram.holds(square, |there| there == b'.'),
        };
        let parts: Vec<Node> = between(a, b).into_iter().map(empty).collect();
        self.diagram.all(parts)
    }

    fn pawnless(&mut self) -> Node {
        let no_pawn = |there: u8| !there.eq_ignore_ascii_case(&b'p');
        let parts: Vec<Node> =
            self.diagram.order.clone().iter().map(|&at| self.diagram.holds(at, no_pawn)).collect();
        self.diagram.all(parts)
    }

    /// That the position does not sort after its mirror image.
    fn sorts_first(&mut self, image: impl Fn(Square) -> Square) -> Node {
        let mut rest = ALWAYS;
        for square in self.diagram.order.clone().into_iter().rev().filter(|&at| at < image(at)) {
            let mut ways = NEVER;
            for &thing in THINGS {
                let here = self.diagram.holds(square, |there| there == thing);
                let larger = self.diagram.holds(image(square), |there| there > thing);
                let same = self.diagram.holds(image(square), |there| there == thing);
                for way in [self.diagram.all([here, larger]), self.diagram.all([here, same, rest])] {
                    ways = self.diagram.apply(Op::Or, ways, way);
                }
            }
            rest = ways;
        }
        rest
    }
}

/// A square's place in the order, and what follows for each thing on it.
type Question = (usize, [u32; THINGS.len()]);

/// A reduced, ordered decision diagram.
struct Diagram {
    order: Vec<Square>,
    questions: Vec<Question>,
    known: FxHashMap<Question, Node>,
    applied: FxHashMap<(Op, u32, u32), u32>,
}

impl Diagram {
    fn new(order: Vec<Square>) -> Diagram {
        let questions = vec![(order.len(), [0; THINGS.len()]); 2];
        Diagram { order, questions, known: FxHashMap::default(), applied: FxHashMap::default() }
    }

    fn ask(&mut self, level: usize, answers: [Node; THINGS.len()]) -> Node {
        if answers.iter().all(|&answer| answer == answers[0]) {
            return answers[0];
        }
        let question = (level, answers.map(|answer| answer as u32));
        *self.known.entry(question).or_insert_with(|| {
            self.questions.push(question);
            self.questions.len() - 1
        })
    }

    fn holds(&mut self, square: Square, test: impl Fn(u8) -> bool) -> Node {
        let level = self.order.iter().position(|&at| at == square).unwrap();
        self.ask(level, THINGS.map(|thing| if test(thing) { ALWAYS } else { NEVER }))
    }

    fn answer(&self, node: Node, level: usize, thing: usize) -> Node {
        let (asked, answers) = &self.questions[node];
        if *asked == level { answers[thing] as Node } else { node }
    }

    fn all(&mut self, parts: impl IntoIterator<Item = Node>) -> Node {
        parts.into_iter().fold(ALWAYS, |all, part| self.apply(Op::And, all, part))
    }

    fn apply(&mut self, op: Op, a: Node, b: Node) -> Node {
        match (op, a, b) {
            (Op::And, NEVER, _) | (Op::And, _, NEVER) | (Op::AndNot, NEVER, _) | (Op::AndNot, _, ALWAYS) => {
                return NEVER;
            }
            (Op::Or, ALWAYS, _) | (Op::Or, _, ALWAYS) => return ALWAYS,
            (Op::And, _, ALWAYS) | (Op::Or | Op::AndNot, _, NEVER) => return a,
            (Op::And, ALWAYS, _) | (Op::Or, NEVER, _) => return b,
            _ => {}
        }
        let task = (op, a as u32, b as u32);
        if let Some(&done) = self.applied.get(&task) {
            return done as Node;
        }
        let level = self.questions[a].0.min(self.questions[b].0);
        let answers = std::array::from_fn(|thing| {
            self.apply(op, self.answer(a, level, thing), self.answer(b, level, thing))
        });
        let node = self.ask(level, answers);
        self.applied.insert(task, node as u32);
        node
    }

    /// The ways to fill the squares from `level` on that meet a condition, by their number of men.
    fn count(
        &self,
        node: Node,
        level: usize,
        counted: &mut FxHashMap<(Node, usize), Vec<u128>>,
    ) -> Vec<u128> {
        if level == self.order.len() {
            return vec![u128::from(node == ALWAYS)];
        }
        if let Some(ways) = counted.get(&(node, level)) {
            return ways.clone();
        }
        let mut ways = vec![0; self.order.len() - level + 1];
        for thing in 0..THINGS.len() {
            let rest = self.count(self.answer(node, level, thing), level + 1, counted);
            ways[usize::from(thing > 0)..].iter_mut().zip(rest).for_each(|(sum, more)| *sum += more);
        }
        counted.insert((node, level), ways.clone());
        ways
    }
}
