//! A player that speaks the Universal Chess Interface. In the tables it is perfect, and beyond them
//! it searches.

mod go;
mod gui;
mod history;
mod lookup;
mod options;
mod orthodox;
mod player;
mod score;
mod table_path;
mod thinking;

pub(crate) use gui::Gui;
pub(crate) use player::Player;
