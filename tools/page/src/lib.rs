//! minitb's answers to the page, for its worker. On any target but WebAssembly this crate is empty.
#![cfg(target_family = "wasm")]

use std::io::{self, ErrorKind};
use std::sync::Arc;

use minitb::page::{StaticSite, WebClient, WebRequest};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./hosts.js")]
extern "C" {
    /// What a host has sent.
    type Sent;

    /// That for a file or a range of it, unless it has yet to come.
    fn get(url: &str, range: Option<String>, most_bytes: f64) -> Option<Sent>;

    /// 0 if the host did not answer.
    #[wasm_bindgen(method, getter)]
    fn status(this: &Sent) -> u16;

    #[wasm_bindgen(method, getter)]
    fn range(this: &Sent) -> Option<String>;

    /// `None` if it is longer than the most.
    #[wasm_bindgen(method, getter)]
    fn body(this: &Sent) -> Option<Vec<u8>>;
}

struct Browser;

impl WebClient for Browser {
    fn get_all(&self, requests: &[WebRequest]) -> Vec<io::Result<Vec<u8>>> {
        let get = |request: &WebRequest| {
            let sent = get(&request.url, request.range_header(), request.most_bytes() as f64)
                .ok_or(ErrorKind::WouldBlock)?;
            if sent.status() == 0 {
                return Err(io::Error::other(
                    "the host does not answer, or lets no other host's page read it",
                ));
            }
            request.is_met_in_part(sent.status(), sent.range().as_deref())?;
            sent.body().ok_or_else(|| {
                io::Error::other("the host sends too much, as if it ignored ranges; tell its owner")
            })
        };
        requests.iter().map(get).collect()
    }
}

/// The tables of a published folder.
#[wasm_bindgen]
pub struct Tables(StaticSite);

/// An answer, as a server would give it.
#[wasm_bindgen(getter_with_clone)]
pub struct Reply {
    /// As in HTTP.
    pub status: u16,
    /// JSON, or the text of an error.
    pub body: String,
}

#[wasm_bindgen]
impl Tables {
    /// Those at an address, given the text of the page's settings.
    ///
    /// # Errors
    /// If the settings are of no use.
    #[wasm_bindgen(constructor)]
    pub fn new(address: &str, settings: &str) -> Result<Tables, JsError> {
        StaticSite::new(address, settings, Arc::new(Browser)).map(Tables).map_err(|why| JsError::new(&why))
    }

    /// The answer to one of the page's routes, given the fields of its query.
    pub fn answer(&self, route: &str, fields: &str) -> Reply {
        let (status, body) = self.0.answer(route, fields);
        Reply { status, body }
    }
}
