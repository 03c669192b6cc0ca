//! Taking connections, and closing those that only hold a descriptor.
//!
//! A connection is either being answered or waiting for its client, and one clock runs while it
//! waits. That covers the client that sends nothing, the one that sends half a request, and the one
//! that never reads.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::{HeaderValue, header};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, yield_now};
use tokio::time::{sleep, timeout};

/// A client has at least this long to send its request, even when another needs its place.
const GRACE: Duration = Duration::from_millis(100);
const SWEEP_INTERVAL: Duration = Duration::from_millis(500);
const RETRY_INTERVAL: Duration = Duration::from_millis(5);
/// The most bytes of requests, and of unread answers, that are held for a connection.
const BUFFER: usize = 64 << 10;

/// How many connections leave enough descriptors for the tables.
pub(super) fn most_connections() -> usize {
    /// For the open files of probes, of the search for an example, and of generation.
    const RESERVED: usize = 160;
    let descriptors = sysinfo::System::open_files_limit().unwrap_or(usize::MAX);
    descriptors.saturating_sub(RESERVED).max(descriptors / 8).clamp(4, 1024)
}

/// The open connections.
pub(super) struct Connections {
    routes: Router,
    most: usize,
    /// How long a client may keep a connection waiting.
    client_timeout: Duration,
    open: Vec<Connection>,
    /// Whether a new client is waiting for a place.
    is_crowded: Arc<AtomicBool>,
}

struct Connection {
    task: JoinHandle<()>,
    /// `None` while a request is being answered.
    waiting_since: Arc<Mutex<Option<Instant>>>,
}

impl Connection {
    fn waited(&self) -> Duration {
        self.waiting_since.lock().map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl Connections {
    pub(super) fn new(routes: Router, most: usize, client_timeout: Duration) -> Connections {
        Connections { routes, most, client_timeout, open: Vec::new(), is_crowded: Arc::default() }
    }

    /// Serves the listener's clients for ever.
    pub(super) async fn accept(mut self, listener: TcpListener) {
        loop {
            match timeout(SWEEP_INTERVAL, listener.accept()).await {
                Ok(Ok((stream, _))) => {
                    self.make_room().await;
                    self.open.push(self.spawn(stream));
                }
                // The process may be out of descriptors after all.
                Ok(Err(_)) => self.close_idlest().await,
                Err(_) => {}
            }
            self.sweep().await;
        }
    }

    /// Closes the connections that have waited too long, and forgets those that have ended.
    async fn sweep(&mut self) {
        // A request that has already arrived is read first, and so stops its clock.
        yield_now().await;
        self.open.retain(|connection| {
            if connection.waited() > self.client_timeout {
                connection.task.abort();
            }
            !connection.task.is_finished()
        });
    }

    async fn make_room(&mut self) {
        while self.open.len() >= self.most {
            self.is_crowded.store(true, Relaxed);
            self.sweep().await;
            if self.open.len() >= self.most {
                self.close_idlest().await;
            }
        }
        self.is_crowded.store(false, Relaxed);
    }

    /// Closes the connection that has waited longest, or pauses if none has had its time yet.
    async fn close_idlest(&mut self) {
        match self.open.iter().map(Connection::waited).zip(0..).max() {
            Some((waited, place)) if waited > GRACE => {
                let Connection { task, .. } = self.open.swap_remove(place);
                task.abort();
                // The descriptor is free only once the task is gone.
                _ = task.await;
            }
            _ => sleep(RETRY_INTERVAL).await,
        }
    }

    /// Answers a client's requests in a task of their own.
    fn spawn(&self, stream: TcpStream) -> Connection {
        let waiting_since = Arc::new(Mutex::new(Some(Instant::now())));
        let routes = TowerToHyperService::new(self.routes.clone());
        let (clock, is_crowded) = (waiting_since.clone(), self.is_crowded.clone());
        let answer = service_fn(move |request| {
            *clock.lock() = None;
            let (answered, clock, is_crowded) = (routes.call(request), clock.clone(), is_crowded.clone());
            async move {
                let Ok(mut response) = answered.await;
                *clock.lock() = Some(Instant::now());
                // Clients that are never idle must take turns too.
                if is_crowded.load(Relaxed) {
                    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
                }
                Ok::<_, Infallible>(response)
            }
        });
        let connection =
            http1::Builder::new().max_buf_size(BUFFER).serve_connection(TokioIo::new(stream), answer);
        // A connection that breaks concerns only its own client.
        Connection { task: tokio::spawn(async { _ = connection.await }), waiting_since }
    }
}
