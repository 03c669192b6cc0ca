//! The two promises of a release: a program that follows its user docs keeps working, and the tables and
//! certificates that it stored open in every later one.
//!
//! Only what those docs show belongs here. Change a test only where the release's answer was wrong, or
//! where users gain by a break whose upgrade step is in CHANGELOG.md.

mod builders;
mod certificates;
mod commands;
#[allow(dead_code, reason = "written for tests/it, which uses all of it")]
#[path = "../it/common.rs"]
mod common;
mod fixture;
mod library;
mod server;
mod tables;
mod transcript;
