//! The page with no server, which reads published folders by itself.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::games::ServedGames;
use super::site::{Site, Wording};
use crate::format::listing::REPUBLISH;
use crate::store::{Hosts, WebClient, without_secrets};
use crate::{Error, Games, Selection, Tablebase};

/// What `minitb publish` tells the page.
#[derive(Serialize, Deserialize)]
pub(crate) struct PageSettings {
    /// The release that has written the page's files.
    pub(crate) version: String,
    /// Where it reads tables beside its own folder.
    pub(crate) addresses: Vec<String>,
    pub(crate) pieces: String,
    /// The game that takes the place of its board's usual one.
    pub(crate) game: Option<String>,
}

/// Answers the page in the browser.
pub struct StaticSite(Site);

/// For a reader who can change nothing.
struct Published;

impl Wording for Published {
    fn explain(&self, error: &Error) -> String {
        match error {
            Error::Missing { .. } => format!("{error} among those that are published"),
            Error::Damaged { .. } => format!("{error}; {REPUBLISH}"),
            _ => error.to_string(),
        }
    }

    fn command(&self, _: &Selection) -> String {
        String::new()
    }
}

impl StaticSite {
    /// That of the folder at an address, given the text of its settings.
    ///
    /// # Errors
    /// Why the settings are of no use.
    pub fn new(address: &str, settings: &str, client: Arc<dyn WebClient>) -> Result<StaticSite, String> {
        let settings = serde_json::from_str::<PageSettings>(settings).ok();
        let PageSettings { addresses, pieces, game, .. } = settings
            .filter(|settings| settings.version == env!("CARGO_PKG_VERSION"))
            .ok_or("this page is of two releases; its owner must build and publish it again")?;
        let addresses = [address].into_iter().chain(addresses.iter().map(String::as_str));
        let folders = Vec::from_iter(addresses.map(|address| without_secrets(Path::new(address))));
        let (games, text) = (Games::built_in().clone(), |error: Error| error.to_string());
        let game = game.map(|name| games.get(&name)).transpose().map_err(text)?;
        let hosts = Arc::new(Hosts::in_memory(&folders, client));
        Ok(StaticSite(Site {
            tablebase: Tablebase::on_source(hosts, &folders, pieces.parse().map_err(text)?),
            games: Arc::new(ServedGames { games, game }),
            distances: Arc::new(()),
            wording: Box::new(Published),
            is_owner: false,
            generates: false,
        }))
    }

    /// The status and the body that `minitb serve` has for one of the page's routes.
    pub fn answer(&self, route: &str, fields: &str) -> (u16, String) {
        super::answer(&self.0, route, fields)
            .map_or_else(|error| super::failure(&self.0, &error), |json| (200, json))
    }
}
