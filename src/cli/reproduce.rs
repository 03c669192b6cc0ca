//! `minitb reproduce`

use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<()> {
    Err(Error::Usage("`reproduce` is not built yet".into()))
}
