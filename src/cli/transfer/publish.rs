//! `minitb publish`

use std::path::{Path, PathBuf};

use crate::cli::args::Cores;
use crate::cli::console::Console;
use crate::cli::folders::Folders;
use crate::cli::game_flags::GameFlags;
use crate::cli::output::{self, Cell, Format};
use crate::error::command::{CommandResult, Failed, Refused};
use crate::format::listing::RootIndex;
use crate::page::PageSettings;
use crate::store::{fault_of_address, is_address, packs_in};
use crate::transfer::{PublishedPage, publish};
use crate::{Game, Games};

#[derive(clap::Args)]
pub(crate) struct PublishArgs {
    /// Add the page, which then needs no server; it also reads any address that is given with --dir. FOLDER has its
    /// WebAssembly [default: where cargo builds it]
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, require_equals = true)]
    page: Option<Option<PathBuf>>,
    #[command(flatten)]
    pub(crate) folders: Folders,
    #[command(flatten, next_help_heading = "The game of the page")]
    game: GameFlags,
    #[command(flatten, next_help_heading = None)]
    threads: Cores,
}

pub(crate) fn run(args: &PublishArgs) -> CommandResult<()> {
    args.threads.install()?;
    let (tablebase, console) = (args.folders.open(args.game.pieces), Console::stopping(None)?);
    tablebase.catalog().disks()?;
    let homes = Vec::from_iter(tablebase.catalog().homes());
    let page =
        args.page.as_ref().map(|built| PublishedPage::new(built.as_deref(), &settings(args)?)).transpose()?;
    page.iter().try_for_each(|page| page.check_room(homes[0]))?;
    for (place, home) in homes.iter().enumerate() {
        let is_only_page = place == 0 && page.is_some() && tablebase.catalog().has_addresses();
        if packs_in(home)?.is_empty() && !is_only_page && !home.join(RootIndex::NAME).exists() {
            return Err(Failed(format!(
                "there are no tables in {}; generate some, or check --dir",
                home.display()
            )));
        }
        publish_folder(home, &console)?;
    }
    if let Some(page) = page {
        page.write(homes[0])?;
        output::line(format_args!("The page is {}.", homes[0].join("index.html").display()))?;
    }
    Ok(())
}

fn publish_folder(folder: &Path, console: &Console) -> CommandResult<()> {
    let rows = Vec::from_iter(publish(folder, console)?.into_iter().map(|level| {
        let counts = [level.files, level.new_files, level.bytes].map(Cell::count);
        [Cell::text(level.name)].into_iter().chain(counts).collect()
    }));
    output::table(Format::Text, &["tables", "files", "new", "bytes"], &rows)?;
    output::line(format_args!(
        "\nServe or upload {} as it is, with {} last.",
        folder.display(),
        RootIndex::NAME
    ))
}

fn settings(args: &PublishArgs) -> CommandResult<PageSettings> {
    let addresses = args.folders.list().into_iter().filter(|folder| is_address(folder));
    let addresses = Vec::from_iter(addresses.map(|address| address.display().to_string()));
    if let Some(fault) = addresses.iter().find_map(|address| fault_of_address(address)) {
        return Err(Refused(fault.into()));
    }
    // The page has no file of games, so one that is not built in goes by its rules.
    let name = |game: Game| match Games::built_in().get(game.name()) {
        Ok(known) if known.rules() == game.rules() => game.name().to_owned(),
        _ => game.rules().to_string(),
    };
    let (version, pieces) = (env!("CARGO_PKG_VERSION").into(), args.game.pieces.to_string());
    Ok(PageSettings { version, addresses, pieces, game: args.game.game()?.map(name) })
}
