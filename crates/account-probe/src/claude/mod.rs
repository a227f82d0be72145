//! Asking Claude Code.

pub(crate) mod check;
pub(crate) mod control;
mod inquiry;
mod launch;
pub(crate) mod list;
pub(crate) mod status;

use std::thread;

use claude_model::{
    Label, Origin, Probe, ProbeError, ProbedPlugin, ProbedServer, Program, ServerSource,
};

use crate::Environment;
use crate::child::Child;
use crate::job::{self, Job};
use crate::wire::Object;
use control::Retry;
use launch::Launch;

/// How the name of a claude.ai connector begins.
const CONNECTOR_PREFIX: &str = "claude.ai ";

/// Adds what only a probe needs. `MCP_TIMEOUT` is never lowered: Claude Code remembers a plugin's
/// server that timed out, and real runs would then go without it.
pub(crate) fn prepare(environment: &mut Environment) {
    // By default three silent servers keep all later ones from being tried.
    const BATCH: &str = "MCP_SERVER_CONNECTION_BATCH_SIZE";
    if environment.value(BATCH).is_none() {
        environment.set(BATCH, "32");
    }
    environment.set("DISABLE_AUTOUPDATER", "1");
    // Set when heads itself runs under Claude Code, some versions of which refuse to be nested.
    environment.remove("CLAUDECODE");
}

pub(crate) fn probe(job: &Job<'_>) -> Probe {
    thread::scope(|scope| {
        let plugins = scope.spawn(|| job.plugins(plugins));
        let mut probe = Probe::default();
        probe.error = match control::ask(job, Launch::session("user"), Retry::Never, &mut probe) {
            Err(error) if probe.via.is_none() && listing_may_help(error) && !job.is_overdue() => {
                list::ask(job, &mut probe).err()
            }
            outcome => outcome.err(),
        };
        if probe.logged_in.is_none() && probe.error.is_none() && !job.is_overdue() {
            probe.logged_in = logged_in(job);
        }
        probe.plugins = job::join(plugins);
        name_plugins_in_full(&mut probe);
        probe
    })
}

fn listing_may_help(error: ProbeError) -> bool {
    use ProbeError::{Cancelled, CannotStart, InvalidConfiguration, TooMuchOutput};
    !matches!(error, Cancelled | CannotStart | InvalidConfiguration | TooMuchOutput)
}

/// Asks `claude auth status`. A version without `auth` rejects `--json`, and so never takes the
/// other words for a prompt.
fn logged_in(job: &Job<'_>) -> Option<bool> {
    let mut child = Child::start(job, &["auth", "status", "--json"]).ok()?;
    child.finish(job.deadline, login).ok()
}

pub(crate) fn login(json: &str) -> Result<bool, ProbeError> {
    Object::parse(json)?.flag("loggedIn").ok_or(ProbeError::Garbage)
}

/// The plugins that are part of Claude Code itself are left out.
pub(crate) fn plugins(json: &str) -> Result<Vec<ProbedPlugin>, ProbeError> {
    let plugins = Object::parse_list(json)?.map(|entry| job::plugin(&entry, "id"));
    Ok(plugins.filter(|plugin| !plugin.id.as_str().ends_with("@builtin")).collect())
}

/// Replaces each server's short plugin name with the full `name@marketplace`, if exactly one
/// enabled plugin has that name.
fn name_plugins_in_full(probe: &mut Probe) {
    for short in probe.servers.iter_mut().filter_map(|server| server.plugin.as_mut()) {
        let mut matching = probe.plugins.iter().flatten().filter(|plugin| {
            plugin.enabled && plugin.id.as_str().split('@').next() == Some(short.as_str())
        });
        if let (Some(only), None) = (matching.next(), matching.next()) {
            *short = only.id.clone();
        }
    }
}

/// A server with what its name tells: `plugin:kit:db`, `claude.ai Calendar`.
fn server_named(name: Label) -> ProbedServer {
    let mut server = ProbedServer::named(name.clone());
    if let Some(rest) = name.as_str().strip_prefix("plugin:")
        && let Some((plugin, _)) = rest.split_once(':')
    {
        server.source = Some(ServerSource::Plugin);
        server.plugin = Some(Label::new(plugin));
    } else if name.as_str().starts_with(CONNECTOR_PREFIX) {
        server.source = Some(ServerSource::Connector);
    }
    server
}

fn program(command: &str, environment: &Environment) -> Option<Program> {
    Program::new(command).filter(|kept| !environment.may_have_supplied(kept.as_str(), command))
}

fn origin(url: &str, environment: &Environment) -> Option<Origin> {
    // A withheld label is a `*`, which is not in the URL. So each part around it is searched for.
    let supplied = |part: &str| environment.may_have_supplied(part, url);
    Origin::new(url).filter(|kept| {
        let address = kept.as_str().rsplit("://").next().unwrap_or_default();
        !address.split('*').filter(|part| !part.is_empty()).any(supplied)
    })
}
