//! The pages' forms, and what their menus offer.

use std::collections::BTreeSet;

use claude_model::{Client, State};
use maud::{Markup, html};

use super::filter::{Filter, PROBLEM};
use super::layout::{Links, Page};
use crate::service::Setup;
use crate::view::Listing;

/// What there is to choose from on this computer.
pub(super) struct Choices {
    clients: BTreeSet<Client>,
    accounts: Vec<String>,
    projects: Vec<String>,
}

impl Choices {
    /// An account is offered even if it has no row.
    pub(super) fn new(setup: &Setup, everything: &Listing) -> Self {
        let accounts = setup.accounts.iter().filter(|it| it.exists || it.configured);
        let mut choices = Self {
            clients: accounts.clone().map(|it| it.account.runner.client()).collect(),
            accounts: accounts.map(|it| it.account.name.to_string()).collect(),
            projects: everything.projects.clone(),
        };
        choices.add_clients(everything);
        choices
    }

    pub(super) fn add_clients(&mut self, listing: &Listing) {
        let entries = crate::rows::of_listing(listing);
        self.clients.extend(entries.iter().flat_map(|entry| &entry.rows).map(|row| row.client));
    }

    pub(super) fn client(&self, chosen: &str) -> Markup {
        menu(
            "Client",
            "All clients",
            chosen,
            self.clients.iter().map(|it| (it.as_str(), it.title())),
        )
    }

    pub(super) fn account(&self, none: &str, chosen: &str) -> Markup {
        menu("Account", none, chosen, self.accounts.iter().map(|it| (it.as_str(), it.as_str())))
    }

    /// The recorded projects, and a field for any other folder, such as a new clone.
    pub(super) fn project(&self, none: &str, chosen: &str) -> Markup {
        html! {
            (menu("Project", none, chosen, self.projects.iter().map(|it| (it.as_str(), it.as_str()))))
            label {
                span { "Other folder" }
                input name="folder" placeholder="~/path" spellcheck="false";
            }
        }
    }

    /// The first page's search and menus.
    pub(super) fn all(&self, filter: &Filter) -> Markup {
        let states = State::ALL.iter().map(|state| (state.as_str(), state.as_str()));
        let states = [(PROBLEM, "has a problem")].into_iter().chain(states);
        let any_account =
            if filter.project.is_empty() { "All accounts" } else { "Default account" };
        html! {
            label.search {
                span { "Search " kbd aria-hidden="true" { "/" } }
                input type="search" name="search" value=(filter.search) spellcheck="false"
                    placeholder="Name, package or path" aria-keyshortcuts="/";
            }
            (self.client(&filter.client))
            (self.account(any_account, &filter.account))
            (self.project("All projects", &filter.project))
            (menu("State", "Any state", &filter.state, states))
        }
    }
}

/// A form that chooses what the page shows.
pub(super) fn filters(page: Page, links: &Links, fields: Markup) -> Markup {
    html! {
        form #filters .fields action=(page.path()) role="search" autocomplete="off" {
            input type="hidden" name="token" value=(links.token);
            (fields)
            noscript { button { "Apply" } }
        }
    }
}

/// A form whose button starts servers.
pub(super) fn start(page: Page, links: &Links, fields: Markup, button: &str, note: &str) -> Markup {
    html! {
        form #check .card method="post" action=(links.to(page, &[])) autocomplete="off" {
            div.fields { (fields) }
            button { (button) }
            progress aria-label="Checking connections" hidden {}
            span #progress role="status" {}
            p { (note) }
        }
    }
}

/// What stands in place of the last answer while a new one is on its way. The script waits for it.
pub(super) fn running() -> Markup {
    html! {
        p #running .hint.where data-announce {
            "A check is running. " noscript { "Reload this page to see its result." }
        }
    }
}

/// What stands in place of an answer that no longer holds.
pub(super) fn outdated() -> Markup {
    html! {
        p #outdated .hint.where data-announce {
            "The servers' files have changed since the last check, so its result is not shown. Check again."
        }
    }
}

fn menu<'a>(
    title: &str,
    none: &str,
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
                option value="" { (none) }
                @for (value, text) in options {
                    option value=(value) selected[value == chosen] { (text) }
                }
            }
        }
    }
}
