//! Counting and numbering positions, and the published figures.

mod figures;
mod index;
mod reproduce;
mod second_method;
