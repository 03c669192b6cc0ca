//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::time::Duration;

use bytesize::ByteSize;

use super::folders::Folders;
use super::game_flags::GameFlags;
use super::{output, trust};
use crate::error::command::{CommandResult, Refused};
use crate::machine::{Threads, cores};
use crate::probe::refuse_partial;
use crate::{
    Army, Board, Configuration, Game, Metric, PawnRanks, Pieces, Rules, Selection, Tablebase, Verifier,
};

/// Which configurations are meant.
#[derive(clap::Args)]
pub(crate) struct Select {
    /// The board, as FILESxRANKS [default: that of --game, or 4x4, or for reading tables the only board that has any]
    #[arg(long)]
    board: Option<Board>,
    /// Through this many men, kings included
    #[arg(long, value_name = "N")]
    men: Option<usize>,
    /// Through this many pawns, of both sides together
    #[arg(long, value_name = "N")]
    pawns: Option<usize>,
    /// Through this many men a side, its king included
    #[arg(long, value_name = "N")]
    per_side: Option<usize>,
    /// Only material that captures and promotions can make of this army, such as KQRBPPPP
    #[arg(long, value_name = "ARMY")]
    possible: Option<Army>,
    #[command(flatten)]
    game: GameFlags,
    /// What the tables' distances run up to
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    metric: Metric,
    /// Where pawns may stand [default: all]
    #[arg(long, value_enum, value_name = "RANKS")]
    pawn_ranks: Option<PawnRanks>,
    /// Only these configurations, such as KRvKB
    #[arg(value_name = "CONFIGURATION")]
    named: Vec<Configuration>,
}

impl Select {
    pub(super) fn selection(&self) -> CommandResult<Selection> {
        let game = self.game.game()?;
        self.on(self.board.or(game.as_ref().map(Game::board)).unwrap_or_default(), game.as_ref())
    }

    /// The selection, and its tables among those that `open` gives. If only one board has any, it need not be named.
    pub(super) fn among(
        &self,
        open: impl FnOnce(Pieces) -> Tablebase,
    ) -> CommandResult<(Selection, Tablebase)> {
        let (game, all) = (self.game.game()?, open(self.game.pieces).only(self.metric));
        let board = match self.board.or(game.as_ref().map(Game::board)) {
            Some(board) => board,
            None => match all.boards()?[..] {
                [only] if only != Board::default() => {
                    output::note(format_args!("taking {only}, the only board that has tables"));
                    only
                }
                _ => Board::default(),
            },
        };
        let selection = self.on(board, game.as_ref())?;
        let tablebase = all.of_collection(selection.collection());
        Ok((selection, tablebase))
    }

    /// Whether any flag or name says which tables are meant.
    pub(super) fn is_given(&self) -> bool {
        let limits =
            [self.men, self.pawns, self.per_side, self.possible.map(Army::men), self.board.map(Board::area)];
        limits.iter().any(Option::is_some)
            || !self.named.is_empty()
            || self.metric != Metric::Dtm
            || self.game.is_given()
    }

    fn on(&self, board: Board, game: Option<&Game>) -> CommandResult<Selection> {
        let Select { men, pawns, per_side, possible, metric, .. } = *self;
        let (pieces, pawn_ranks, named) =
            (self.game.pieces, self.pawn_ranks.unwrap_or_default(), self.named.clone());
        let rules = game.map(Game::rules).filter(|&rules| rules != Rules::of(board));
        let selection =
            Selection { board, men, pawns, per_side, possible, rules, pieces, metric, pawn_ranks, named };
        selection.check()?;
        Ok(selection)
    }
}

/// Which of the existing tables a command reads.
#[derive(clap::Args)]
pub(super) struct TableFlags {
    #[command(flatten)]
    pub(super) folders: Folders,
    #[command(flatten)]
    select: Select,
}

impl TableFlags {
    /// The selection and its tables. If only one board has tables, it need not be named.
    pub(super) fn open(&self) -> CommandResult<(Selection, Tablebase)> {
        self.select.among(|pieces| self.folders.open(pieces))
    }

    /// The same for a command that takes partial tables as they are, unless `--pawn-ranks all` is given.
    pub(super) fn open_checking_ranks(&self) -> CommandResult<(Selection, Tablebase)> {
        let (selection, tablebase) = self.open()?;
        if self.select.pawn_ranks == Some(PawnRanks::All) {
            refuse_partial(&selection, &trust::selected(&tablebase, &selection)?.tables)?;
        }
        Ok((selection, tablebase))
    }
}

/// How much memory and how many cores to use.
#[derive(clap::Args)]
pub(super) struct Resources {
    /// The most memory to use, such as 4GiB [default: three quarters of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub(super) memory: Option<u64>,
    #[command(flatten)]
    pub(super) threads: Cores,
}

impl Resources {
    pub(super) fn verifier<'a>(
        &self,
        tablebase: &'a Tablebase,
        selection: &'a Selection,
    ) -> CommandResult<Verifier<'a>> {
        let verifier = Verifier::new(tablebase, selection).threads(self.threads.count()?);
        Ok(self.memory.into_iter().fold(verifier, Verifier::memory))
    }
}

/// How many cores to use.
#[derive(clap::Args)]
pub(super) struct Cores {
    /// The number of threads [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Cores {
    /// The number of threads that is asked for.
    pub(super) fn count(&self) -> CommandResult<usize> {
        Ok(Threads::count(Some(self.threads.map_or_else(cores, usize::from)))?)
    }

    /// Sizes the process's thread pool.
    pub(super) fn install(&self) -> CommandResult<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count()?).build_global();
        pool.map_err(|cause| Refused(format!("cannot start the threads: {cause}; lower --threads")))
    }
}

/// Reads a number of bytes such as `4GiB`.
pub(super) fn size(text: &str) -> Result<u64, String> {
    let size: Result<ByteSize, _> = text.trim().parse();
    size.map(|size| size.0).map_err(|_| "write a number and a unit, such as 4GiB or 500MB".into())
}

/// Reads a length of time such as `8h` or `1h 30m`.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim())
        .map_err(|_| "write a number and a unit, such as 8h, 90m or 45s".into())
}

/// Reads a share such as `2/3`.
pub(super) fn share(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(number, of)| number.trim().parse().ok().zip(of.trim().parse().ok()));
    numbers.ok_or("write your share's number and how many there are, such as 2/3")
}
