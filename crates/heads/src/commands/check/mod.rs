//! `check`: whether the servers that load in a folder connect, as the clients' own CLIs say.
//!
//! The listing picks the servers to ask about, and explains a failure. The CLI decides what starts.

mod report;

use std::collections::BTreeMap;
use std::path::Path;

use account_probe::{KnownServer, Probing, Selection, Subject, WorkingFolder};
use claude_model::{Client, ItemKind, Label, Scope, State};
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
        let inventory = setup.list(&setup.request(&query.clone().folder(&folder))?);
        let items: Vec<_> = inventory.of_kind(ItemKind::Server).cloned().collect();
        let listing = Listing::new(owner, inventory);
        let name = name.map(Label::new);
        let mut report = Report::new(&setup, query, &folder, name.as_ref());
        report.items = listing.servers.iter().map(|row| row.id.as_str()).zip(&items).collect();

        let mut groups: BTreeMap<_, Vec<&Server>> = BTreeMap::new();
        for row in &listing.servers {
            if !name.as_ref().is_none_or(|name| is_called(row, name)) {
                continue;
            }
            if !matches!(row.state, State::Active | State::Unknown) {
                report.add_not_loading(row);
            } else if !can_be_started(row.client, row.source.scope, row.state) {
                report.add_without_cli(row);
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

        // Claude Code counts what its skills and subagents take, even where it has no server.
        let skills = listing.skills.iter().map(|row| (row.client, &row.account, row.state));
        let agents = listing.agents.iter().map(|row| (row.client, &row.account, row.state));
        let is_counted = |(client, _, state): &(Client, _, State)| {
            *client == Client::ClaudeCode && *state == State::Active && name.is_none()
        };
        let counted = skills.chain(agents).find(is_counted);
        if let Some((client, account, _)) = counted {
            groups.entry(Group { client, account: account.as_deref(), file: None }).or_default();
        }

        // A plugin that this project switches off has rows only outside it.
        let everywhere =
            self.list(owner, &Query { folder: None, kind: None, state: None, ..query.clone() })?;
        let (machine, accounts) = (&setup.machine, &setup.accounts);
        let mut checks = Vec::new();
        for (group, rows) in &groups {
            let all = listing.servers.iter().chain(&everywhere.servers);
            let selection = Selection {
                wanted: rows.iter().copied().map(known).collect(),
                others: all.filter(|row| group_of(row) == *group).map(known).collect(),
                may_lack_others: name.is_some()
                    && !claude_scan::names_every_server(
                        machine,
                        accounts,
                        &group.request(),
                        &folder,
                    ),
                is_by_name: name.is_some(),
                counts_tokens: counted.is_some(),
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
            if name.is_some() {
                let (request, servers) = (group.request(), &mut answer.servers);
                claude_scan::withhold_values_in_tools(
                    machine, accounts, &request, &folder, servers,
                );
            }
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
    /// Claude Desktop has no accounts, but may have several files.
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
            return Ok(Subject::Desktop(setup.machine.expand_home(Path::new(file))));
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
    let file = (row.client == Client::ClaudeDesktop).then_some(row.file.as_str());
    Group { client: row.client, account: row.account.as_deref(), file }
}

fn is_called(row: &Server, name: &Label) -> bool {
    row.name == name.as_str() || row.listed_as == name.as_str()
}

/// Whether a CLI can try such a server. Where the files do not settle whether it loads, the CLI
/// does. An extension of Claude Desktop needs values that only the app has.
pub(crate) fn can_be_started(client: Client, scope: Scope, state: State) -> bool {
    match client {
        Client::ClaudeCode | Client::Codex => matches!(state, State::Active | State::Unknown),
        Client::ClaudeDesktop => scope == Scope::User && state == State::Active,
        _ => false,
    }
}

fn known(row: &Server) -> KnownServer {
    let plugin = row.origin.as_deref().filter(|_| row.source.scope == Scope::Plugin);
    KnownServer {
        name: Label::new(&row.listed_as),
        plugin: plugin.map(Label::new),
        is_in_project: matches!(row.source.scope, Scope::Local | Scope::Project),
    }
}
