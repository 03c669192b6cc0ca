//! What every route has in common: the size limit, the headers, and the status of each error.

use std::sync::Arc;

use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::queues::WorkQueue;
use super::service::SiteService;
use crate::error::command::{CommandError, CommandResult};
use crate::page::{self, Site};

/// The most bytes of a request's path and query, and of its headers.
const LONGEST_TARGET: usize = 4096;
const LONGEST_HEADERS: usize = 32_768;

pub(super) type Reply = Result<Response, HttpError>;

/// A status, and its cause as plain text.
pub(super) type HttpError = (StatusCode, String);

pub(super) fn no_route() -> HttpError {
    (
        StatusCode::NOT_FOUND,
        "no such route; ask for /, /standard?fen=..., /4x4?fen=... or /4x4/mainline?fen=...".into(),
    )
}

pub(super) async fn wrong_method() -> HttpError {
    (StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method; see `Allow`".into())
}

pub(super) fn error(error: &CommandError, site: &Site) -> HttpError {
    let (status, text) = page::failure(site, error);
    (StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), text)
}

/// Replies with the JSON of `work`. It takes its turn in a queue, and may then wait for the disk.
pub(super) async fn json(
    service: &Arc<SiteService>,
    queue: &WorkQueue,
    work: impl FnOnce(&SiteService) -> CommandResult<String> + Send + 'static,
) -> Reply {
    let busy =
        || (StatusCode::SERVICE_UNAVAILABLE, "the server is busy with others like this; try again".into());
    // The text of a panic goes to standard error, and may hold a path.
    let failed = || (StatusCode::INTERNAL_SERVER_ERROR, "cannot answer: minitb has met a bug".into());
    let service = service.clone();
    let answer = move || work(&service).map_err(|cause| error(&cause, &service.site));
    let body = queue.run(answer).await.ok_or_else(busy)?.map_err(|_| failed())??;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

/// Refuses requests that are too large, and keeps the page from loading anything from elsewhere.
pub(super) async fn guard(request: Request, next: Next) -> Response {
    let mut response = match check_size(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Answers change as tables are added, and the page with the program.
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check_size(request: &Request) -> Result<(), HttpError> {
    let target = request.uri().path_and_query().map_or(0, |target| target.as_str().len());
    let headers: usize =
        request.headers().iter().map(|(name, value)| name.as_str().len() + value.len()).sum();
    if target > LONGEST_TARGET {
        Err((StatusCode::URI_TOO_LONG, format!("the address is over {LONGEST_TARGET} bytes long")))
    } else if headers > LONGEST_HEADERS {
        let cause = format!("the headers are over {LONGEST_HEADERS} bytes long");
        Err((StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, cause))
    } else if !request.body().is_end_stream() {
        Err((StatusCode::PAYLOAD_TOO_LARGE, "no route takes a body; put the FEN in the query".into()))
    } else {
        Ok(())
    }
}
