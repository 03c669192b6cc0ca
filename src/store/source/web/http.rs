//! Asking hosts over HTTP, with time-outs and retries.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use oxiri::{Iri, IriRef};
use parking_lot::Mutex;
use ureq::http::{HeaderName, Response, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::client::{WebClient, WebRequest, other_file};
use super::retry::{Setback, Tries};
use super::token::HostTokens;
use crate::format::listing::unsound;
use crate::machine::descriptors;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// A host gets so many time-outs in all to send anything new.
const PATIENCE: u32 = 3;
const MOST_REDIRECTS: usize = 10;
const MOST_CONNECTIONS: usize = 128;

pub(crate) struct HttpClient {
    agent: Agent,
    tokens: HostTokens,
    timeout: Duration,
    /// How many more threads may make requests beside their callers.
    spare_threads: AtomicUsize,
}

impl HttpClient {
    /// With `MINITB_TOKEN` and `MINITB_TIMEOUT`, and the system's certificates and proxy.
    pub(crate) fn from_environment() -> Result<HttpClient, &'static str> {
        let variable = |name| std::env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned();
        let timeout = match variable("MINITB_TIMEOUT").trim_end_matches('s') {
            "" => DEFAULT_TIMEOUT,
            seconds => {
                let seconds = seconds.parse().ok().filter(|seconds| (0.1..=86_400.0).contains(seconds));
                Duration::from_secs_f64(
                    seconds.ok_or("set MINITB_TIMEOUT to some seconds, from 0.1 to 86400")?,
                )
            }
        };
        #[expect(
            deprecated,
            reason = "it lacks only post-quantum keys, and the other provider takes minutes to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let connections = MOST_CONNECTIONS.min(descriptors() / 8);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("minitb/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(connections)
            .max_idle_connections_per_host(connections)
            .timeout_connect(Some(timeout))
            .timeout_send_request(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_per_read(Some(timeout));
        let tokens = HostTokens::read(&variable("MINITB_TOKEN"))?;
        Ok(HttpClient { agent: config.build().into(), tokens, timeout, spare_threads: connections.into() })
    }

    /// Gives `take` the bytes of a request as they come, with their offset. After a setback they go on where they
    /// stopped, but a host that ignores ranges starts from 0. That is refused for a pack of over `most_unranged`.
    pub(crate) fn transfer(
        &self,
        request: &WebRequest,
        most_unranged: u64,
        take: &mut dyn FnMut(u64, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut rest, mut furthest) = (request.clone(), 0);
        let mut tries = Tries::new(self.timeout * PATIENCE);
        loop {
            let before = furthest;
            let mut take = |offset: u64, bytes: &[u8]| {
                furthest = furthest.max(offset + bytes.len() as u64);
                take(offset, bytes)
            };
            let Err(setback) = self.try_once(&mut rest, most_unranged, &mut take) else { return Ok(()) };
            if furthest > before {
                tries = Tries::new(self.timeout * PATIENCE);
            }
            tries.after(setback)?;
        }
    }

    /// One try at what is left of a request.
    fn try_once(
        &self,
        rest: &mut WebRequest,
        most_unranged: u64,
        take: &mut dyn FnMut(u64, &[u8]) -> io::Result<()>,
    ) -> Result<(), Setback> {
        let response = self.call(rest)?;
        let refusal = |cause: io::Error| match cause.kind() {
            ErrorKind::ResourceBusy => {
                let seconds = text(&response, header::RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
                Setback::Busy(cause, seconds.map(Duration::from_secs))
            }
            _ => Setback::Lasting(cause),
        };
        let (status, content_range) = (response.status().as_u16(), text(&response, header::CONTENT_RANGE));
        if !rest.is_met_in_part(status, content_range).map_err(refusal)? && rest.range.is_some() {
            if response.body().content_length().is_some_and(|length| length != rest.length) {
                return Err(Setback::Lasting(other_file()));
            } else if rest.length > most_unranged {
                let why = "the host ignores ranges, and the file is large; `minitb fetch` copies it whole";
                return Err(Setback::Lasting(io::Error::new(ErrorKind::Unsupported, why)));
            }
            rest.range = Some(0..rest.length);
        }
        // A file of the index has no known length, so one byte past the most tells that it is too long.
        let wanted = rest.range.clone().unwrap_or(0..rest.length + 1);
        let (mut body, mut at) = (response.into_body().into_reader(), wanted.start);
        let mut buffer = vec![0; 64 << 10];
        // Only a body that is read to its end leaves its connection for the next request.
        while let count @ 1.. = body.read(&mut buffer).map_err(|cause| setback(cause.into()))? {
            if at + count as u64 > wanted.end {
                return Err(Setback::Lasting(unsound(
                    "the host sends more than there can be; check the address",
                )));
            }
            take(at, &buffer[..count]).map_err(Setback::Lasting)?;
            at += count as u64;
            rest.range.iter_mut().filter(|range| at < range.end).for_each(|range| range.start = at);
        }
        match rest.range {
            Some(_) if at < wanted.end => Err(Setback::Line(ErrorKind::UnexpectedEof.into())),
            _ => Ok(()),
        }
    }

    /// Follows redirects itself, so that each host gets only its own token.
    fn call(&self, wanted: &WebRequest) -> Result<Response<Body>, Setback> {
        let mut url = wanted.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let mut request = self.agent.get(&url);
            if let Some(range) = wanted.range_header() {
                request = request.header(header::RANGE, range);
            }
            if let Some(token) = self.tokens.of(&url) {
                request = request.header(header::AUTHORIZATION, token);
            }
            let response = request.call().map_err(setback)?;
            match text(&response, header::LOCATION).filter(|_| response.status().is_redirection()) {
                Some(location) => url = redirected(&url, location).map_err(Setback::Lasting)?,
                None => return Ok(response),
            }
        }
        Err(Setback::Lasting(io::Error::other("the host redirects without end; check the address")))
    }

    fn get(&self, request: &WebRequest) -> io::Result<Vec<u8>> {
        let (mut all, mut end) = (Vec::new(), 0);
        self.transfer(request, request.most_bytes(), &mut |offset, bytes| {
            if offset != end {
                all.clear();
            }
            all.extend_from_slice(bytes);
            end = offset + bytes.len() as u64;
            Ok(())
        })?;
        Ok(all)
    }
}

impl WebClient for HttpClient {
    fn get_all(&self, requests: &[WebRequest]) -> Vec<io::Result<Vec<u8>>> {
        let (next, answers) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let failure = Mutex::new(None::<String>);
        let work = || {
            while let Some((place, request)) = requests.iter().enumerate().nth(next.fetch_add(1, Relaxed)) {
                // Those that have not begun would only wait for the same host.
                let failed = failure.lock().clone();
                let answer = failed.map_or_else(|| self.get(request), |why| Err(io::Error::other(why)));
                if let Some(cause) = answer.as_ref().err().filter(|cause| cause.kind() == ErrorKind::Other) {
                    *failure.lock() = Some(cause.to_string());
                }
                answers.lock().push((place, answer));
            }
        };
        let wanted = requests.len().saturating_sub(1);
        let threads =
            self.spare_threads.update(Relaxed, Relaxed, |spare| spare.saturating_sub(wanted)).min(wanted);
        thread::scope(|scope| {
            // A thread that cannot start leaves its requests to the others.
            (0..threads)
                .for_each(|_| _ = thread::Builder::new().stack_size(512 << 10).spawn_scoped(scope, work));
            work();
        });
        self.spare_threads.fetch_add(threads, Relaxed);
        let mut answers = answers.into_inner();
        answers.sort_by_key(|&(place, _)| place);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }
}

fn text(response: &Response<Body>, name: HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// The new address is never shown, since it may be signed.
fn redirected(url: &str, location: &str) -> io::Result<String> {
    let resolve = || Iri::parse(url).ok()?.resolve(&IriRef::parse(location).ok()?).ok();
    match resolve() {
        Some(next) if next.scheme() == "https" || next.scheme() == "http" && url.starts_with("http:") => {
            Ok(next.into_inner())
        }
        _ => Err(io::Error::other(
            "the host redirects to no address, or to one that is less safe; tell its owner",
        )),
    }
}

fn setback(cause: ureq::Error) -> Setback {
    use ureq::Error::{BadUri, ConnectionFailed, HostNotFound, Http, Io, Protocol, Timeout};
    match cause {
        Timeout(_) => Setback::Line(ErrorKind::TimedOut.into()),
        // That is how a certificate is refused.
        Io(cause) if cause.kind() == ErrorKind::InvalidData => Setback::Lasting(io::Error::other(format!(
            "the connection is not safe ({cause}); check the address, or name the host's certificate in SSL_CERT_FILE"
        ))),
        Io(cause) => Setback::Line(cause),
        HostNotFound | ConnectionFailed | Protocol(_) => Setback::Line(io::Error::other(cause.to_string())),
        BadUri(_) | Http(_) => Setback::Lasting(io::Error::other("that is no sound address; check it")),
        _ => Setback::Lasting(io::Error::other(format!("{cause}; check the address and any proxy"))),
    }
}
