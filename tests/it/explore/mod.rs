//! Finding, sampling and annotating.

mod annotate;
mod find;
mod mate_problems;
mod openings;
mod sample;
