//! The `knights-tour` command.

fn main() {}
