//! The tokens of private hosts. Each is given with its host, so that no other gets it.

use ureq::http::{HeaderValue, Uri};

/// A scheme, a host and a port.
type HostOrigin = (String, String, u16);

/// They are never shown.
pub(super) struct HostTokens(Vec<(HostOrigin, HeaderValue)>);

impl HostTokens {
    /// Reads pairs of an address and a token, with white space between all.
    pub(super) fn read(text: &str) -> Result<HostTokens, &'static str> {
        let pair = |words: &[&str]| {
            let mut value = HeaderValue::from_str(&format!("Bearer {}", words.get(1)?)).ok()?;
            value.set_sensitive(true);
            Some((origin(words[0])?, value))
        };
        let pairs = Vec::from_iter(text.split_whitespace()).chunks(2).map(pair).collect::<Option<_>>();
        pairs.map(HostTokens).ok_or("a token must come with its host; set MINITB_TOKEN='https://HOST TOKEN'")
    }

    /// The `Authorization` for an address, if there is any.
    pub(super) fn of(&self, url: &str) -> Option<&HeaderValue> {
        let wanted = origin(url)?;
        self.0.iter().find(|(origin, _)| *origin == wanted).map(|(_, value)| value)
    }
}

fn origin(url: &str) -> Option<HostOrigin> {
    let uri: Uri = url.parse().ok()?;
    let scheme = uri.scheme_str()?.to_lowercase();
    let port = uri.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
    Some((scheme, uri.host()?.to_lowercase(), port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_goes_only_to_its_own_scheme_host_and_port() {
        let tokens = HostTokens::read(" https://Example.org/tables one\nhttp://example.org:81 two").unwrap();
        assert_eq!(tokens.of("https://example.org:443/other").unwrap(), "Bearer one");
        assert_eq!(tokens.of("http://example.org:81/").unwrap(), "Bearer two");
        for other in ["http://example.org/", "https://example.org:81/", "https://example.org@example.com/"] {
            assert!(tokens.of(other).is_none(), "{other}");
        }
        assert!(HostTokens::read("one").is_err() && HostTokens::read("one two").is_err());
    }
}
