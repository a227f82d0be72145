//! The search and the filters: what they let through, and their form.

use std::collections::BTreeSet;

use claude_model::{Client, State, Word};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::Page;
use crate::view::{Agent, Finding, Hook, Listing, Plugin, Server, Skill, Skipped};

/// The page's query. An empty field lets everything through.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    search: String,
    client: String,
    pub(super) account: String,
    pub(super) project: String,
    state: String,
}

impl Filter {
    /// Whether rows may be hidden. Choosing a project changes what is scanned, and hides no row.
    pub(super) fn narrows(&self) -> bool {
        [&self.search, &self.client, &self.account, &self.state].iter().any(|it| !it.is_empty())
    }

    pub(super) fn server(&self, row: &Server) -> bool {
        let optional = [&row.origin, &row.command, &row.host, &row.launcher_host];
        let optional = optional.into_iter().flatten().chain(row.package.iter().map(|it| &it.name));
        let keys = row.env_keys.iter().chain(&row.header_keys);
        self.row(row.client, &row.account, row.state)
            && self.finds(
                [&row.name, &row.listed_as, &row.file].into_iter().chain(optional).chain(keys),
            )
    }

    pub(super) fn skill(&self, row: &Skill) -> bool {
        let texts = [&row.listed_as, &row.description, &row.path];
        self.row(row.client, &row.account, row.state)
            && self.finds(texts.into_iter().chain(&row.origin))
    }

    pub(super) fn plugin(&self, row: &Plugin) -> bool {
        self.row(row.client, &row.account, row.state)
            && self.finds([&row.id].into_iter().chain(&row.origin))
    }

    pub(super) fn hook(&self, row: &Hook) -> bool {
        let optional = [&row.origin, &row.matcher, &row.command, &row.host].into_iter().flatten();
        let package = row.package.iter().map(|it| &it.name);
        self.row(row.client, &row.account, row.state)
            && self.finds([&row.event, &row.file].into_iter().chain(optional).chain(package))
    }

    pub(super) fn agent(&self, row: &Agent) -> bool {
        let texts = [&row.listed_as, &row.description, &row.path];
        self.row(row.client, &row.account, row.state)
            && self.finds(texts.into_iter().chain(&row.origin))
    }

    /// A finding has no state, so asking for one hides it.
    pub(super) fn finding(&self, row: &Finding) -> bool {
        let optional = row.name.iter().chain(&row.origin);
        self.state.is_empty()
            && self.client_and_account(row.client, &row.account)
            && self.finds([&row.server, &row.file].into_iter().chain(optional))
    }

    pub(super) fn skipped(&self, row: &Skipped) -> bool {
        self.finds([&row.path, &row.reason])
    }

    fn row(&self, client: Client, account: &Option<String>, state: State) -> bool {
        self.client_and_account(client, account)
            && (self.state.is_empty() || self.state == state.as_str())
    }

    fn client_and_account(&self, client: Client, account: &Option<String>) -> bool {
        (self.client.is_empty() || self.client == client.as_str())
            && (self.account.is_empty() || account.as_ref() == Some(&self.account))
    }

    /// Each word must be in one of the texts, in either case.
    fn finds<'a>(&self, texts: impl IntoIterator<Item = &'a String>) -> bool {
        if self.search.is_empty() {
            return true;
        }
        let texts: Vec<_> = texts.into_iter().map(|text| text.to_lowercase()).collect();
        let search = self.search.to_lowercase();
        search.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
    }

    /// `everything` is the whole computer's listing, and `here` that of the chosen project.
    pub(super) fn form(&self, token: &str, everything: &Listing, here: &Listing) -> Markup {
        let pairs: BTreeSet<_> = client_accounts(everything).chain(client_accounts(here)).collect();
        let clients: BTreeSet<_> = pairs.iter().map(|(client, _)| *client).collect();
        let clients = clients.into_iter().map(|client| (client.as_str(), client.title()));
        let accounts = pairs.iter().filter_map(|(_, account)| *account).map(|name| (name, name));
        let projects = everything.projects.iter().map(|path| (path.as_str(), path.as_str()));
        let states = State::ALL.iter().map(|state| (state.as_str(), state.as_str()));
        let any_account = if self.project.is_empty() { "All accounts" } else { "Default account" };
        html! {
            form #filters action=(Page::Claude.path()) role="search" autocomplete="off" {
                input type="hidden" name="token" value=(token);
                label.search {
                    span { "Search " kbd aria-hidden="true" { "/" } }
                    input type="search" name="search" value=(self.search) spellcheck="false"
                        placeholder="Name, description or path" aria-keyshortcuts="/";
                }
                (choice("Client", "All clients", &self.client, clients))
                (choice("Account", any_account, &self.account, accounts))
                (choice("Project", "All projects", &self.project, projects))
                (choice("State", "Any state", &self.state, states))
                noscript { button { "Apply" } }
            }
        }
    }
}

fn client_accounts(listing: &Listing) -> impl Iterator<Item = (Client, Option<&str>)> {
    let servers = listing.servers.iter().map(|it| (it.client, it.account.as_deref()));
    let skills = listing.skills.iter().map(|it| (it.client, it.account.as_deref()));
    let plugins = listing.plugins.iter().map(|it| (it.client, it.account.as_deref()));
    let hooks = listing.hooks.iter().map(|it| (it.client, it.account.as_deref()));
    let agents = listing.agents.iter().map(|it| (it.client, it.account.as_deref()));
    servers.chain(skills).chain(plugins).chain(hooks).chain(agents)
}

fn choice<'a>(
    title: &str,
    any: &str,
    chosen: &'a str,
    options: impl Iterator<Item = (&'a str, &'a str)>,
) -> Markup {
    let mut options: Vec<_> = options.collect();
    // A value from the address that is on no list still filters, so it must be seen.
    if !chosen.is_empty() && options.iter().all(|(value, _)| *value != chosen) {
        options.push((chosen, chosen));
    }
    html! {
        label {
            span { (title) }
            select name=(title.to_lowercase()) {
                option value="" { (any) }
                @for (value, text) in options {
                    option value=(value) selected[value == chosen] { (text) }
                }
            }
        }
    }
}
