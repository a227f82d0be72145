//! The web head's routes. Each that gives a name takes an extractor that has verified the token.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequestParts, Query, RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use maud::Markup;
use serde::Deserialize;
use serde_json::json;

use super::filter::Filter;
use super::layout::{self, Page};
use super::probes::{Reuse, Subject};
use super::{WebState, accounts, budget, changes, check, claude};
use crate::http::{guard, rest};
use crate::serving::Refusal;
use crate::{Error, ErrorKind, Heads, Owner, Progress};

type Answer = Result<Response, Refusal>;
type Parsed<T> = Result<Query<T>, QueryRejection>;

pub(in crate::http) fn routes(state: Arc<WebState>) -> Router {
    Router::new()
        .route(Page::Claude.path(), get(claude_page))
        .route(Page::Accounts.path(), get(accounts_page).post(check_accounts))
        .route(Page::Check.path(), get(check_page).post(check_servers))
        .route(Page::Budget.path(), get(budget_page))
        .route(Page::Changes.path(), get(changes_page))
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

/// Whether the route has a button that starts servers.
pub(in crate::http) fn takes_post(path: &str) -> bool {
    [Page::Accounts.path(), Page::Check.path()].contains(&path)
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
    let filter = filter.map_err(|_| Refusal::BadArguments)?.0.with_typed_folder();
    let links = state.links(&owner);
    state.scan(move |heads| claude::page(heads, &owner, &links, &filter)).await.map(found_or_not)
}

async fn budget_page(
    PageOwner(owner): PageOwner,
    State(state): State<Arc<WebState>>,
    filter: Parsed<Filter>,
) -> Answer {
    let filter = filter.map_err(|_| Refusal::BadArguments)?.0.with_typed_folder();
    let links = state.links(&owner);
    state.scan(move |heads| budget::page(heads, &owner, &links, &filter)).await.map(found_or_not)
}

async fn changes_page(PageOwner(owner): PageOwner, State(state): State<Arc<WebState>>) -> Answer {
    let links = state.links(&owner);
    Ok(page(StatusCode::OK, state.scan(move |heads| changes::page(heads, &owner, &links)).await?))
}

async fn accounts_page(PageOwner(owner): PageOwner, State(state): State<Arc<WebState>>) -> Answer {
    let (links, probed) = (state.links(&owner), state.probes.last_accounts(&owner));
    let render = move |heads: &Heads| accounts::page(heads, &owner, &links, &probed);
    Ok(page(StatusCode::OK, state.scan(render).await?))
}

/// It answers with a redirect, so that reloading the result starts nothing.
async fn check_accounts(PageOwner(owner): PageOwner, State(state): State<Arc<WebState>>) -> Answer {
    let result = state.links(&owner).to(Page::Accounts, &[]);
    state.probes.accounts(owner.into(), Reuse::Never).await?;
    Ok(Redirect::to(&result).into_response())
}

async fn check_page(
    PageOwner(owner): PageOwner,
    State(state): State<Arc<WebState>>,
    subject: Parsed<Subject>,
) -> Answer {
    let Ok(Query(subject)) = subject else { return Ok(refuse_subject()) };
    let (links, last) = (state.links(&owner), state.probes.last_servers(&owner));
    let render = move |heads: &Heads| check::page(heads, &owner, &links, &subject, &last);
    Ok(page(StatusCode::OK, state.scan(render).await?))
}

/// The fields count in the address as in the body: one that was ignored would start more servers
/// than were asked for.
async fn check_servers(
    PageOwner(owner): PageOwner,
    State(state): State<Arc<WebState>>,
    RawQuery(query): RawQuery,
    body: String,
) -> Answer {
    let fields = format!("{}&{body}", query.unwrap_or_default());
    let Ok(subject) = serde_urlencoded::from_str::<Subject>(&fields) else {
        return Ok(refuse_subject());
    };
    let subject = subject.with_typed_folder();
    let result = state.links(&owner).to(Page::Check, &subject.fields());
    state.probes.servers(owner, subject).await?;
    Ok(Redirect::to(&result).into_response())
}

fn refuse_subject() -> Response {
    refuse(
        "bad_arguments",
        "A check takes `server`, `project`, `folder`, `client` and `account`, each once.",
    )
}

async fn progress(ApiOwner(owner): ApiOwner, State(state): State<Arc<WebState>>) -> Response {
    let Progress { accounts, accounts_done, servers, servers_done, .. } =
        state.probes.progress(&owner);
    let progress = json!({
        "running": state.probes.is_running(),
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
            kind @ (ErrorKind::NoSuchFolder
            | ErrorKind::NoSuchAccount
            | ErrorKind::NoSuchClient) => kind.as_str(),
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
    let accounts = if rest::wants_probe(query)? {
        state.probes.accounts(owner.into(), Reuse::Recent).await?
    } else {
        let accounts = state.scan(move |heads| heads.accounts(&owner, None)).await?;
        Arc::new(accounts.map_err(|_| Refusal::Internal)?)
    };
    Ok(Json(&*accounts).into_response())
}

/// An error for the owner, which may name a path or an account.
fn refuse(code: &str, message: &str) -> Response {
    (StatusCode::BAD_REQUEST, Json(json!({"code": code, "message": message}))).into_response()
}

/// A page about a project or account that is not there is still a whole page.
fn found_or_not(markup: Result<Markup, Markup>) -> Response {
    match markup {
        Ok(found) => page(StatusCode::OK, found),
        Err(not_found) => page(StatusCode::NOT_FOUND, not_found),
    }
}

fn page(status: StatusCode, markup: Markup) -> Response {
    (status, Html(markup.into_string())).into_response()
}

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<Arc<WebState>> {
    get(move || std::future::ready(([(CONTENT_TYPE, kind)], text)))
}
