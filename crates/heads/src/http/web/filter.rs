//! The search and the filters, and what they let through.

use claude_model::{Client, State};
use serde::Deserialize;

use super::layout::{Links, Page};
use crate::phrases::needs_attention;
use crate::view::{Agent, Finding, Hook, Note, Plugin, Server, Skill};
use crate::{Error, Query};

/// In place of a state: the rows that seem to be a mistake, and not somebody's choice.
pub(super) const PROBLEM: &str = "problem";

/// The page's query. An empty field lets everything through.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    pub(super) search: String,
    pub(super) client: String,
    pub(super) account: String,
    pub(super) project: String,
    pub(super) state: String,
}

/// What a client gets in a project, or without one in the home. An empty field is not asked for.
pub(super) fn query_in(project: &str, client: &str, account: &str) -> Result<Query, Error> {
    let mut query = Query::new().folder(if project.is_empty() { "~" } else { project });
    if !client.is_empty() {
        query = query.client_id(client)?;
    }
    Ok(if account.is_empty() { query } else { query.account(account) })
}

impl Filter {
    /// Whether rows may be hidden. Choosing a project changes what is scanned, and hides no row.
    pub(super) fn narrows(&self) -> bool {
        [&self.search, &self.client, &self.account, &self.state].iter().any(|it| !it.is_empty())
    }

    /// The first page's address with these filters.
    pub(super) fn link(&self, links: &Links) -> String {
        let Self { search, client, account, project, state } = self;
        let fields: [(_, &str); 5] = [
            ("search", search),
            ("client", client),
            ("account", account),
            ("project", project),
            ("state", state),
        ];
        links.to(Page::Claude, &fields)
    }

    pub(super) fn server(&self, row: &Server) -> bool {
        let optional = [&row.origin, &row.command, &row.host, &row.launcher_host];
        let optional = optional.into_iter().flatten().chain(row.package.iter().map(|it| &it.name));
        let keys = row.env_keys.iter().chain(&row.header_keys);
        self.row(row.client, &row.account, row.state, &row.warnings)
            && self.finds(
                [&row.name, &row.listed_as, &row.file].into_iter().chain(optional).chain(keys),
            )
    }

    pub(super) fn skill(&self, row: &Skill) -> bool {
        let texts = [&row.listed_as, &row.description, &row.path];
        self.row(row.client, &row.account, row.state, &row.warnings)
            && self.finds(texts.into_iter().chain(&row.origin))
    }

    pub(super) fn plugin(&self, row: &Plugin) -> bool {
        self.row(row.client, &row.account, row.state, &row.warnings)
            && self.finds([&row.id].into_iter().chain(&row.origin))
    }

    pub(super) fn hook(&self, row: &Hook) -> bool {
        let optional = [&row.origin, &row.matcher, &row.command, &row.host].into_iter().flatten();
        let package = row.package.iter().map(|it| &it.name);
        self.row(row.client, &row.account, row.state, &row.warnings)
            && self.finds([&row.event, &row.file].into_iter().chain(optional).chain(package))
    }

    pub(super) fn agent(&self, row: &Agent) -> bool {
        let texts = [&row.listed_as, &row.description, &row.path];
        self.row(row.client, &row.account, row.state, &row.warnings)
            && self.finds(texts.into_iter().chain(&row.origin))
    }

    /// A finding has no state, so asking for one hides it.
    pub(super) fn finding(&self, row: &Finding) -> bool {
        let optional = row.name.iter().chain(&row.origin);
        self.state.is_empty()
            && self.client_and_account(row.client, &row.account)
            && self.finds([&row.server, &row.file].into_iter().chain(optional))
    }

    fn row(
        &self,
        client: Client,
        account: &Option<String>,
        state: State,
        warnings: &[Note],
    ) -> bool {
        let has_state = match self.state.as_str() {
            "" => true,
            PROBLEM => match state {
                State::Invalid | State::Ignored => true,
                State::Disabled | State::Rejected | State::Shadowed => false,
                _ => needs_attention(warnings),
            },
            wanted => wanted == state.as_str(),
        };
        has_state && self.client_and_account(client, account)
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
}
