//! The secret that tells the person who started the server from its visitors.
//!
//! Nothing else about a request can: through a proxy or a tunnel, anyone seems to be on this machine.

use std::fmt;

use axum::http::HeaderMap;

use crate::error::command::{CommandResult, Failed};

/// A random number that lasts as long as the server runs. It is shown in hexadecimal.
#[derive(Clone, Copy)]
pub(crate) struct OwnerKey(u128);

impl OwnerKey {
    pub(crate) fn new() -> CommandResult<OwnerKey> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Failed(format!("the system gives no random numbers: {cause}")))?;
        Ok(OwnerKey(u128::from_le_bytes(bytes)))
    }

    /// Whether a request carries it. Numbers are compared whole, so the time taken tells nothing.
    pub(super) fn is_in(self, headers: &HeaderMap) -> bool {
        let given = headers.get("x-minitb-key").and_then(|text| text.to_str().ok());
        given.is_some_and(|text| u128::from_str_radix(text, 16) == Ok(self.0))
    }
}

impl fmt::Display for OwnerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
