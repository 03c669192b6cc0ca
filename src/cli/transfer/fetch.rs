//! `minitb fetch`

use std::path::PathBuf;

use crate::Error;
use crate::Tablebase;
use crate::cli::args::Select;
use crate::cli::console::Console;
use crate::cli::folders::Folders;
use crate::cli::output;
use crate::error::command::{CommandResult, Refused};
use crate::store::{is_address, without_secrets};
use crate::text::{bytes, counted};
use crate::transfer::Fetch;

#[derive(clap::Args)]
pub(crate) struct FetchArgs {
    /// The http or https address of a published folder
    address: PathBuf,
    #[command(flatten)]
    pub(crate) folders: Folders,
    #[command(flatten)]
    select: Select,
}

pub(crate) fn run(args: &FetchArgs) -> CommandResult<()> {
    if !is_address(&args.address) {
        return Err(Refused("give the address first, which begins with http:// or https://".into()));
    }
    let (address, console) = (without_secrets(&args.address), Console::new());
    let selection = args.select.among(|pieces| Tablebase::open_all([&address], pieces))?.0;
    let tablebase = args.folders.open_for(&selection);
    let fetched =
        Fetch { address: &address, tablebase: &tablebase, selection: &selection, observer: &console }
            .run()?;
    match fetched.files {
        0 => output::line("There is nothing new to fetch.")?,
        files => output::line(format_args!(
            "Fetched {} with {}. `minitb verify` proves them.",
            counted(files, "file", "files"),
            bytes(fetched.bytes.into())
        ))?,
    }
    let Some(&first) = fetched.lacking.first() else { return Ok(()) };
    let count = counted(fetched.lacking.len() as u64, "table", "tables");
    output::note(format_args!("the host lacks {count} that would be needed, such as {first}"));
    // Limits take what there is, as from one who has solved only a share.
    match selection.named.is_empty() {
        true => Ok(()),
        false => Err(Error::missing(selection.collection(), first).needing(|| selection.clone()).into()),
    }
}
