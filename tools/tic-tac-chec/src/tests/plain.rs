//! The game written again in the plainest way, sharing nothing with the solver: a board of
//! letters, real colours, no symmetry, no index and no un-moves.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State {
    pieces: &'static str,
    /// By rank and file: a letter or a dot.
    board: [[u8; 4]; 4],
    /// For White and Black: the pawn's step in ranks, and the placements made, while they count.
    heading: [i8; 2],
    placed: [u8; 2],
    black: bool,
}

impl State {
    pub fn start(pieces: &'static str) -> State {
        State { pieces, board: [[b'.'; 4]; 4], heading: [1, -1], placed: [0, 0], black: false }
    }

    fn size(&self) -> i8 {
        self.pieces.len() as i8
    }

    fn at(&self, (file, rank): (i8, i8)) -> u8 {
        self.board[rank as usize][file as usize]
    }

    fn owns(&self, black: bool, square: (i8, i8)) -> bool {
        self.at(square) != b'.' && self.at(square).is_ascii_lowercase() == black
    }

    fn may_move(&self) -> bool {
        self.placed[usize::from(self.black)] as i8 == self.size() - 1
    }

    fn is_lost(&self) -> bool {
        let size = self.size();
        let full = |square: &dyn Fn(i8) -> (i8, i8)| (0..size).all(|i| self.owns(!self.black, square(i)));
        (0..size).any(|at| full(&|i| (i, at)) || full(&|i| (at, i)))
            || full(&|i| (i, i))
            || full(&|i| (i, size - 1 - i))
    }

    fn reaches(&self, from: (i8, i8), to: (i8, i8)) -> bool {
        let (files, ranks) = (to.0 - from.0, to.1 - from.1);
        let between = |i| (from.0 + i * files.signum(), from.1 + i * ranks.signum());
        let clear = || (1..files.abs().max(ranks.abs())).all(|i| self.at(between(i)) == b'.');
        match self.at(from).to_ascii_uppercase() {
            b'R' => files * ranks == 0 && clear(),
            b'B' => files.abs() == ranks.abs() && clear(),
            b'N' => (files * ranks).abs() == 2,
            _ => {
                ranks == self.heading[usize::from(self.black)] && files.abs() == i8::from(self.at(to) != b'.')
            }
        }
    }

    fn after(mut self, letter: u8, from: Option<(i8, i8)>, to: (i8, i8)) -> State {
        let side = usize::from(self.black);
        match from {
            Some((file, rank)) => self.board[rank as usize][file as usize] = b'.',
            None => self.placed[side] += u8::from(!self.may_move()),
        }
        match self.at(to) {
            b'P' => self.heading[0] = 1,
            b'p' => self.heading[1] = -1,
            _ => {}
        }
        self.board[to.1 as usize][to.0 as usize] = letter;
        if letter.eq_ignore_ascii_case(&b'P') && !(0..self.size()).contains(&(to.1 + self.heading[side])) {
            self.heading[side] *= -1;
        }
        State { black: !self.black, ..self }
    }

    pub fn children(&self) -> Vec<State> {
        let squares = || (0..self.size()).flat_map(|file| (0..self.size()).map(move |rank| (file, rank)));
        let mut children = Vec::new();
        for letter in self.pieces.bytes().filter(|_| !self.is_lost()) {
            let letter = if self.black { letter.to_ascii_lowercase() } else { letter };
            let from = squares().find(|&square| self.at(square) == letter);
            let allowed = |&to: &(i8, i8)| match from {
                Some(from) => self.may_move() && !self.owns(self.black, to) && self.reaches(from, to),
                None => self.at(to) == b'.',
            };
            children.extend(squares().filter(allowed).map(|to| self.after(letter, from, to)));
        }
        children
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for rank in (0..self.size()).rev() {
            for file in 0..self.size() {
                match (self.at((file, rank)), self.heading) {
                    (b'.', _) => text.push('1'),
                    (b'P', [-1, _]) => text.push_str("P~"),
                    (b'p', [_, 1]) => text.push_str("p~"),
                    (letter, _) => text.push(letter.into()),
                }
            }
            text.push(if rank > 0 { '/' } else { ' ' });
        }
        text + if self.black { "b " } else { "w " } + if self.may_move() { "moving" } else { "placing" }
    }
}

/// Every state that play can reach, with the plies to the end, by minimax at growing depth.
pub fn search(pieces: &'static str) -> Vec<(State, Option<u8>)> {
    let mut states = vec![State::start(pieces)];
    let mut numbers = FxHashMap::from_iter([(states[0], 0)]);
    let mut children: Vec<Vec<usize>> = Vec::new();
    while let Some(state) = states.get(children.len()).copied() {
        let number = |child| {
            *numbers.entry(child).or_insert_with(|| {
                states.push(child);
                states.len() - 1
            })
        };
        children.push(state.children().into_iter().map(number).collect());
    }
    let mut plies: Vec<Option<u8>> = states.iter().map(|state| state.is_lost().then_some(0)).collect();
    for depth in 1.. {
        let ends = |child: &usize, parity| plies[*child].is_some_and(|plies| plies % 2 == parity);
        let is_decided = |&state: &usize| match depth % 2 {
            _ if plies[state].is_some() || children[state].is_empty() => false,
            1 => children[state].iter().any(|child| ends(child, 0)),
            _ => children[state].iter().all(|child| ends(child, 1)),
        };
        let decided: Vec<usize> = (0..states.len()).filter(is_decided).collect();
        if decided.is_empty() {
            break;
        }
        decided.into_iter().for_each(|state| plies[state] = Some(depth));
    }
    states.into_iter().zip(plies).collect()
}
