//! The Universal Chess Interface to the [player](crate::search::player).

mod dialogue;
mod game;
mod go;
mod gui;
mod move_search;
mod options;
mod orthodox;
mod score;

pub(crate) use dialogue::Dialogue;
pub(crate) use gui::Gui;
