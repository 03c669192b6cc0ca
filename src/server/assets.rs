//! The files of the page, built into the program.

use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};

use super::reply::{Refusal, Reply};
use crate::picture::PIECES;

macro_rules! embedded {
    ($($media_type:literal: $($name:literal)+;)+) => {
        &[$($(($name, $media_type, include_str!(concat!("page/", $name)))),+),+]
    };
}

/// Each file's name, media type and text.
const FILES: &[(&str, &str, &str)] = embedded! {
    "image/svg+xml": "icon.svg";
    "text/css; charset=utf-8": "base.css" "board.css" "panels.css" "stats.css";
    "text/javascript; charset=utf-8": "actions.js" "analyse.js" "api.js" "arrow.js" "board.js" "boards.js"
        "diagram.js" "dom.js" "drag.js" "fen-field.js" "figures.js" "focus.js" "game.js" "histogram.js"
        "history.js" "kept.js" "key.js" "main.js" "moves.js" "navigation.js" "picture.js" "pieces.js" "place.js"
        "play.js" "promotion.js" "scene.js" "search.js" "session.js" "setup.js" "solve.js" "stage.js" "stats.js"
        "tray.js" "words.js";
};

pub(super) async fn index() -> Html<String> {
    Html(include_str!("page/index.html").replace("<!-- pieces -->", PIECES))
}

pub(super) async fn file(Path(wanted): Path<String>) -> Reply {
    let &(_, media_type, text) =
        FILES.iter().find(|(name, ..)| *name == wanted).ok_or_else(Refusal::no_route)?;
    Ok(([(header::CONTENT_TYPE, media_type)], text).into_response())
}
