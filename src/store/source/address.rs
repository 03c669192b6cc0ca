//! Addresses among the folders. One is kept as a path, so that the names of its files are made as any others are.

use std::path::{Path, PathBuf};

const SCHEMES: [&str; 2] = ["http://", "https://"];
/// Stands for a part of an address that may be a secret.
const HIDDEN: &str = "***";

/// Whether a folder or a file is on a host.
pub(crate) fn is_address(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    let starts_with = |scheme: &str| {
        text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme.as_bytes()))
    };
    SCHEMES.into_iter().any(starts_with)
}

/// A folder as it is kept and shown. An address loses any password and any query, and is then [refused](fault).
pub(crate) fn without_secrets(folder: &Path) -> PathBuf {
    let text = folder.to_string_lossy();
    let Some((scheme, rest)) = text.split_once("://").filter(|_| is_address(folder)) else {
        return folder.to_owned();
    };
    let (place, query) =
        rest.split_once('?').map_or((rest, String::new()), |(it, _)| (it, format!("?{HIDDEN}")));
    let host = place.split('/').next().unwrap_or_default();
    let place = host.rfind('@').map_or(place.into(), |at| format!("{HIDDEN}{}", &place[at..]));
    format!("{}://{}{query}", scheme.to_lowercase(), place.trim_end().trim_end_matches('/')).into()
}

/// Why an address cannot be that of a published folder, if so.
pub(crate) fn fault(address: &str) -> Option<&'static str> {
    if address.contains(HIDDEN) {
        Some("an address takes no password and no query; leave those out, and put a token in MINITB_TOKEN")
    } else if address.contains(['#', '"', '<', '>']) || address.contains(char::is_whitespace) {
        Some("an address has no #, quotes, brackets or spaces; write a space as %20")
    } else {
        None
    }
}

/// The folders in one value: an address, a folder, or a list as in `PATH`, at whose end there may be addresses.
#[cfg(feature = "cli")]
pub(crate) fn split_folders(value: &Path) -> Vec<PathBuf> {
    if is_address(value) || value.is_dir() {
        return vec![without_secrets(value)];
    }
    let mut rest = value.to_str().unwrap_or_default();
    let mut addresses = Vec::new();
    while let Some(at) =
        rest.rmatch_indices(SEPARATOR).map(|(at, _)| at).find(|at| is_address(rest[at + 1..].as_ref()))
    {
        addresses.insert(0, without_secrets(rest[at + 1..].as_ref()));
        rest = &rest[..at];
    }
    let local = std::env::split_paths(if addresses.is_empty() { value.as_os_str() } else { rest.as_ref() });
    local.filter(|folder| !folder.as_os_str().is_empty()).chain(addresses).collect()
}

/// What stands between the folders of a list.
#[cfg(feature = "cli")]
pub(crate) const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

#[cfg(all(test, unix, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_not_split_and_shows_no_secret() {
        for (value, folders) in [
            ("a:b", &["a", "b"][..]),
            ("HTTP://host:8080/a:b/", &["http://host:8080/a:b"]),
            ("a:https://host:1/x:http://other", &["a", "https://host:1/x", "http://other"]),
            ("https://me:secret@host/a@b", &["https://***@host/a@b"]),
            ("https://host/tables?token=secret", &["https://host/tables?***"]),
        ] {
            assert_eq!(
                Vec::from_iter(split_folders(value.as_ref()).iter().map(|it| it.to_str().unwrap())),
                folders
            );
        }
    }
}
