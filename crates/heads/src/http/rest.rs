//! The REST head. It is given counts alone, and answers through [`reply`] alone.

use std::sync::Arc;

use axum::extract::{RawQuery, State};
use axum::http::header::{ALLOW, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;

use super::openapi;
use crate::NameFree;
use crate::serving::{Counts, Refusal};

type Answer = Result<Response, Refusal>;

pub(super) fn routes(counts: Arc<Counts>) -> Router {
    Router::new()
        .route("/summary", get(summary))
        .route("/doctor", get(doctor))
        .route("/accounts", get(accounts))
        .route("/openapi.json", get(description))
        .with_state(counts)
}

async fn summary(State(counts): State<Arc<Counts>>, query: RawQuery) -> Answer {
    no_query(query)?;
    Ok(reply(StatusCode::OK, counts.summary().await?))
}

async fn doctor(State(counts): State<Arc<Counts>>, query: RawQuery) -> Answer {
    no_query(query)?;
    Ok(reply(StatusCode::OK, counts.doctor().await?))
}

async fn accounts(State(counts): State<Arc<Counts>>, query: RawQuery) -> Answer {
    Ok(reply(StatusCode::OK, counts.accounts(wants_probe(query)?).await?))
}

async fn description() -> Response {
    reply(StatusCode::OK, openapi::OpenApi)
}

/// Makes every answer to a caller without the token, except for the page's static files.
fn reply<T: NameFree + Serialize>(status: StatusCode, body: T) -> Response {
    (status, Json(body)).into_response()
}

/// A filter that was ignored would look like a count for that filter.
fn no_query(RawQuery(query): RawQuery) -> Result<(), Refusal> {
    if query.is_none_or(|query| query.is_empty()) { Ok(()) } else { Err(Refusal::BadArguments) }
}

pub(super) fn wants_probe(RawQuery(query): RawQuery) -> Result<bool, Refusal> {
    match query.as_deref().unwrap_or_default() {
        "mcp=1" | "mcp=true" => Ok(true),
        "" | "mcp=0" | "mcp=false" => Ok(false),
        _ => Err(Refusal::BadArguments),
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, header) = match self {
            Self::BadArguments => (StatusCode::BAD_REQUEST, None),
            Self::NoToken => (StatusCode::UNAUTHORIZED, Some((WWW_AUTHENTICATE, "Bearer"))),
            Self::ProbeNotAllowed | Self::ForeignHost | Self::ForeignOrigin => {
                (StatusCode::FORBIDDEN, None)
            }
            Self::NotFound => (StatusCode::NOT_FOUND, None),
            Self::MethodNotAllowed => (StatusCode::METHOD_NOT_ALLOWED, Some((ALLOW, "GET, HEAD"))),
            Self::Internal => (StatusCode::INTERNAL_SERVER_ERROR, None),
            Self::ShuttingDown => (StatusCode::SERVICE_UNAVAILABLE, None),
        };
        let mut response = reply(status, self);
        if let Some((name, value)) = header {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}
