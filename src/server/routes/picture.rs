//! The board as a picture, for the page to save.

use axum::extract::Query;
use serde::Deserialize;

use crate::error::command::CommandResult;
use crate::server::site::Site;
use crate::{Color, Diagram};

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct PictureQuery {
    fen: String,
    /// `b` for Black.
    bottom: String,
}

pub(super) fn draw(_: &Site, Query(query): Query<PictureQuery>) -> CommandResult<String> {
    let bottom = if query.bottom == "b" { Color::Black } else { Color::White };
    Ok(Diagram::new(&query.fen.parse()?).bottom(bottom).to_string())
}
