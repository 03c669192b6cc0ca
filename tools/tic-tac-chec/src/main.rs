//! The `tic-tac-chec` command.

fn main() {}
