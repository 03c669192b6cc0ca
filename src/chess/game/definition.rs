//! What the keys of `variants.ini` mean.

use super::ini::IniSection;
use super::rules::{Castling, Rules};
use crate::chess::{Board, Color, Pieces, Position, Role, SquareSet, Symmetry};
use crate::error::BadGame;
use crate::text::excerpt;

/// The key of each piece type. Its value is the type's letter, or `-` if the game lacks it.
const TYPES: [(&str, Role); 6] = [
    ("king", Role::King),
    ("queen", Role::Queen),
    ("rook", Role::Rook),
    ("bishop", Role::Bishop),
    ("knight", Role::Knight),
    ("pawn", Role::Pawn),
];
/// Keys that older versions of Fairy-Stockfish have in place of regions. They depend on the board, and regions overrule
/// them.
const OLD_KEYS: [&str; 3] = ["promotionrank", "doublesteprank", "doublesteprankmin"];

/// The squares of a board of any size, as a bit for each file in a byte for each rank.
#[derive(Clone, Copy)]
struct Region([u8; 8]);

/// The values of the keys, which a game takes over from its parent.
#[derive(Clone)]
pub(super) struct Definition {
    files: usize,
    ranks: usize,
    start: String,
    pieces: Pieces,
    /// This and the regions are by colour.
    promotions: [Pieces; 2],
    promotion_regions: [Region; 2],
    has_double_step: bool,
    double_step_regions: [Region; 2],
    /// The lowest and the highest, as the old keys have them.
    double_step_ranks: [usize; 2],
    en_passant_region: Region,
    has_castling: bool,
    /// Where the king goes, on the king's side and on the queen's.
    castling_files: [usize; 2],
    move_limit: u8,
}

impl Default for Definition {
    /// Chess.
    fn default() -> Definition {
        Definition {
            files: 8,
            ranks: 8,
            start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".into(),
            pieces: Pieces::ALL,
            promotions: [Pieces::OFFICERS; 2],
            promotion_regions: [7, 0].map(|rank| Region::of_ranks(|each| each == rank)),
            has_double_step: true,
            double_step_regions: [1, 6].map(|rank| Region::of_ranks(|each| each == rank)),
            double_step_ranks: [1; 2],
            en_passant_region: Region::of_ranks(|_| true),
            has_castling: true,
            castling_files: [6, 2],
            move_limit: 50,
        }
    }
}

impl Definition {
    /// The same, changed by the keys of a section.
    pub(super) fn with(mut self, section: &IniSection) -> Result<Definition, BadGame> {
        let mut entries = section.entries()?;
        entries.sort_by_key(|(key, _)| {
            let key = key.to_ascii_lowercase();
            (key != "maxrank", !OLD_KEYS.contains(&key.as_str()))
        });
        for (key, value) in entries {
            self.set(key, value)?.ok_or_else(|| BadGame::Value(excerpt(key), excerpt(value)))?;
        }
        Ok(self)
    }

    /// Fails for a key that is not implemented, and gives `None` for such a value.
    fn set(&mut self, key: &str, value: &str) -> Result<Option<()>, BadGame> {
        let (name, word) = (key.to_ascii_lowercase(), value.to_ascii_lowercase());
        let number = || word.parse::<usize>().ok();
        let rank = || number().filter(|rank| (1..=8).contains(rank)).map(|rank| rank - 1);
        let file = || rank().or(('a'..='h').position(|letter| word == letter.to_string()));
        let (flag, region) = (|| word.parse::<bool>().ok(), || Region::read(&word));
        let officers =
            || word.parse().ok().filter(|&own| own & Pieces::OFFICERS == own && !word.contains('k'));
        Ok(match name.as_str() {
            "maxfile" => file().map(|file| self.files = file + 1),
            "maxrank" => rank().map(|rank| self.ranks = rank + 1),
            "startfen" => (!value.is_empty()).then(|| self.start = value.into()),
            "promotionpiecetypes" => officers().map(|types| self.promotions = [types; 2]),
            "promotionpiecetypeswhite" => officers().map(|types| self.promotions[0] = types),
            "promotionpiecetypesblack" => officers().map(|types| self.promotions[1] = types),
            "promotionregionwhite" => region().map(|region| self.promotion_regions[0] = region),
            "promotionregionblack" => region().map(|region| self.promotion_regions[1] = region),
            "promotionrank" => rank().map(|rank| self.promotion_regions = self.own_ranks([rank, 7])),
            "doublestep" => flag().map(|flag| self.has_double_step = flag),
            "doublestepregionwhite" => region().map(|region| self.double_step_regions[0] = region),
            "doublestepregionblack" => region().map(|region| self.double_step_regions[1] = region),
            "doublesteprank" | "doublesteprankmin" => rank().map(|rank| {
                self.double_step_ranks[usize::from(name == "doublesteprank")] = rank;
                self.double_step_regions = self.own_ranks(self.double_step_ranks);
            }),
            "enpassantregion" => region().map(|region| self.en_passant_region = region),
            "castling" => flag().map(|flag| self.has_castling = flag),
            "castlingkingsidefile" => file().map(|file| self.castling_files[0] = file),
            "castlingqueensidefile" => file().map(|file| self.castling_files[1] = file),
            "nmoverule" => number().map(|moves| self.move_limit = moves.try_into().unwrap_or(u8::MAX)),
            "nfoldrule" => (number() == Some(3)).then_some(()),
            // These choose a GUI's pictures, and say nothing of the rules.
            "piecetochartable" | "varianttemplate" => Some(()),
            _ => {
                let found = TYPES.into_iter().find(|&(own, _)| own == name);
                let (_, role) = found.ok_or_else(|| BadGame::Key(excerpt(key)))?;
                let is_there = word.eq_ignore_ascii_case(&role.letter().to_string());
                (is_there || word == "-" && role != Role::King)
                    .then(|| self.pieces = self.pieces.with(role, is_there))
            }
        })
    }

    /// For each colour, its ranks from one to another.
    fn own_ranks(&self, [lowest, highest]: [usize; 2]) -> [Region; 2] {
        let is_within = |rank| (lowest..=highest).contains(&rank);
        [
            Region::of_ranks(is_within),
            Region::of_ranks(|rank| rank < self.ranks && is_within(self.ranks - 1 - rank)),
        ]
    }

    /// The start of the game, which has its rules.
    pub(super) fn start(&self) -> Result<Position, BadGame> {
        let bad_start = |cause| BadGame::Start(Box::new(cause));
        let board = Board::new(self.files, self.ranks).map_err(|cause| BadGame::Board(Box::new(cause)))?;
        let of_both = |[white, black]: [Region; 2]| {
            let is_even = white.on(board) == board.image_of_set(Symmetry::FLIP_RANKS, black.on(board));
            white.whole_ranks(board).filter(|_| is_even)
        };
        if of_both(self.promotion_regions) != Some(1 << (board.ranks() - 1)) {
            return Err(BadGame::PromotionRegion(board.ranks()));
        } else if self.promotions[0] != self.promotions[1] {
            return Err(BadGame::UnequalPromotions);
        }
        let double_step = if self.has_double_step { of_both(self.double_step_regions) } else { Some(0) };
        // No pawn could step twice from the last two ranks.
        let double_step = double_step.ok_or(BadGame::StepRegion)? & ((1 << (board.ranks() - 2)) - 1);
        let rules = Rules {
            pieces: self.pieces,
            promotions: self.promotions[0],
            double_step,
            move_limit: Some(self.move_limit).filter(|&moves| moves > 0),
            ..Rules::plain(board)
        };
        let rules = Rules { en_passant: self.has_en_passant(rules)?, ..rules };
        let mut fields = self.start.split_whitespace();
        let men = rules.position(&Vec::from_iter(fields.by_ref().take(2)).join(" ")).map_err(bad_start)?;
        let rights = fields.next().filter(|_| self.has_castling).unwrap_or("-");
        let rules = Rules { castlings: self.castlings(&men, rights), ..rules }.checked()?;
        let start = format!("{men} {rights} {}", Vec::from_iter(fields).join(" "));
        rules.position(&start).map_err(bad_start)
    }

    fn has_en_passant(&self, rules: Rules) -> Result<bool, BadGame> {
        let (board, region) = (rules.board, self.en_passant_region.on(rules.board));
        let passed =
            |color| rules.double_step_squares(color).iter().map(move |from| board.ahead(color, from));
        let passed = Color::BOTH.into_iter().flat_map(passed).fold(SquareSet::EMPTY, |all, one| all | one);
        let is_whole = passed.is_subset(region) || !passed.intersects(region);
        is_whole.then(|| passed.intersects(region)).ok_or(BadGame::EnPassantRegion)
    }

    /// Those for which the start has the right, the king and the rook.
    fn castlings(&self, start: &Position, rights: &str) -> [Option<Castling>; 4] {
        let (board, mut castlings) = (start.board(), [None; 4]);
        for (color, rook) in rights.bytes().filter_map(|right| start.rook_of_right(right)) {
            let (king, rank) = (start.king(color), board.rank_of(rook));
            let side = usize::from(rook < king);
            // A target that is off the board is refused like any other that he cannot reach.
            let target = board.square(self.castling_files[side], rank).unwrap_or(king);
            castlings[2 * color as usize + side] = Some(Castling { king, target, rook });
        }
        castlings
    }
}

impl Region {
    fn of_ranks(has: impl Fn(usize) -> bool) -> Region {
        Region(std::array::from_fn(|rank| if has(rank) { u8::MAX } else { 0 }))
    }

    /// Reads squares such as `d4`, in which `*` is any file or rank; or `-` for none.
    fn read(text: &str) -> Option<Region> {
        let mut region = Region([0; 8]);
        for name in text.split([' ', '\t', ',']).filter(|&name| !name.is_empty() && name != "-") {
            let (file, rank) = name.split_at_checked(1)?;
            let files = match file.as_bytes() {
                b"*" => u8::MAX,
                &[letter @ b'a'..=b'l'] => 1u8.unbounded_shl((letter - b'a').into()),
                _ => return None,
            };
            let rank: Option<usize> = if ["", "*"].contains(&rank) { None } else { Some(rank.parse().ok()?) };
            for (_, own) in (1..).zip(&mut region.0).filter(|&(each, _)| rank.is_none_or(|rank| rank == each))
            {
                *own |= files;
            }
        }
        Some(region)
    }

    fn on(self, board: Board) -> SquareSet {
        board
            .squares()
            .filter(|&square| self.0[board.rank_of(square)] >> board.file_of(square) & 1 != 0)
            .collect()
    }

    /// A bit for each of its ranks, unless it has only a part of one.
    fn whole_ranks(self, board: Board) -> Option<u8> {
        (0..board.ranks()).try_fold(0, |ranks, rank| match self.on(board) & board.rank_set(rank) {
            SquareSet::EMPTY => Some(ranks),
            squares => (squares == board.rank_set(rank)).then_some(ranks | 1 << rank),
        })
    }
}
