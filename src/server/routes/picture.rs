//! The board as a picture, for the page to save.

use std::sync::Arc;

use axum::extract::{Query, State};
use serde::Deserialize;

use crate::server::reply::{self, Reply};
use crate::server::site::Site;
use crate::{Color, Diagram};

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct PictureQuery {
    fen: String,
    /// `b` for Black.
    bottom: String,
}

pub(super) async fn draw(State(site): State<Arc<Site>>, Query(query): Query<PictureQuery>) -> Reply {
    let bottom = if query.bottom == "b" { Color::Black } else { Color::White };
    let draw = move |_: &Site| Ok(Diagram::new(&query.fen.parse()?).bottom(bottom).to_string());
    reply::json(&site, &site.queues.probes, draw).await
}
