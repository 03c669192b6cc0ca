//! The flags that `generate` and `plan` share.

use crate::cli::args::{Resources, Select};
use crate::cli::folders::Folders;
use crate::error::command::CommandResult;
use crate::machine::{is_process_limited, most_memory};
use crate::{Generator, Order, Selection, Shrink, Tablebase};

/// How far `generate` and `plan` go if nothing is selected.
const DEFAULT_MEN: usize = 5;

/// What to make, and with what.
#[derive(clap::Args)]
pub(crate) struct Work {
    #[command(flatten)]
    pub(crate) folders: Folders,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    resources: Resources,
    /// What is finished first
    #[arg(long, value_enum, default_value_t, requires_if("possible", "possible"))]
    order: Order,
    /// Prove each table, before any shrinking, and record that in the folder
    #[arg(long)]
    pub(crate) verify: bool,
    /// Prove each table, and remove each new one with the most men as soon as no job needs it; its figures,
    /// fingerprint and longest wins stay
    #[arg(long)]
    pub(crate) discard: bool,
    /// Make only one part of the tables with the most men, such as 2/3; while that waits for the other parts, it says
    /// what to fetch and exits with 1
    #[arg(long, value_name = "N/M", value_parser = crate::cli::args::share)]
    share: Option<(usize, usize)>,
    /// Shrink each table as soon as no job needs it
    #[arg(long, value_enum, value_name = "DEPTH", num_args = 0..=1, require_equals = true, default_missing_value = "full")]
    pub(crate) shrink: Option<Shrink>,
}

impl Work {
    /// Without a limit that bounds the number of men, the selection goes through five.
    pub(crate) fn selection(&self) -> CommandResult<Selection> {
        let mut selection = self.select.selection()?;
        if selection.named.is_empty() && selection.per_side.is_none() && selection.possible.is_none() {
            selection.men.get_or_insert(DEFAULT_MEN);
        }
        Ok(selection)
    }

    /// What to do about a job that needs more than the budget.
    pub(crate) fn way_to_fit(&self, needed: u128) -> String {
        match self.resources.threads.count().map(most_memory) {
            Ok(most) if needed <= u128::from(most) => {
                format!("give it --memory {}MiB, or select less", needed.div_ceil(1 << 20))
            }
            _ if is_process_limited() => "raise the limits that ulimit sets on memory, or select less".into(),
            _ => "that is more than this machine has, so select less".into(),
        }
    }

    pub(crate) fn generator<'a>(
        &self,
        tablebase: &'a Tablebase,
        selection: &'a Selection,
    ) -> CommandResult<Generator<'a>> {
        let generator =
            Generator::new(tablebase, selection).threads(self.resources.threads.count()?).order(self.order);
        let generator = self.resources.memory.into_iter().fold(generator, Generator::memory);
        let generator = if self.verify { generator.verify() } else { generator };
        let generator = if self.discard { generator.discard() } else { generator };
        let generator =
            self.share.into_iter().fold(generator, |generator, (number, of)| generator.share(number, of));
        Ok(self.shrink.into_iter().fold(generator, Generator::shrink))
    }
}
