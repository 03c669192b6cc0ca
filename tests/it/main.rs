//! Tests of the library and the command from outside, in one binary to save link time.

mod annotate;
mod answers;
mod arbitrary;
mod bulk;
mod certificates;
mod cluster;
mod common;
mod count;
mod diagram;
mod files;
mod find;
mod format;
mod generate;
mod index;
mod lanes;
mod metrics;
mod moves;
mod openings;
mod overwriting;
mod partial;
mod pictures;
mod plan;
mod positions;
mod problems;
mod proofs;
mod reference;
#[cfg(unix)]
mod remedies;
mod reproduce;
#[cfg(unix)]
mod resume;
mod sample;
mod schedule;
mod serve;
mod shrink;
mod solve;
mod sound;
mod trust;
mod uci;
mod verify;
