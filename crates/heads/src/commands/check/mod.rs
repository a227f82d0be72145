//! `check`: whether the servers that load in a folder connect, as the clients' own CLIs say.
//!
//! The listing chooses which servers to ask about, and helps to explain a failure. The client's CLI
//! decides which servers really start.

mod report;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;

use account_probe::{Approval, KnownServer, Probing, Selection, Subject, WorkingFolder};
use claude_model::{
    Client, Code, Inventory, ItemKind, Label, Location, Scope, Sentence, State, say,
};
use claude_scan::Request;

use super::accounts::{cancelled, target};
use crate::service::Setup;
use crate::view::{Check, Listing, Server};
use crate::{Error, Heads, Owner, Probe, Query};
use report::Report;

impl Heads {
    /// Whether the servers that load in the query's folder connect, or only the one called `name`.
    /// The default folder is the working one.
    ///
    /// **This starts those servers**, through the clients' own CLIs, and none that an interactive
    /// start of the client would not. It is refused while heads' configuration has a fault.
    pub fn check(
        &self,
        owner: &Owner,
        name: Option<&str>,
        query: &Query,
        probe: &Probe,
    ) -> Result<Check, Error> {
        let setup = self.setup();
        // If an entry could not be read, a token account could be run as a login.
        setup.whole_registry()?;
        let folder = setup.folder_of(query)?;
        // A CLI is started in some folder, so that folder's project files always count.
        let query = &Query { is_outside_projects: false, ..query.clone() };
        let request = setup.request(&query.clone().folder(&folder))?;
        let inventory = setup.list(&request);
        let listing = Listing::new(owner, inventory.clone());
        let name = name.map(Label::new);
        let mut report = Report::new(&setup, query, &folder, name.as_ref(), &inventory);
        let ids = listing.servers.iter().map(|row| row.id.as_str());
        report.items = ids.zip(inventory.of_kind(ItemKind::Server)).collect();

        let (machine, accounts) = (&setup.machine, &setup.accounts);
        let unfit = LazyCell::new(|| {
            claude_scan::unfit_for_claude_code(machine, accounts, &request, &folder)
        });
        let mut groups: BTreeMap<_, Vec<&Server>> = BTreeMap::new();
        for row in &listing.servers {
            if !name.as_ref().is_none_or(|name| is_called(row, name)) {
                continue;
            }
            if !matches!(row.state, State::Active | State::Unknown) {
                report.add_not_loading(row);
            } else if row.reason.as_ref().is_some_and(|it| it.code == Code::InSubagent) {
                report.add_not_started(row, say!("A subagent's server starts only with it."));
            } else if !can_be_started(row.client, row.source.scope, row.state)
                && let Some(reason) = why_not_started(row, name.is_some(), &unfit)
            {
                report.add_not_started(row, reason);
            } else {
                let group = groups.entry(group_of(row)).or_default();
                // Of two definitions with one name, the client loads one.
                match group.iter_mut().find(|other| other.listed_as == row.listed_as) {
                    Some(other) if row.state == State::Active => *other = row,
                    Some(_) => {}
                    None => group.push(row),
                }
            }
        }

        // Ask each client about its files and its token use, even if it has no servers.
        let skills = listing.skills.iter().map(|row| (row.client, row.state));
        let mut counted = skills.chain(listing.agents.iter().map(|row| (row.client, row.state)));
        let counts_tokens =
            name.is_none() && counted.any(|it| it == (Client::ClaudeCode, State::Active));
        if name.is_none() {
            for (client, account) in accounts_with_files(&inventory) {
                groups.entry(Group { client, account: Some(account), file: None }).or_default();
            }
        }

        // The servers of a plugin that this project disables are listed only outside the project,
        // so get that listing too.
        let everywhere =
            self.list(owner, &Query { folder: None, kind: None, state: None, ..query.clone() })?;
        let mut checks = Vec::new();
        for (group, rows) in &groups {
            let all = listing.servers.iter().chain(&everywhere.servers);
            let gaps = claude_scan::gaps_in_servers(
                machine,
                accounts,
                &group.request(),
                &folder,
                &inventory,
            );
            let selection = Selection {
                wanted: rows.iter().copied().map(known).collect(),
                others: all.filter(|row| group_of(row) == *group).map(known).collect(),
                may_lack_others: gaps.anywhere,
                may_lack_project_servers: gaps.in_project,
                is_by_name: name.is_some(),
                counts_tokens,
            };
            checks
                .push(account_probe::Check { subject: group.subject(&setup, &folder)?, selection });
        }
        let terms = Probing {
            timeout: setup.timeout(probe),
            cancel: &probe.cancel,
            progress: &|progress| probe.report(progress),
            listed: &|_| Vec::new(),
        };
        let mut answers = setup.prober().check(&checks, terms);
        if probe.is_cancelled() {
            return Err(cancelled());
        }
        for ((group, rows), answer) in groups.iter().zip(&mut answers) {
            let (request, servers) = (group.request(), &mut answer.servers);
            claude_scan::compare_with_entries(machine, accounts, &request, &folder, servers);
            report.add_answer(group, rows, answer);
        }
        if let Some(name) = name.as_ref().filter(|_| report.has_found_nothing()) {
            report.add_explanation(&self.why(owner, name.as_str(), query)?);
        }
        Ok(report.finish(owner, &listing))
    }
}

/// The servers that one run of a CLI is asked about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Group<'a> {
    client: Client,
    account: Option<&'a str>,
    /// Claude Desktop and the editors have no accounts, but may have several files.
    file: Option<&'a str>,
}

impl Group<'_> {
    fn request(&self) -> Request {
        Request {
            client: Some(self.client),
            account: self.account.map(Label::new),
            ..Request::default()
        }
    }

    fn subject(&self, setup: &Setup, folder: &Path) -> Result<Subject, Error> {
        if let Some(file) = self.file {
            return Ok(Subject::File(setup.machine.expand_home(Path::new(file))));
        }
        let real = |path: &Path| claude_scan::existing_folder(path).unwrap_or_else(|| path.into());
        let path = real(folder);
        Ok(Subject::Account {
            target: target(setup.account(self.account.unwrap_or_default())?),
            folder: WorkingFolder { is_home: path == real(&setup.machine.home), path },
        })
    }
}

fn group_of(row: &Server) -> Group<'_> {
    let file = row.account.is_none().then_some(row.file.as_str());
    Group { client: row.client, account: row.account.as_deref(), file }
}

fn is_called(row: &Server, name: &Label) -> bool {
    row.name == name.as_str() || row.listed_as == name.as_str()
}

/// Whether `heads check` without a name tries a server of this client, scope and state. If the
/// files do not show whether the server loads, the CLI is left to decide.
pub(crate) fn can_be_started(client: Client, scope: Scope, state: State) -> bool {
    match client {
        Client::ClaudeCode | Client::Codex => matches!(state, State::Active | State::Unknown),
        Client::ClaudeDesktop => scope == Scope::User && state == State::Active,
        _ => false,
    }
}

/// Why a server that [`can_be_started`] rules out is not checked. `None` if it is checked after
/// all, through Claude Code.
fn why_not_started(
    row: &Server,
    is_named: bool,
    unfit: &[(Location, Label, Sentence)],
) -> Option<Sentence> {
    let mut unfit = unfit.iter();
    let unfit = unfit.find(|(file, name, _)| file.as_str() == row.file && is_called(row, name));
    Some(match (row.source.scope, unfit) {
        (Scope::Project | Scope::Local, _) => {
            say!("heads starts a project's server only through the client that approves it.")
        }
        (Scope::User, Some((.., reason))) => reason.clone(),
        (Scope::User, None) if row.client == Client::ClaudeDesktop => {
            say!("The files do not settle whether it loads.")
        }
        (Scope::User, None) if is_named => return None,
        (Scope::User, None) => say!("`heads check NAME` tries one through Claude Code."),
        _ => say!("Only the client itself can start what its plugins and extensions bring."),
    })
}

/// The accounts that have any file or item in the listing, each with its client.
fn accounts_with_files(inventory: &Inventory) -> impl Iterator<Item = (Client, &str)> {
    let items = inventory.items.iter().chain(&inventory.others);
    let owners = items.filter_map(|item| item.key.provenance.account.as_ref());
    let owners = owners.map(|account| (account.runner.client(), account.name.as_str()));
    let readers = inventory.skipped.iter().flat_map(|skipped| &skipped.readers);
    owners.chain(readers.filter_map(|it| Some((it.client, it.account.as_ref()?.as_str()))))
}

fn known(row: &Server) -> KnownServer {
    let plugin = row.origin.as_deref().filter(|_| row.source.scope == Scope::Plugin);
    KnownServer {
        name: Label::new(&row.listed_as),
        plugin: plugin.map(Label::new),
        is_in_project: matches!(row.source.scope, Scope::Local | Scope::Project),
        approval: match (row.source.scope, row.state) {
            (Scope::Project, State::Active) => Approval::Given,
            (Scope::Project, _) => Approval::Unsure,
            // A plugin in a folder of skills needs approval if that folder is a project's.
            _ if plugin.is_some_and(|id| id.ends_with("@skills-dir")) => Approval::Unsure,
            _ => Approval::NotNeeded,
        },
    }
}
