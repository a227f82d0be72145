//! Asking Codex: its listing says what is configured, and its app server what connects.

pub(crate) mod app_server;
pub(crate) mod roster;

use std::sync::OnceLock;
use std::thread;

use claude_model::{Probe, ProbeError, ProbedPlugin, Via};

use crate::child::Child;
use crate::classify;
use crate::job::{self, Job};
use crate::wire::Object;
use app_server::Session;
use roster::Roster;

pub(crate) fn probe(job: &Job<'_>) -> Probe {
    // Side by side: the listing takes 5 s when an HTTP server is silent.
    let listing = OnceLock::new();
    let mut session = Session::new(job);
    let (outcome, plugins) = thread::scope(|scope| {
        let plugins = scope.spawn(|| job.plugins(plugins));
        scope.spawn(|| listing.get_or_init(|| list(job)).1);
        (session.ask(&listing), job::join(plugins))
    });
    let were_pending = outcome.is_ok() && !session.is_complete();
    let Session { mut roster, logged_in, .. } = session;
    let (listing, listed) = listing.into_inner().unwrap_or((None, Err(ProbeError::Timeout)));
    listing.iter().for_each(|listing| roster.add_configured(listing));
    let (via, error) = match (outcome, listed) {
        (Ok(()), _) => (Some(Via::Status), listed.err().map(classify::beside_rows)),
        (Err(ProbeError::Unsupported), Ok(())) => (Some(Via::List), None),
        (Err(error), _) if roster.has_status() => (Some(Via::Status), Some(error)),
        (Err(error), Ok(())) => (Some(Via::List), Some(error)),
        (Err(_), Err(error)) if listing.is_some() => {
            (Some(Via::List), Some(classify::beside_rows(error)))
        }
        (Err(ProbeError::Unsupported), Err(error))
        | (Err(_), Err(error @ ProbeError::InvalidConfiguration))
        | (Err(error), Err(_)) => (None, Some(error)),
    };
    let servers = roster.into_servers(were_pending);
    Probe { servers, plugins, via, error, logged_in, ..Probe::default() }
}

/// What the listing gave, and whether it ended well.
type Listing = (Option<Roster>, Result<(), ProbeError>);

fn list(job: &Job<'_>) -> Listing {
    match Child::start(job, &["mcp", "list", "--json"]) {
        Ok(child) => child.listing(Roster::from_listing),
        Err(error) => (None, Err(error)),
    }
}

pub(crate) fn plugins(json: &str) -> Option<Vec<ProbedPlugin>> {
    let installed = Object::parse(json)?.list("installed")?;
    Some(installed.iter().map(|entry| job::plugin(entry, "pluginId")).collect())
}
