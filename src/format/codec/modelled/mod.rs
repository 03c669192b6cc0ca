//! The smallest codec: each value is range coded with the probability that a model of its pack gives it.
//!
//! Positions that differ by the type of one officer, or by a step of one, mostly have close values.
//! Say that with a queen on b2 White mates in 3. Then "a queen here instead of this rook mates in 3"
//! is a *context* of the value with a rook on b2. The model has a weight for each context and each symbol,
//! which for this context is high for mates in 3 and 4 and low for a mate in 1. A value has eight
//! contexts, and the sum of their weights for a symbol is the logarithm of that symbol's frequency.
//!
//! `generate::shrink` trains a model and encodes under it.

pub(crate) mod attacks;
pub(crate) mod contexts;
pub(crate) mod model;
pub(crate) mod neighbours;
pub(crate) mod probabilities;
pub(crate) mod range;
pub(crate) mod walk;
