//! Two kings and the squares of the other men, whose colours and types are still open.

use super::TerminalCount;
use super::product::{Product, SLOTS};
use crate::chess::{Attacks, Board, Color, Role, Square, SquareSet};
use crate::count::kings::Case;
use crate::count::piece_set::PieceSet;

/// A square that a man may take. In a symmetric position it includes the mirror image.
#[derive(Clone, Copy)]
struct SlotSquares {
    square: Square,
    set: SquareSet,
    pieces: PieceSet,
}

/// The occupied squares, which determine every ray on the board. Each man has a slot in a
/// [`Product`]; a man and his mirror image share one.
pub(super) struct Occupancy {
    pub(super) attacks: &'static Attacks,
    pub(super) white_king: Square,
    pub(super) black_king: Square,
    /// The squares of the men other than the kings.
    pub(super) men: SquareSet,
    /// Whatever each man may be, attacks on kings aside.
    pub(super) anything: Product,
    board: Board,
    double_step: SquareSet,
    slots: Vec<SlotSquares>,
    slot_of: [u8; 64],
}

/// A ray on which a white man would be pinned by the right black man.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub(super) shield: usize,
    pub(super) pinner: usize,
    pub(super) pinning: PieceSet,
    /// Where the shield may still go.
    pub(super) path: SquareSet,
}

type Rays = fn(&Attacks, Square, SquareSet) -> SquareSet;
const SLIDERS: [(Role, Rays); 2] = [(Role::Rook, Attacks::rook), (Role::Bishop, Attacks::bishop)];

impl Occupancy {
    /// Visits each occupancy of this many men besides the kings, until `visit` says no.
    pub(super) fn each(
        count: &TerminalCount,
        case: &Case,
        men: usize,
        visit: &mut impl FnMut(&Occupancy) -> bool,
    ) {
        let TerminalCount { board, double_step, pawn_ranks, pieces, .. } = *count;
        let Case { white_king, black_king, symmetry, .. } = *case;
        let pieces = if case.with_pawns { pieces } else { pieces - PieceSet::PAWNS };
        let slot_at = |square: Square| {
            let (image, pieces) = (board.image(symmetry, square), pieces.on(board, pawn_ranks, square));
            let free = square != white_king && square != black_king;
            (free && square <= image).then_some(SlotSquares {
                square,
                set: SquareSet::from(square) | image,
                pieces,
            })
        };
        let candidates: Vec<SlotSquares> = board.squares().filter_map(slot_at).collect();
        let mut occupancy = Occupancy {
            attacks: Attacks::of(board),
            white_king,
            black_king,
            men: SquareSet::EMPTY,
            anything: Product::UNIT,
            board,
            double_step,
            slots: Vec::with_capacity(SLOTS),
            slot_of: [0; 64],
        };
        occupancy.fill(&candidates, men, visit);
    }

    fn fill(
        &mut self,
        candidates: &[SlotSquares],
        men: usize,
        visit: &mut impl FnMut(&Occupancy) -> bool,
    ) -> bool {
        if men == 0 {
            return visit(self);
        }
        let slot = self.slots.len();
        let mut room: usize = candidates.iter().map(|squares| squares.set.len()).sum();
        for (taken, &squares) in candidates.iter().enumerate() {
            if room < men {
                break;
            }
            room -= squares.set.len();
            let Some(left) = men.checked_sub(squares.set.len()) else { continue };
            squares.set.iter().for_each(|square| self.slot_of[square.index()] = slot as u8);
            self.slots.push(squares);
            self.men ^= squares.set;
            self.anything[slot] = squares.pieces;
            if !self.fill(&candidates[taken + 1..], left, visit) {
                return false;
            }
            self.men ^= squares.set;
            self.slots.pop();
        }
        self.anything[slot] = Product::UNIT[slot];
        true
    }

    /// The number of slots in use.
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn occupied(&self) -> SquareSet {
        self.men | self.white_king | self.black_king
    }

    pub(super) fn slot(&self, square: Square) -> usize {
        self.slot_of[square.index()].into()
    }

    pub(super) fn square(&self, slot: usize) -> Square {
        self.slots[slot].square
    }

    /// A slot's square and its mirror image.
    pub(super) fn set(&self, slot: usize) -> SquareSet {
        self.slots[slot].set
    }

    /// Whether a slot stands for two men.
    pub(super) fn is_paired(&self, slot: usize) -> bool {
        self.set(slot).len() > 1
    }

    /// What each man would have to be, in this colour, to attack a square.
    pub(super) fn attackers(&self, color: Color, target: Square, occupied: SquareSet) -> Product {
        self.reaching(color, target, occupied, self.attacks.pawn(!color, target))
    }

    /// What each man would have to be to move to a square for White, capturing any man there.
    pub(super) fn movers(&self, target: Square) -> Product {
        let pawns = match self.men.contains(target) {
            false => {
                let behind = self.board.ahead(Color::Black, target);
                let passed = (behind - self.occupied()).first();
                passed.map_or(behind, |passed| self.board.ahead(Color::Black, passed) & self.double_step)
            }
            true => self.attacks.pawn(Color::Black, target),
        };
        self.reaching(Color::White, target, self.occupied(), pawns)
    }

    fn reaching(&self, color: Color, target: Square, occupied: SquareSet, pawns: SquareSet) -> Product {
        let man = |role| PieceSet::of(color, role);
        let sources = [
            (self.attacks.rook(target, occupied), man(Role::Queen) | man(Role::Rook)),
            (self.attacks.bishop(target, occupied), man(Role::Queen) | man(Role::Bishop)),
            (self.attacks.knight(target), man(Role::Knight)),
            (pawns, man(Role::Pawn)),
        ];
        let mut reaching = Product::NONE;
        for (from, pieces) in sources {
            (from & self.men).iter().for_each(|square| reaching[self.slot(square)] |= pieces);
        }
        reaching
    }

    /// Where a white man of this type could go from a slot, were all other men black. A pawn who may step twice may step
    /// once too, so that move does not count.
    pub(super) fn moves(&self, slot: usize, role: Role) -> SquareSet {
        let (from, occupied) = (self.square(slot), self.occupied());
        let attacked = self.attacks.of_man(Color::White, role, from, occupied);
        match role {
            Role::Pawn => attacked & occupied | (self.board.ahead(Color::White, from) - occupied),
            _ => attacked,
        }
    }

    /// The empty squares between the white king and a man that he sees.
    pub(super) fn between(&self, man: Square) -> SquareSet {
        let seen = |rays: Rays, from| rays(self.attacks, from, self.occupied());
        let on_ray = SLIDERS.into_iter().find(|&(_, rays)| seen(rays, self.white_king).contains(man));
        on_ray.map_or(SquareSet::EMPTY, |(_, rays)| seen(rays, self.white_king) & seen(rays, man))
    }

    /// The white king's rays that hold two men, leaving out mirror images.
    pub(super) fn pins(&self) -> Vec<Pin> {
        let mut pins = Vec::new();
        for (role, rays) in SLIDERS {
            let seen = rays(self.attacks, self.white_king, self.occupied());
            for shield in (seen & self.men).iter().filter(|&man| self.square(self.slot(man)) == man) {
                let without = self.occupied() ^ shield;
                let through = rays(self.attacks, self.white_king, without);
                pins.extend((through & !seen & self.men).iter().map(|pinner| Pin {
                    shield: self.slot(shield),
                    pinner: self.slot(pinner),
                    pinning: PieceSet::of(Color::Black, Role::Queen) | PieceSet::of(Color::Black, role),
                    path: through & rays(self.attacks, pinner, without) | pinner,
                }));
            }
        }
        pins
    }
}
