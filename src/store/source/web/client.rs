//! What is asked of a host, and what its answer means. The asking is left to HTTP code, or to a browser.

use std::io;
use std::ops::Range;

use crate::format::listing::{REPUBLISH, unsound};

/// A host that ignores ranges sends whole files, which are taken up to this size.
const MOST_UNRANGED: u64 = 64 << 20;

/// Asks hosts for files.
pub trait WebClient: Send + Sync {
    /// The body of each answer, asked for side by side. That of a range may be the whole file instead.
    /// [`io::ErrorKind::WouldBlock`] says that an answer has yet to come.
    fn get_all(&self, requests: &[WebRequest]) -> Vec<io::Result<Vec<u8>>>;
}

/// A file of the index, or a range of a pack.
#[derive(Clone)]
pub struct WebRequest {
    /// Where the file is.
    pub url: String,
    /// The part that is wanted of a pack.
    pub range: Option<Range<u64>>,
    /// The length that a pack has by the index, or the most that another file may have.
    pub length: u64,
}

impl WebRequest {
    /// The header `Range`, if it needs one.
    pub fn range_header(&self) -> Option<String> {
        self.range.as_ref().map(|range| format!("bytes={}-{}", range.start, range.end - 1))
    }

    /// The longest body that is taken for an answer.
    pub fn most_bytes(&self) -> u64 {
        self.range
            .as_ref()
            .map_or(self.length, |range| self.length.min(MOST_UNRANGED).max(range.end - range.start))
    }

    /// Whether an answer with this status and `Content-Range` has just the range, and not the whole file.
    ///
    /// # Errors
    /// If it has neither. The kind is [`io::ErrorKind::ResourceBusy`] if another try may succeed.
    pub fn is_met_in_part(&self, status: u16, content_range: Option<&str>) -> io::Result<bool> {
        let busy =
            |why: &str| io::Error::new(io::ErrorKind::ResourceBusy, format!("{why} ({status}); try later"));
        // A page is not shown this header by another host, unless that allows it.
        let fits = |range: &Range<u64>| {
            content_range.is_none_or(|text| {
                text.starts_with(&format!("bytes {}-", range.start))
                    && (text.ends_with(&format!("/{}", self.length)) || text.ends_with("/*"))
            })
        };
        match status {
            200 => Ok(false),
            206 if self.range.as_ref().is_some_and(fits) => Ok(true),
            206 | 416 => Err(other_file()),
            401 | 403 => Err(unsound(format!(
                "the host refuses ({status}); check the address, or give a token as MINITB_TOKEN='https://HOST TOKEN'"
            ))),
            404 | 410 => Err(io::ErrorKind::NotFound.into()),
            429 => Err(busy("the host has too many requests")),
            408 | 500 | 502..=504 => Err(busy("the host is out of order")),
            _ => {
                Err(io::Error::other(format!("the host answers with the status {status}; check the address")))
            }
        }
    }
}

/// The error for a pack that does not fit the index.
pub(crate) fn other_file() -> io::Error {
    unsound(format!("the host's file is not the one that its index lists; {REPUBLISH}"))
}

/// The same for one that the host lacks.
pub(crate) fn lacking(cause: io::Error) -> io::Error {
    match cause.kind() {
        io::ErrorKind::NotFound => {
            unsound(format!("the host lacks a file that its index lists; {REPUBLISH}"))
        }
        _ => cause,
    }
}
