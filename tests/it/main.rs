//! Tests of the library and the command from outside, in one binary to save link time.

mod answers;
mod common;
mod count;
mod diagram;
mod files;
mod find;
mod index;
mod moves;
mod openings;
mod positions;
mod reference;
mod reproduce;
mod serve;
mod uci;
mod verify;
