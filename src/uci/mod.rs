//! The Universal Chess Interface to the [player](crate::search::player).

mod dialogue;
mod game;
mod go;
mod gui;
mod options;
mod orthodox;
mod score;
mod table_path;
mod thinking;

pub(crate) use dialogue::Dialogue;
pub(crate) use gui::Gui;
