//! `minitb state`

use super::output;
use crate::error::command::CommandResult;
use crate::verify::Installation;

pub(super) fn run() -> CommandResult<()> {
    output::line(Installation::open(None).folder()?.display())
}
