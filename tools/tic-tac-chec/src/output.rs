//! Printing that does not panic when nobody reads it.

use std::fmt::Display;
use std::io::Write;

use crate::error::{Error, Result};

pub fn line(text: impl Display) -> Result<()> {
    writeln!(std::io::stdout().lock(), "{text}").map_err(Error::io("write to", "standard output"))
}

pub fn warn(text: impl Display) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}
