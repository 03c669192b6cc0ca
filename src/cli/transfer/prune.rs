//! `minitb prune`

use crate::cli::args::Select;
use crate::cli::folders::Folders;
use crate::cli::output;
use crate::error::command::{CommandResult, Refused};
use crate::error::list;
use crate::format::listing::RootIndex;
use crate::text::{bytes, counted};
use crate::transfer::Pruning;

#[derive(clap::Args)]
pub(crate) struct PruneArgs {
    #[command(flatten)]
    pub(crate) folders: Folders,
    #[command(flatten)]
    select: Select,
    /// Only tables with this many men or more
    #[arg(long, value_name = "N")]
    least_men: Option<usize>,
    /// List the files, and remove none
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(args: &PruneArgs) -> CommandResult<()> {
    if args.least_men.is_none() && !args.select.is_given() {
        return Err(Refused(
            "say what to remove, by names, limits or --least-men; --board takes all of a board".into(),
        ));
    }
    let (selection, tablebase) = args.select.among(|pieces| args.folders.open(pieces))?;
    let pruning = Pruning::new(&tablebase, &selection, args.least_men.unwrap_or(0))?;
    let files = counted(pruning.files.len() as u64, "file", "files");
    let size = bytes(pruning.files.iter().map(|file| u128::from(file.bytes)).sum());
    if pruning.files.is_empty() {
        let homes = Vec::from_iter(tablebase.catalog().homes().map(ToOwned::to_owned));
        return output::line(format_args!(
            "None of these {} tables is in {}.",
            selection.collection(),
            list(&homes)
        ));
    } else if args.dry_run {
        pruning.files.iter().try_for_each(|file| output::line(file.path.display()))?;
        return output::line(format_args!("\nThat would remove {files} with {size}."));
    }
    pruning.run()?;
    if tablebase.catalog().homes().any(|home| home.join(RootIndex::NAME).exists()) {
        output::note("the index still lists them; run `minitb publish` again");
    }
    output::line(format_args!("Removed {files} with {size}."))
}
