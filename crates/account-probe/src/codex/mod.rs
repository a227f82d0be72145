//! Asking Codex: its listing says what is configured, and its app server what connects.

pub(crate) mod app_server;
pub(crate) mod check;
mod overrides;
mod reruns;
pub(crate) mod servers;
mod warnings;

use std::sync::OnceLock;
use std::thread;

use claude_model::{Probe, ProbeError, ProbedPlugin, Via};

use crate::child::Child;
use crate::job::{self, Job};
use crate::wire::Object;
use crate::{Environment, WorkingFolder, classify};
use app_server::Session;
use reruns::{Reruns, with_reruns};
use servers::ServerTable;

/// Has Codex pass its servers' stderr on to its own, as lines of text.
pub(crate) fn prepare(environment: &mut Environment) {
    environment.set("RUST_LOG", "error,codex_rmcp_client=info");
    environment.remove("LOG_FORMAT");
}

pub(crate) fn probe(job: &Job<'_>) -> Probe {
    match job.scratch_folder() {
        Ok(empty) => {
            let folder = WorkingFolder { path: empty.path().into(), is_home: false };
            with_reruns(job, &folder, None, |reruns| first_run(job, reruns))
        }
        Err(error) => Probe { error: Some(error), ..Probe::default() },
    }
}

fn first_run(job: &Job<'_>, reruns: &mut Reruns<'_>) -> Probe {
    // Side by side: the listing takes 5 s when an HTTP server is silent.
    let listing = OnceLock::new();
    let mut session = Session::new(job);
    let (outcome, plugins) = thread::scope(|scope| {
        let plugins = scope.spawn(|| job.plugins(plugins));
        scope.spawn(|| {
            listing.get_or_init(|| list(job));
        });
        (session.ask(&listing, reruns), job::join(plugins))
    });
    let were_pending = outcome.is_ok() && !session.is_complete();
    let Session { mut table, logged_in, .. } = session;
    let (listing, listed) = listing.into_inner().unwrap_or((None, Err(ProbeError::Timeout)));
    if let Some(listing) = &listing {
        table.add_configured(listing);
    }
    let (via, error) = match (outcome, listed) {
        (Err(error @ ProbeError::TooMuchOutput), _) => {
            return Probe { error: Some(error), ..Probe::default() };
        }
        (Ok(()), _) => (Some(Via::Status), listed.err().map(classify::partial_listing)),
        (Err(ProbeError::Unsupported), Ok(())) => (Some(Via::List), None),
        (Err(error), _) if table.has_status() => (Some(Via::Status), Some(error)),
        (Err(error), Ok(())) => (Some(Via::List), Some(error)),
        (Err(_), Err(error)) if listing.is_some() => {
            (Some(Via::List), Some(classify::partial_listing(error)))
        }
        (Err(ProbeError::Unsupported), Err(error))
        | (Err(_), Err(error @ ProbeError::InvalidConfiguration))
        | (Err(error), Err(_)) => (None, Some(error)),
    };
    let servers = table.into_servers(were_pending);
    Probe { servers, plugins, via, error, logged_in, ..Probe::default() }
}

/// The rows of `codex mcp list`, and whether it succeeded.
type Listing = (Option<ServerTable>, Result<(), ProbeError>);

fn list(job: &Job<'_>) -> Listing {
    match Child::start(job, &["mcp", "list", "--json"]) {
        Ok(mut child) => child.listing(ServerTable::from_listing),
        Err(error) => (None, Err(error)),
    }
}

pub(crate) fn plugins(json: &str) -> Result<Vec<ProbedPlugin>, ProbeError> {
    let installed = Object::parse(json)?.list("installed")?;
    Ok(installed.map(|entry| job::plugin(&entry, "pluginId")).collect())
}
