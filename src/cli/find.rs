//! `minitb find`

use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<()> {
    Err(Error::Usage("`find` is not built yet".into()))
}
