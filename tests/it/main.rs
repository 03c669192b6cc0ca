//! Tests of the library and the command from outside, in one binary to save link time.

mod arbitrary;
mod common;
mod count;
mod explore;
mod files;
mod games;
mod generate;
mod probe;
mod search;
mod serve;
mod transfer;
mod uci;
mod verify;
