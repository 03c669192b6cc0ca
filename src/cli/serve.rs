//! `minitb serve`

use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<()> {
    Err(Error::Usage("`serve` is not built yet".into()))
}
