//! Joins what the CLIs said with what the files show.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use claude_model::{
    Client, Connection, Detail, Inventory, Item, Label, Location, Probe, ProbedServer, Quoted,
    Runner, Scope, Sentence, SkipCode, command, say,
};

use super::Group;
use crate::problems::advice::{Asking, Tried, argument, exec};
use crate::problems::clients::of_client;
use crate::service::Setup;
use crate::view::{
    Check, CheckedClient, CheckedContext, CheckedServer, Listing, Server, Tool, UncheckedServer,
    Why,
};
use crate::{Owner, Query};

pub(super) struct Report<'a> {
    setup: &'a Setup,
    name: Option<&'a Label>,
    /// heads' own reading of the files.
    inventory: &'a Inventory,
    /// The item of each row of the listing, by its id.
    pub(super) items: BTreeMap<&'a str, &'a Item>,
    /// The options, such as `--in DIR`, that give a suggested heads command the same scope as this
    /// check.
    options: Sentence,
    folder: Location,
    servers: Vec<CheckedServer>,
    clients: Vec<CheckedClient>,
    /// The files that a client says it has loaded.
    accepted: Vec<Location>,
    context: Vec<CheckedContext>,
    not_loading: Vec<&'a Server>,
    /// The servers that load and that no CLI was asked about, by client and reason.
    not_started: BTreeMap<(Client, Sentence), Vec<&'a Server>>,
    next: Vec<String>,
}

impl<'a> Report<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        query: &Query,
        folder: &Path,
        name: Option<&'a Label>,
        inventory: &'a Inventory,
    ) -> Self {
        let folder = setup.machine.locate(folder);
        let mut options = say!("");
        if query.folder.is_some() {
            options = say!(" --in {}", Quoted(&folder));
        }
        if let Some(account) = &query.account {
            options = say!("{} --account {}", options, Quoted(&Label::new(account)));
        } else if let Some(client) = query.client {
            options = say!("{} --client {}", options, client.as_str());
        }
        Self {
            setup,
            name,
            inventory,
            items: BTreeMap::new(),
            options,
            folder,
            clients: Vec::new(),
            accepted: Vec::new(),
            servers: Vec::new(),
            context: Vec::new(),
            not_loading: Vec::new(),
            not_started: BTreeMap::new(),
            next: Vec::new(),
        }
    }

    pub(super) fn add_not_loading(&mut self, row: &'a Server) {
        self.not_loading.push(row);
    }

    pub(super) fn add_not_started(&mut self, row: &'a Server, reason: Sentence) {
        self.not_started.entry((row.client, reason)).or_default().push(row);
    }

    /// Adds each of `rows` with what the CLI said of it, and any other server that the CLI started.
    pub(super) fn add_answer(&mut self, group: &Group<'_>, rows: &[&Server], answer: &Probe) {
        if let Some(tokens) = answer.tokens {
            let with_project = answer.folder_avoided.is_none();
            self.context.push(CheckedContext::new(
                group.client,
                group.account,
                tokens,
                with_project,
            ));
        }
        if group.account.is_some() {
            self.add_client(group, answer);
        }
        let mut any_ran = false;
        for row in rows {
            let said = answer.servers.iter().find(|said| said.name.as_str() == row.listed_as);
            any_ran |= said.is_some();
            let name = &Label::new(&row.listed_as);
            self.servers.push(self.server(group, name, Some(row), said, answer));
        }
        for said in &answer.servers {
            let is_new = rows.iter().all(|row| row.listed_as != said.name.as_str());
            if is_new && said.state != Connection::Disabled {
                self.servers.push(self.server(group, &said.name, None, Some(said), answer));
            }
        }
        if let Some(reason) = answer.folder_avoided.as_ref().filter(|_| any_ran) {
            let reason = match reason {
                Detail::FolderUntrusted => "has not been told to trust this folder",
                Detail::TrustCannotBeAsked => {
                    "cannot be asked in this version whether it trusts this folder"
                }
                _ => "did not say whether it trusts this folder",
            };
            let client = group.client.title();
            self.next.push(format!("{client} {reason}, so your own servers ran in an empty one."));
        }
    }

    /// Adds what the client reports about its own files. A client that did not answer is left out,
    /// because an empty list of problems would look as if all were well.
    fn add_client(&mut self, group: &Group<'_>, answer: &Probe) {
        let problems = of_client(&self.asking(group, None, answer), answer, self.inventory);
        let report = answer.self_report.as_ref();
        if report.is_some() || !problems.is_empty() {
            let version = report.and_then(|report| report.version.as_ref());
            self.clients.push(CheckedClient::new(group.client, group.account, version, &problems));
        }
        self.accepted.extend(report.into_iter().flat_map(|report| report.accepted.clone()));
    }

    /// `only` is the server that a command in a fix should check.
    fn asking(&self, group: &Group<'_>, only: Option<&Label>, answer: &Probe) -> Asking<'_> {
        let runner = if group.client == Client::Codex { Runner::Codex } else { Runner::Claude };
        let account = group.account.and_then(|name| self.setup.account(name).ok());
        let only = only.map_or_else(|| say!(""), |name| say!(" {}", argument(name)));
        Asking {
            runner,
            account: account.map(|folder| &*folder.account),
            cli: match account {
                Some(it) if !it.selected || it.account.token_variable.is_some() => {
                    exec(&it.account)
                }
                _ => command!("{}", runner.as_str()),
            },
            folder: (account.is_some() && answer.folder_avoided.is_none()).then_some(&self.folder),
            for_longer: command!("heads check --timeout 120{}{}", self.options, only),
            check_all: command!("heads check{}", self.options),
        }
    }

    fn server(
        &self,
        group: &Group<'_>,
        name: &Label,
        row: Option<&Server>,
        said: Option<&ProbedServer>,
        answer: &Probe,
    ) -> CheckedServer {
        let asking = &self.asking(group, row.and(Some(name)), answer);
        let runner = asking.runner;
        let tried = Tried {
            asking,
            name,
            row: row.and_then(|row| self.items.get(row.id.as_str()).copied()),
            said,
        };
        let is_the_projects = row.is_some_and(|row| {
            matches!(row.source.scope, Scope::Local | Scope::Project | Scope::Plugin)
        });
        let mut server =
            CheckedServer::new(name, group.client, runner.client(), group.account, row);
        // A server that was pending when its CLI failed is not the one at fault.
        let said =
            said.filter(|it| answer.error.is_none() || it.detail != Some(Detail::StillPending));
        let detail = match (said, answer.error) {
            (Some(said), _) => {
                server.state = said.state;
                server.tools = said.tools;
                if said.tools.is_some() {
                    server.tool_list = Some(Tool::all(&said.tool_list));
                }
                said.detail.clone()
            }
            (None, Some(error)) => {
                server.detail = Some(error.sentence(runner).into());
                server.detail_code = Some(error.code());
                server.set_fix(Some(asking.for_cli(error)));
                return server;
            }
            (None, None) if answer.folder_avoided.is_some() && is_the_projects => {
                answer.folder_avoided.clone()
            }
            (None, None) => Some(Detail::NotListed),
        };
        server.detail = detail.as_ref().map(|detail| detail.sentence().into());
        server.detail_code = detail.as_ref().map(Detail::code);
        server.set_fix(tried.fix(server.state, detail.as_ref()));
        server
    }

    pub(super) fn finish(mut self, owner: &Owner, listing: &Listing) -> Check {
        let tried_for = self.servers.iter().filter(|server| server.client != server.checked_with);
        for client in BTreeSet::from_iter(tried_for.map(|server| server.client)) {
            self.next.push(format!(
                "{}'s servers were tried through Claude Code, which has your shell's PATH and \
                 variables. The app may not, so one that connects here can still fail there.",
                client.title()
            ));
        }
        self.explain_what_was_not_started(listing);
        let not_checked = self.not_checked();
        let mut skipped = listing.skipped.clone();
        skipped.retain(|file| {
            file.code != SkipCode::Invalid
                || self.accepted.iter().all(|it| it.as_str() != file.path)
        });
        // If no server was checked, the result is OK only if no server was named and no file is
        // broken.
        let is_whole = !self.servers.is_empty()
            || (self.name.is_none() && !skipped.iter().any(|file| file.code.is_fault()));
        let check =
            Check::new(owner, self.folder.into(), is_whole, self.servers, skipped, self.next);
        Check { not_checked, clients: self.clients, context: self.context, ..check }
    }

    fn not_checked(&self) -> Vec<UncheckedServer> {
        let mut all = Vec::new();
        for ((_, reason), rows) in &self.not_started {
            all.extend(rows.iter().map(|row| UncheckedServer::new(row, reason.to_string())));
        }
        for row in &self.not_loading {
            let reason = row.reason.as_ref().map(|reason| reason.message.clone());
            all.push(UncheckedServer::new(row, reason.unwrap_or_default()));
        }
        all
    }

    fn explain_what_was_not_started(&mut self, listing: &Listing) {
        for ((client, reason), rows) in &self.not_started {
            let names = Vec::from_iter(rows.iter().map(|row| Label::new(&row.listed_as)));
            self.next.push(say!("Not checked in {}: {}. {}", client.title(), names, reason).into());
        }
        let Some(name) = self.name else {
            if listing.connectors > 0 {
                let hint = "Connectors of claude.ai are checked by `heads accounts --mcp`.";
                self.next.push(hint.into());
            }
            let mut names = BTreeSet::new();
            for row in &self.not_loading {
                names.insert(say!("{} ({})", Label::new(&row.listed_as), row.state.as_str()));
            }
            let names = Vec::from_iter(names);
            if !names.is_empty() {
                let hint = say!(
                    "Not started, since the client does not load them: {}. For the reason: \
                     `heads why NAME{}`",
                    names,
                    self.options
                );
                self.next.push(hint.into());
            }
            return;
        };
        for row in &self.not_loading {
            let mut hint = format!("{name} in {} is {}, and was not started.", row.file, row.state);
            for text in row.reason.iter().map(|reason| &reason.message).chain(&row.fix) {
                hint = format!("{hint} {text}");
            }
            self.next.push(hint);
        }
    }

    pub(super) fn has_found_nothing(&self) -> bool {
        self.servers.is_empty() && self.not_loading.is_empty() && self.not_started.is_empty()
    }

    /// For a name that no server has here: what `why` knows of it.
    pub(super) fn add_explanation(&mut self, why: &Why) {
        let name = &why.name;
        for server in &why.servers {
            let texts = server.reason.iter().map(|reason| &reason.message).chain(&server.fix);
            let texts: Vec<_> = texts.map(String::as_str).collect();
            let start = format!("{} in {} was not started.", server.listed_as, server.file);
            self.next.push(format!("{start} {}", texts.join(" ")));
        }
        if why.servers.is_empty() {
            self.next.push(format!("No server called {name} was found."));
            self.next.extend(why.next.iter().cloned());
        }
    }
}
