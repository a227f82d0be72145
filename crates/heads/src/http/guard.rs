//! The checks that every request passes before a route sees it, and the headers of every answer.

use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, Method, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::web;
use crate::Owner;
use crate::serving::Refusal;
use crate::trust::Token;

const HEADERS: [(&str, &str); 7] = [
    ("cache-control", "no-store"),
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
        connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    // The page's address holds the token.
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

#[derive(Clone)]
pub(super) struct Guard {
    pub(super) port: u16,
    pub(super) token: Arc<Token>,
}

pub(super) async fn guard(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl Guard {
    fn check(&self, request: &Request) -> Result<(), Refusal> {
        let (headers, uri) = (request.headers(), request.uri());
        let values = |name| headers.get_all(name).iter().map(|it| it.to_str().unwrap_or_default());
        // Any other host name means DNS rebinding: a foreign page has pointed its name at 127.0.0.1.
        let mut hosts = values(HOST).chain(uri.authority().map(|it| it.as_str()));
        if values(HOST).count() != 1 || !hosts.all(|host| is_loopback(host) || self.is_own(host)) {
            return Err(Refusal::ForeignHost);
        }
        let site = headers.get("sec-fetch-site");
        // Under `no-referrer`, a browser gives the origin of a page's own form as `null`.
        let is_own = |origin: &str| match origin {
            "null" => site.is_some_and(|site| site == "same-origin"),
            _ => origin.strip_prefix("http://").is_some_and(|it| self.is_own(it)),
        };
        // An image or a link sends no `Origin`, and could still start a probe. A link that holds
        // the token is the owner's, wherever it was clicked.
        let is_sent_by_other = site.is_some_and(|site| site != "same-origin" && site != "none");
        if !values(ORIGIN).all(is_own) || is_sent_by_other && in_query(&self.token, uri).is_none() {
            return Err(Refusal::ForeignOrigin);
        }
        match *request.method() {
            Method::GET | Method::HEAD => Ok(()),
            Method::POST if web::takes_post(uri.path()) => Ok(()),
            _ => Err(Refusal::MethodNotAllowed),
        }
    }

    /// The port must match too, since another port of this host belongs to another program.
    fn is_own(&self, authority: &str) -> bool {
        let (name, port) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        is_loopback(name) && port == self.port.to_string()
    }
}

fn is_loopback(name: &str) -> bool {
    name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
}

pub(super) fn in_header(token: &Token, headers: &HeaderMap) -> Option<Owner> {
    let (scheme, offered) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") { token.verify(offered.trim_start()) } else { None }
}

pub(super) fn in_query(token: &Token, uri: &Uri) -> Option<Owner> {
    let Query(pairs) = Query::<Vec<(String, String)>>::try_from_uri(uri).ok()?;
    let (_, offered) = pairs.iter().find(|(name, _)| name == "token")?;
    token.verify(offered)
}
