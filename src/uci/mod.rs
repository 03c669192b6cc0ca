//! The Universal Chess Interface to the [player](crate::search::player).

mod dialogue;
mod go;
mod gui;
mod move_search;
mod options;
mod score;

pub(crate) use dialogue::Dialogue;
pub(crate) use gui::Gui;
