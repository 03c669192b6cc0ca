//! `minitb state`

use crate::cli::output;
use crate::error::command::CommandResult;
use crate::verify::Installation;

pub(crate) fn run() -> CommandResult<()> {
    output::line(Installation::open(None).folder()?.display())
}
