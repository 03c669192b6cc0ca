//! The files of the page, built into the program.

use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};

use crate::picture::PIECES;
use crate::server::reply::{self, Reply};

macro_rules! embedded {
    ($($media_type:literal: $($name:literal)+;)+) => {
        &[$($(($name, $media_type, include_str!(concat!("../page/", $name)))),+),+]
    };
}

/// Each file's name, media type and text.
const FILES: &[(&str, &str, &str)] = embedded! {
    "image/svg+xml": "icon.svg";
    "text/css; charset=utf-8": "styles/base.css" "styles/board.css" "styles/panels.css" "styles/stats.css";
    "text/javascript; charset=utf-8": "main.js"
        "board/area.js" "board/arrow.js" "board/board.js" "board/diagram.js" "board/drag.js"
        "board/pieces.js" "board/promotion.js" "board/tray.js"
        "frame/actions.js" "frame/boards.js" "frame/dom.js" "frame/fen-field.js" "frame/focus.js"
        "frame/navigation.js" "frame/picture.js" "frame/words.js"
        "state/api.js" "state/history.js" "state/key.js" "state/load.js" "state/place.js" "state/rules.js"
        "state/session.js" "state/storage.js"
        "views/analyse.js" "views/figures.js" "views/game.js" "views/histogram.js" "views/moves.js"
        "views/play.js" "views/search.js" "views/setup.js" "views/solve.js" "views/stats.js";
};

pub(super) async fn index() -> Html<String> {
    Html(include_str!("../page/index.html").replace("<!-- pieces -->", PIECES))
}

pub(super) async fn file(Path(wanted): Path<String>) -> Reply {
    let &(_, media_type, text) =
        FILES.iter().find(|(name, ..)| *name == wanted).ok_or_else(reply::no_route)?;
    Ok(([(header::CONTENT_TYPE, media_type)], text).into_response())
}
