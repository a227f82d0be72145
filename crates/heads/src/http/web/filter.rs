//! The search and the filters, and what they let through.

use claude_model::Client;
use serde::Deserialize;

use super::layout::{Links, Page};
use crate::problems::Problem;
use crate::rows::Row;
use crate::view::Finding;
use crate::{Error, Query};

/// In place of a state: the rows that `heads health` warns of.
pub(super) const PROBLEM: &str = "problem";

/// The page's query. An empty field lets everything through.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    pub(super) search: String,
    pub(super) client: String,
    pub(super) account: String,
    pub(super) project: String,
    /// A folder that was typed, which takes the place of `project`.
    pub(super) folder: String,
    pub(super) state: String,
}

/// What a client gets in a project, or without one in every folder. An empty field is not asked for.
pub(super) fn query_in(project: &str, client: &str, account: &str) -> Result<Query, Error> {
    let mut query = Query::new().folder(if project.is_empty() { "~" } else { project });
    query.is_outside_projects = project.is_empty();
    if !client.is_empty() {
        query = query.client_id(client)?;
    }
    Ok(if account.is_empty() { query } else { query.account(account) })
}

impl Filter {
    pub(super) fn with_typed_folder(self) -> Self {
        match self.folder.trim() {
            "" => self,
            folder => Self { project: folder.into(), ..self },
        }
    }

    /// Whether rows may be hidden. Choosing a project changes what is scanned, and hides no row.
    pub(super) fn narrows(&self) -> bool {
        [&self.search, &self.client, &self.account, &self.state].iter().any(|it| !it.is_empty())
    }

    /// The first page's address with these filters.
    pub(super) fn link(&self, links: &Links) -> String {
        let Self { search, client, account, project, state, .. } = self;
        let fields: [(_, &str); 5] = [
            ("search", search),
            ("client", client),
            ("account", account),
            ("project", project),
            ("state", state),
        ];
        links.to(Page::Claude, &fields)
    }

    /// The fields that make another page look where this one does.
    pub(super) fn place(&self) -> [(&str, &str); 2] {
        [("project", &self.project), ("account", &self.account)]
    }

    pub(super) fn row(&self, row: &Row<'_>, has_problem: bool) -> bool {
        let has_state = match self.state.as_str() {
            "" => true,
            PROBLEM => has_problem,
            wanted => wanted == row.state.as_str() && row.effect.is_none(),
        };
        let texts = [row.name, row.listed_as, &row.about, &row.qualifier.1];
        has_state
            && self.client_and_account(row.client, row.account)
            && self.finds(texts.into_iter().chain(row.file).chain(row.origin))
    }

    pub(super) fn finding(&self, row: &Finding) -> bool {
        let texts = [&row.server, &row.file].into_iter().chain(&row.name).chain(&row.origin);
        self.shows_problems()
            && self.client_and_account(row.client, row.account.as_deref())
            && self.finds(texts.map(String::as_str))
    }

    pub(super) fn problem(&self, problem: &Problem) -> bool {
        let mut owners = problem.subject.owners.iter();
        let is_anyones = self.client.is_empty() && self.account.is_empty();
        let is_chosen = owners.any(|(client, account)| {
            self.client_and_account(*client, account.as_ref().map(|name| name.as_str()))
        });
        self.shows_problems()
            && (is_anyones || is_chosen)
            && self.finds([problem.subject.title.as_str()])
    }

    /// A problem has no state, so asking for one hides it.
    fn shows_problems(&self) -> bool {
        self.state.is_empty() || self.state == PROBLEM
    }

    fn client_and_account(&self, client: Client, account: Option<&str>) -> bool {
        (self.client.is_empty() || self.client == client.as_str())
            && (self.account.is_empty() || account == Some(&self.account))
    }

    /// Each word must be in one of the texts, in either case.
    fn finds<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> bool {
        if self.search.is_empty() {
            return true;
        }
        let texts: Vec<_> = texts.into_iter().map(|text| text.to_lowercase()).collect();
        let search = self.search.to_lowercase();
        search.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
    }
}
