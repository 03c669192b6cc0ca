//! The flags that say which game is played.

use std::path::PathBuf;

use crate::error::command::{CommandResult, Refused};
use crate::{Game, Games, Pieces};

#[derive(clap::Args)]
pub(super) struct GameFlags {
    /// The game, which gives the board and the rules; `minitb games` lists them [default: chess on 8x8, and on any other
    /// board Kryukov's rules]
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
    #[command(flatten)]
    pub(super) file: VariantFile,
    /// The piece types of the game; leaving some out changes promotions, and so values
    #[arg(long, default_value_t = Pieces::ALL, value_name = "LETTERS")]
    pub(super) pieces: Pieces,
}

#[derive(clap::Args)]
pub(super) struct VariantFile {
    /// More games, in the format of Fairy-Stockfish's variants.ini; if it has just one, --game may be left out
    #[arg(long, value_name = "FILE")]
    variant_file: Option<PathBuf>,
}

impl VariantFile {
    /// Its games, with those that are built in.
    pub(super) fn games(&self) -> CommandResult<Games> {
        self.variant_file.as_deref().map_or_else(|| Ok(Games::built_in().clone()), Games::open)
    }
}

impl GameFlags {
    pub(super) fn is_given(&self) -> bool {
        self.game.is_some() || self.pieces != Pieces::ALL
    }

    /// The game that is chosen, if any, for a command that can take the others later.
    pub(super) fn among(&self, games: &Games) -> CommandResult<Option<Game>> {
        let only = games.names_in_file().next().filter(|_| games.names_in_file().count() == 1);
        Ok(self.game.as_deref().or(only).map(|name| games.get(name)).transpose()?)
    }

    /// The same for a command to which a file is of no use without a choice.
    pub(super) fn game(&self) -> CommandResult<Option<Game>> {
        if self.game.is_none() && self.file.variant_file.is_none() {
            return Ok(None);
        }
        let several = || Refused("the file defines several games; choose one with --game".into());
        self.among(&self.file.games()?)?.ok_or_else(several).map(Some)
    }
}
