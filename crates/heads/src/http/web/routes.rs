//! The web head's routes. Each that gives a name takes an extractor that has verified the token.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequestParts, Query, RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use maud::Markup;
use serde::Deserialize;
use serde_json::json;

use super::filter::Filter;
use super::layout::{self, Page};
use super::{WebState, accounts, claude};
use crate::http::{guard, rest};
use crate::serving::Refusal;
use crate::{Error, ErrorKind, Heads, Owner, Progress};

type Answer = Result<Response, Refusal>;
type Parsed<T> = Result<Query<T>, QueryRejection>;

pub(in crate::http) fn routes(state: Arc<WebState>) -> Router {
    Router::new()
        .route(Page::Claude.path(), get(claude_page))
        .route(Page::Accounts.path(), get(accounts_page))
        .route("/computer/progress", get(progress))
        .route("/api/list", get(list))
        .route("/api/accounts", get(accounts))
        .route(
            "/assets/page.css",
            asset("text/css; charset=utf-8", include_str!("../assets/page.css")),
        )
        .route(
            "/assets/page.js",
            asset("text/javascript; charset=utf-8", include_str!("../assets/page.js")),
        )
        .route("/assets/icon.svg", asset("image/svg+xml", include_str!("../assets/icon.svg")))
        .with_state(state)
}

/// A program that has sent the token in `Authorization`.
struct ApiOwner(Owner);

impl FromRequestParts<Arc<WebState>> for ApiOwner {
    type Rejection = Refusal;

    async fn from_request_parts(
        request: &mut Parts,
        state: &Arc<WebState>,
    ) -> Result<Self, Refusal> {
        guard::in_header(&state.token, &request.headers).map(Self).ok_or(Refusal::NoToken)
    }
}

/// A browser that has the token in the page's address, or a program as above.
struct PageOwner(Owner);

impl FromRequestParts<Arc<WebState>> for PageOwner {
    type Rejection = Response;

    async fn from_request_parts(
        request: &mut Parts,
        state: &Arc<WebState>,
    ) -> Result<Self, Response> {
        let owner = guard::in_query(&state.token, &request.uri)
            .or_else(|| guard::in_header(&state.token, &request.headers));
        owner.map(Self).ok_or_else(|| {
            let locked = page(StatusCode::UNAUTHORIZED, layout::locked());
            ([(WWW_AUTHENTICATE, "Bearer")], locked).into_response()
        })
    }
}

async fn claude_page(
    PageOwner(owner): PageOwner,
    State(state): State<Arc<WebState>>,
    filter: Parsed<Filter>,
) -> Answer {
    let Query(filter) = filter.map_err(|_| Refusal::BadArguments)?;
    let token = state.token.reveal(&owner).to_owned();
    Ok(match state.scan(move |heads| claude::page(heads, &owner, &token, &filter)).await? {
        Ok(found) => page(StatusCode::OK, found),
        Err(not_found) => page(StatusCode::NOT_FOUND, not_found),
    })
}

#[derive(Deserialize)]
struct AccountsQuery {
    mcp: Option<String>,
}

async fn accounts_page(
    PageOwner(owner): PageOwner,
    State(state): State<Arc<WebState>>,
    query: Parsed<AccountsQuery>,
) -> Answer {
    let probe = query.is_ok_and(|query| query.mcp.as_deref() == Some("1"));
    let token = state.token.reveal(&owner);
    Ok(page(StatusCode::OK, accounts::page(&*state.accounts(owner, probe).await?, token)))
}

async fn progress(ApiOwner(owner): ApiOwner, State(state): State<Arc<WebState>>) -> Response {
    let Progress { accounts, accounts_done, servers, servers_done, .. } = state.progress(&owner);
    let progress = json!({
        "accounts": accounts,
        "accounts_done": accounts_done,
        "servers": servers,
        "servers_done": servers_done,
    });
    Json(progress).into_response()
}

/// The filters of `heads list`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListQuery {
    #[serde(rename = "in")]
    folder: Option<String>,
    client: Option<String>,
    account: Option<String>,
}

async fn list(
    ApiOwner(owner): ApiOwner,
    State(state): State<Arc<WebState>>,
    filters: Parsed<ListQuery>,
) -> Answer {
    let Ok(Query(ListQuery { folder, client, account })) = filters else {
        return Ok(refuse("bad_arguments", "The filters are `in`, `client` and `account`."));
    };
    let list = move |heads: &Heads| -> Result<_, Error> {
        let mut query =
            crate::Query { folder: folder.map(Into::into), account, ..Default::default() };
        if let Some(id) = client {
            query = query.client_id(&id)?;
        }
        Ok(Json(heads.list(&owner, &query)?).into_response())
    };
    Ok(state.scan(list).await?.unwrap_or_else(|error| {
        let code = match error.kind() {
            ErrorKind::NoSuchFolder => "no_such_folder",
            ErrorKind::NoSuchAccount => "no_such_account",
            ErrorKind::NoSuchClient => "no_such_client",
            _ => "bad_arguments",
        };
        refuse(code, &error.to_string())
    }))
}

async fn accounts(
    ApiOwner(owner): ApiOwner,
    State(state): State<Arc<WebState>>,
    query: RawQuery,
) -> Answer {
    Ok(Json(&*state.accounts(owner, rest::wants_probe(query)?).await?).into_response())
}

/// An error for the owner, which may name a path or an account.
fn refuse(code: &str, message: &str) -> Response {
    (StatusCode::BAD_REQUEST, Json(json!({"code": code, "message": message}))).into_response()
}

fn page(status: StatusCode, markup: Markup) -> Response {
    (status, Html(markup.into_string())).into_response()
}

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<Arc<WebState>> {
    get(move || std::future::ready(([(CONTENT_TYPE, kind)], text)))
}
