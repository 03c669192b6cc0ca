//! A number that stands for the values of a table, however they are stored.
//! docs/internals/formats.md defines it.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::str::FromStr;

use crate::chess::Symmetry;
use crate::error::Syntax;
use crate::index::subsets::ones;
use crate::index::{KingPairs, Label};
use crate::text::excerpt;
use crate::{Board, Color, Error, Result, Role, Square, Value};

/// Stands for the values of a table, so that two people can compare theirs. It is written as
/// `0123-4567-89ab-cdef`, and that of several tables is the sum of theirs.
///
/// It depends only on the positions and their values. It shows accidents, and is no defence against
/// someone who sets out to forge it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// The weights of a win, a draw and a loss in WDL.
    pub(crate) const WDL_WEIGHTS: [u64; 3] = [scrambled(1002), scrambled(1000), scrambled(2002)];

    /// That of some positions, given the sum of each one's key times its value's weight.
    pub(crate) fn from_sum(sum: u64) -> Fingerprint {
        Fingerprint(sum)
    }

    /// What it gains when a position with White to move has this long value, and not that of its byte.
    pub(crate) fn of_lengthening(position: &crate::Position, value: Value) -> Fingerprint {
        let pairs = KingPairs::of(position.board(), position.has(Role::Pawn));
        let kings = crate::Color::BOTH.map(|color| position.king(color));
        let images = pairs.images(pairs.turning(kings).expect("the kings do not touch").symmetry);
        let men = position
            .occupied()
            .iter()
            .filter_map(|square| Some((images[square.index()], position.piece_at(square)?)));
        let key = men.map(|(square, man)| MEN[square.index()][man.color as usize][man.role as usize]);
        let by_byte = crate::Wdl::from(value).after(super::code::LONG);
        let gain = Fingerprint::weight(value).wrapping_sub(Fingerprint::weight(by_byte));
        Fingerprint(key.fold(gain, u64::wrapping_mul))
    }

    pub(crate) fn weight(value: Value) -> u64 {
        scrambled(
            value
                .plies()
                .map_or(1000, |plies| u64::from(plies) + if value.is_off_parity() { 2001 } else { 1001 }),
        )
    }
}

/// The output number `n` of SplitMix64 from the seed 0, made odd.
const fn scrambled(n: u64) -> u64 {
    let x = n.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (x ^ x >> 31) | 1
}

/// The key of each man: by square, by side with the mover first, and by type.
static MEN: [[[u64; 6]; 2]; 64] = {
    let (mut keys, mut n) = ([[[0; 6]; 2]; 64], 0);
    while n < 64 * 12 {
        keys[n / 12][n / 6 % 2][n % 6] = scrambled(n as u64 + 1);
        n += 1;
    }
    keys
};

/// One of those.
#[inline(always)]
pub(crate) fn man_key(square: Square, side: usize, role: Role) -> u64 {
    MEN[square.index()][side][role as usize]
}

/// The keys of the positions of a geometry. A position's is the product of its men's.
#[derive(Default)]
pub(crate) struct PositionKeys {
    /// The factor of each label of the mover, and of the other side.
    pub(crate) by_side: [Vec<u64>; 2],
    frame: Option<FrameKeys>,
}

/// What the geometries with the same kings and pawns share.
struct FrameKeys {
    men: ([usize; 2], [u64; 2]),
    /// Where each square is in the definition: the mover goes up the board, and the kings are lowest.
    images: &'static [Square; 64],
    /// The factor of each side's king and pawns.
    by_side: [u64; 2],
}

impl FrameKeys {
    #[inline(never)]
    fn new(board: Board, white_moves: bool, kings: [usize; 2], pawns: [u64; 2]) -> FrameKeys {
        let pairs = KingPairs::of(board, pawns != [0; 2]);
        let upright = Symmetry::upright(if white_moves { Color::White } else { Color::Black });
        let turning = pairs.turning(kings.map(|king| pairs.images(upright)[king]));
        let images = pairs.images(turning.expect("the kings do not touch").symmetry.after(upright));
        let by_side = [0, 1].map(|side| {
            let key = |square: usize, role: Role| MEN[images[square].index()][side][role as usize];
            ones(pawns[side])
                .fold(key(kings[side], Role::King), |all, pawn| all.wrapping_mul(key(pawn, Role::Pawn)))
        });
        FrameKeys { men: (kings, pawns), images, by_side }
    }
}

impl PositionKeys {
    /// Goes to another geometry of the same tables. Each pair has the mover first.
    #[inline(always)]
    pub(crate) fn set(
        &mut self,
        board: Board,
        white_moves: bool,
        kings: [usize; 2],
        pawns: [u64; 2],
        officers: [u64; 2],
        labels: [&[Label]; 2],
    ) {
        self.frame.take_if(|frame| frame.men != (kings, pawns));
        let FrameKeys { images, by_side, .. } =
            *self.frame.get_or_insert_with(|| FrameKeys::new(board, white_moves, kings, pawns));
        for (side, frame) in by_side.into_iter().enumerate() {
            let on = |square: usize| &MEN[images[square % 64].index() % 64][side];
            let (keys, mut squares) = (&mut self.by_side[side], ones(officers[side]));
            let Some(first) = squares.next().map(on) else {
                keys.clear();
                keys.push(frame);
                continue;
            };
            if labels[side].len() == 1 << (2 * officers[side].count_ones()) {
                // These are all labels, so each further officer makes four copies of the list.
                keys.resize(labels[side].len(), 0);
                keys[..4].copy_from_slice(&[1, 2, 3, 4].map(|role| frame.wrapping_mul(first[role])));
                let mut length = 4;
                for square in squares {
                    let (known, more) = keys.as_chunks_mut::<4>().0.split_at_mut(length / 4);
                    let &[_, queen, rook, bishop, knight, _] = on(square);
                    let (rooks, more) = more.split_at_mut(length / 4);
                    let (bishops, knights) = more.split_at_mut(length / 4);
                    for (((known, rooks), bishops), knights) in
                        known.iter_mut().zip(rooks).zip(bishops).zip(knights)
                    {
                        let times = |key: u64| known.map(|known| known.wrapping_mul(key));
                        (*rooks, *bishops, *knights, *known) =
                            (times(rook), times(bishop), times(knight), times(queen));
                    }
                    length *= 4;
                }
                continue;
            }
            // Labels rise, so neighbours mostly differ in their first officer alone.
            keys.resize(labels[side].len(), 0);
            let (mut rest, mut rest_key) = (u32::MAX, 0);
            for (key, label) in keys.iter_mut().zip(labels[side].iter().map(|label| label.bits())) {
                if label >> 2 != rest {
                    (rest, rest_key) = (label >> 2, frame);
                    for (place, square) in squares.clone().enumerate() {
                        rest_key = rest_key.wrapping_mul(on(square)[1 + (rest >> (2 * place) & 3) as usize]);
                    }
                }
                *key = rest_key.wrapping_mul(first[1 + (label & 3) as usize]);
            }
        }
    }
}

impl AddAssign for Fingerprint {
    fn add_assign(&mut self, other: Fingerprint) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl Sum for Fingerprint {
    fn sum<I: Iterator<Item = Fingerprint>>(all: I) -> Fingerprint {
        Fingerprint(all.fold(0, |sum, Fingerprint(next)| sum.wrapping_add(next)))
    }
}

impl fmt::Display for Fingerprint {
    /// The dashes keep a spreadsheet from taking it for a number.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&[48, 32, 16, 0].map(|shift| format!("{:04x}", self.0 >> shift & 0xffff)).join("-"))
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Fingerprint> {
        let digits = text.trim().replace('-', "");
        let is_whole = digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u64::from_str_radix(&digits, 16)
            .ok()
            .filter(|_| is_whole)
            .map(Fingerprint)
            .ok_or_else(|| Syntax::Fingerprint(excerpt(text)).into())
    }
}
