//! Tests of the library and the command from outside, in one binary to save link time.

mod common;
mod moves;
