//! Games as data: their definitions, their tables, and the limit on moves.

mod definitions;
mod limit;
mod stored;
mod tables;
