use std::path::PathBuf;

use claude_model::{Client, ItemKind, State, Word, say};

use crate::{Error, ErrorKind};

/// Which part of the computer to look at. The default is all accounts, clients and known projects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Query {
    pub(crate) client: Option<Client>,
    pub(crate) account: Option<String>,
    pub(crate) folder: Option<PathBuf>,
    /// Whether to leave out the project files of `folder`, for what loads in every folder.
    pub(crate) is_outside_projects: bool,
    pub(crate) kind: Option<ItemKind>,
    pub(crate) state: Option<State>,
}

impl Query {
    /// Everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only this client, which is scanned even where nothing shows that it is in use.
    pub fn client(self, client: Client) -> Self {
        Self { client: Some(client), ..self }
    }

    /// Like [`Self::client`], for an id such as `claude-code`, which `claude` is short for.
    pub fn client_id(self, id: &str) -> Result<Self, Error> {
        let id = if id == "claude" { Client::ClaudeCode.as_str() } else { id };
        Client::from_word(id).map(|client| self.client(client)).ok_or_else(|| {
            let ids = Client::ALL.iter().map(|client| say!("{}", client.as_str()));
            let ids = ids.reduce(|all, id| say!("{}, {}", all, id)).unwrap_or_else(|| say!(""));
            Error::new(
                ErrorKind::NoSuchClient,
                say!("there is no such client; the ids are {}", ids),
            )
        })
    }

    /// Only this account, and so only its client.
    pub fn account(self, name: impl Into<String>) -> Self {
        Self { account: Some(name.into()), ..self }
    }

    /// What a client started in this folder gets, with the account that the environment selects
    /// unless one is named. A leading `~` is the home, as in the paths of a result.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Only rows of this kind. Every call but [`Heads::list`](crate::Heads::list) refuses it.
    pub fn kind(self, kind: ItemKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Only rows in this state. Every call but [`Heads::list`](crate::Heads::list) refuses it.
    pub fn state(self, state: State) -> Self {
        Self { state: Some(state), ..self }
    }
}
