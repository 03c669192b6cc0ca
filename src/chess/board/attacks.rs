//! Which squares a man attacks.

use std::sync::OnceLock;

use crate::chess::{Board, Color, Role, Square, SquareSet};

type Offset = (isize, isize);

/// The directions of rays: four straight, then four diagonal. Those at even places lead to higher
/// squares.
const DIRECTIONS: [Offset; 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];
const JUMPS: [Offset; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The attack tables of one board.
pub(crate) struct Attacks {
    king: [SquareSet; 64],
    knight: [SquareSet; 64],
    pawn: [[SquareSet; 64]; 2],
    rays: [[SquareSet; 8]; 64],
    /// For each square, all its straight rays and all its diagonal ones.
    lines: [[SquareSet; 2]; 64],
    /// The first file and the last, and the number of files.
    edges: [SquareSet; 2],
    files: u32,
    /// For each two squares.
    between: Vec<[SquareSet; 64]>,
    /// For each square, if there are no more than 16.
    small: Vec<SmallRays>,
}

/// The rays from one square of a small board.
struct SmallRays {
    straight: u16,
    diagonal: u16,
    /// For each half of the board and each set of men there, the squares that those do not hide.
    open: [[u16; 256]; 2],
}

impl Attacks {
    /// The tables of a board, built on first use.
    #[inline]
    pub(crate) fn of(board: Board) -> &'static Attacks {
        static TABLES: [OnceLock<Attacks>; Board::COUNT] = [const { OnceLock::new() }; Board::COUNT];
        TABLES[board.index()].get_or_init(|| Attacks::new(board))
    }

    fn new(board: Board) -> Attacks {
        let mut tables = Attacks {
            king: [SquareSet::EMPTY; 64],
            knight: [SquareSet::EMPTY; 64],
            pawn: [[SquareSet::EMPTY; 64]; 2],
            rays: [[SquareSet::EMPTY; 8]; 64],
            lines: [[SquareSet::EMPTY; 2]; 64],
            edges: [0, board.files() - 1]
                .map(|file| board.squares().filter(|&square| board.file_of(square) == file).collect()),
            files: board.files() as u32,
            between: Vec::new(),
            small: Vec::new(),
        };
        for from in board.squares() {
            let reach =
                |steps: &[Offset]| steps.iter().filter_map(|&step| board.offset(from, step)).collect();
            let at = from.index();
            tables.king[at] = reach(&DIRECTIONS);
            tables.knight[at] = reach(&JUMPS);
            tables.pawn[Color::White as usize][at] = reach(&[(-1, 1), (1, 1)]);
            tables.pawn[Color::Black as usize][at] = reach(&[(-1, -1), (1, -1)]);
            tables.rays[at] = DIRECTIONS.map(|step| {
                std::iter::successors(Some(from), |&square| board.offset(square, step)).skip(1).collect()
            });
            tables.lines[at] = [tables.rook(from, SquareSet::EMPTY), tables.bishop(from, SquareSet::EMPTY)];
        }
        let between = |from: Square| {
            let mut all = [SquareSet::EMPTY; 64];
            for (direction, &ray) in tables.rays[from.index()].iter().enumerate() {
                ray.iter().for_each(|to| all[to.index()] = ray - tables.rays[to.index()][direction] - to);
            }
            all
        };
        tables.between = board.squares().map(between).collect();
        let small = |from| {
            let open =
                |men| tables.of_man(Color::White, Role::Queen, from, SquareSet::from_bits(men)).bits() as u16;
            let open = [0, 8].map(|shift| std::array::from_fn(|men| open((men as u64) << shift)));
            let [straight, diagonal] = tables.lines(from).map(|lines| lines.bits() as u16);
            SmallRays { straight, diagonal, open }
        };
        tables.small = board.squares().filter(|_| board.area() <= 16).map(small).collect();
        tables
    }

    #[inline(always)]
    pub(crate) fn king(&self, from: Square) -> SquareSet {
        self.king[from.index()]
    }

    #[inline(always)]
    pub(crate) fn knight(&self, from: Square) -> SquareSet {
        self.knight[from.index()]
    }

    #[inline(always)]
    pub(crate) fn pawn(&self, color: Color, from: Square) -> SquareSet {
        self.pawn[color as usize][from.index()]
    }

    /// The squares that any of some pawns attacks.
    #[inline(always)]
    pub(crate) fn pawns(&self, color: Color, pawns: SquareSet) -> SquareSet {
        let beside = (pawns - self.edges[0]).bits() >> 1 | (pawns - self.edges[1]).bits() << 1;
        SquareSet::from_bits(if color == Color::White { beside << self.files } else { beside >> self.files })
    }

    #[inline(always)]
    pub(crate) fn rook(&self, from: Square, occupied: SquareSet) -> SquareSet {
        self.both_ways(from, 0, occupied) | self.both_ways(from, 2, occupied)
    }

    #[inline(always)]
    pub(crate) fn bishop(&self, from: Square, occupied: SquareSet) -> SquareSet {
        self.both_ways(from, 4, occupied) | self.both_ways(from, 6, occupied)
    }

    /// The squares that a rook, a bishop and a knight attack.
    #[inline(always)]
    pub(crate) fn by_kind(&self, from: Square, occupied: SquareSet) -> [SquareSet; 3] {
        match self.small.get(from.index()) {
            Some(SmallRays { straight, diagonal, open }) => {
                let men = occupied.bits() as usize;
                let open = open[0][men % 256] & open[1][(men >> 8) % 256];
                let set = |rays: u16| SquareSet::from_bits((open & rays).into());
                [set(*straight), set(*diagonal), self.knight(from)]
            }
            None => [self.rook(from, occupied), self.bishop(from, occupied), self.knight(from)],
        }
    }

    /// The squares that lie between two on a rank, a file or a diagonal; otherwise none.
    #[inline(always)]
    pub(crate) fn between(&self, from: Square, to: Square) -> SquareSet {
        self.between[from.index()][to.index()]
    }

    /// The squares that a rook and a bishop attack on an empty board.
    #[inline(always)]
    pub(crate) fn lines(&self, from: Square) -> [SquareSet; 2] {
        self.lines[from.index()]
    }

    /// The ray from one square that has another, if there is one.
    pub(crate) fn ray_through(&self, from: Square, through: Square) -> SquareSet {
        self.rays[from.index()].into_iter().find(|ray| ray.contains(through)).unwrap_or_default()
    }

    /// The squares that any man attacks, the first occupied one on each ray included.
    #[inline(always)]
    pub(crate) fn of_man(&self, color: Color, role: Role, from: Square, occupied: SquareSet) -> SquareSet {
        match role {
            Role::King => self.king(from),
            Role::Queen => self.rook(from, occupied) | self.bishop(from, occupied),
            Role::Rook => self.rook(from, occupied),
            Role::Bishop => self.bishop(from, occupied),
            Role::Knight => self.knight(from),
            Role::Pawn => self.pawn(color, from),
        }
    }

    /// Two opposite rays, each up to its first occupied square.
    #[inline(always)]
    fn both_ways(&self, from: Square, direction: usize, occupied: SquareSet) -> SquareSet {
        let (up, down) = (self.rays[from.index()][direction], self.rays[from.index()][direction + 1]);
        let above = (up & occupied).bits();
        let through_lowest = SquareSet::from_bits(above ^ above.wrapping_sub(1));
        let from_highest = SquareSet::from_bits(u64::MAX << ((down & occupied).bits() | 1).ilog2());
        up & through_lowest | down & from_highest
    }
}
