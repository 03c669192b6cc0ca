//! Tests of the library and the command from outside, in one binary to save link time.

mod answers;
mod common;
mod files;
mod moves;
mod positions;
mod reference;
mod verify;
