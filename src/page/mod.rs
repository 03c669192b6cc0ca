//! The page: its files, which are in `web/`, and the answers to what it asks.
//!
//! `minitb serve` gives those answers over HTTP. In a published folder the same code gives them in the browser, as
//! a [`StaticSite`].

mod example;
mod figures;
#[cfg(feature = "cli")]
pub(crate) mod files;
mod filter;
mod games;
mod position;
mod problems;
mod site;
mod small_set;
mod static_site;

use serde::Serialize;

use crate::error::command::{CommandError, CommandResult, Library, Refused};
pub use crate::store::{WebClient, WebRequest};
pub(crate) use site::Site;
use site::query;
#[cfg(feature = "cli")]
pub(crate) use static_site::PageSettings;
pub use static_site::StaticSite;
#[cfg(feature = "server")]
pub(crate) use {
    filter::Filter, games::ServedGames, position::DISTANCE_WAIT, site::Wording, small_set::small_set,
};

/// The answer to one of the page's routes, in JSON, given the fields of its query.
pub(crate) fn answer(site: &Site, route: &str, fields: &str) -> CommandResult<String> {
    match route {
        "boards" => figures::boards(site).map(json),
        "summary" => figures::summary(site, query(fields)?, query(fields)?).map(json),
        "tables" => figures::tables(site, query(fields)?, query(fields)?).map(json),
        "example" => example::find(site, query(fields)?, query(fields)?).map(json),
        "position" => position::report(site, query(fields)?).map(json),
        "move" => position::choose(site, query(fields)?).map(json),
        "picture" => position::draw(site, query(fields)?).map(json),
        "search" => position::search(site, query(fields)?).map(json),
        _ => Err(Refused("the page has no such route".into())),
    }
}

pub(crate) fn json(answer: impl Serialize) -> String {
    serde_json::to_string(&answer).expect("strings and numbers can always be written")
}

/// The HTTP status of an error, and its text.
pub(crate) fn failure(site: &Site, error: &CommandError) -> (u16, String) {
    let status = match error {
        _ if error.exit_code() == 2 => 400,
        Library(error) if error.is_missing() => 404,
        _ => 500,
    };
    (status, error.explain(|error| site.wording.explain(error)))
}
