//! The files of the page, built into the program.

use crate::picture::PIECES;

macro_rules! embedded {
    ($($media_type:literal: $($name:literal)+;)+) => {
        &[$($(($name, $media_type, include_str!(concat!("web/", $name)))),+),+]
    };
}

/// Each file's name below `page/`, its media type and its text.
pub(crate) const FILES: &[(&str, &str, &str)] = embedded! {
    "image/svg+xml": "icon.svg";
    "text/css; charset=utf-8": "styles/base.css" "styles/board.css" "styles/panels.css" "styles/stats.css";
    "text/javascript; charset=utf-8": "main.js"
        "board/area.js" "board/arrow.js" "board/board.js" "board/diagram.js" "board/drag.js"
        "board/pieces.js" "board/promotion.js" "board/tray.js"
        "frame/actions.js" "frame/boards.js" "frame/dom.js" "frame/fen-field.js" "frame/focus.js"
        "frame/navigation.js" "frame/picture.js" "frame/words.js"
        "state/api.js" "state/history.js" "state/key.js" "state/load.js" "state/place.js" "state/rules.js"
        "state/server.js" "state/session.js" "state/storage.js"
        "worker/client.js" "worker/hosts.js" "worker/main.js"
        "views/analyse.js" "views/figures.js" "views/game.js" "views/histogram.js" "views/moves.js"
        "views/play.js" "views/search.js" "views/setup.js" "views/solve.js" "views/stats.js";
};

/// The page itself, with any more elements in its head.
pub(crate) fn index(head: &str) -> String {
    include_str!("web/index.html").replace("<!-- pieces -->", PIECES).replace("<!-- head -->", head)
}
