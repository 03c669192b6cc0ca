//! `minitb state`

use super::output;
use crate::Result;
use crate::verify::Installation;

pub(super) fn run() -> Result<()> {
    output::line(Installation::open(None).folder()?.display())
}
