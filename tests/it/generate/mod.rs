//! Planning, making and shrinking tables.

mod cluster;
mod discard;
mod lanes;
mod metrics;
mod plan;
mod planes;
mod reference;
#[cfg(unix)]
mod resume;
mod same_values;
mod schedule;
mod shrink;
