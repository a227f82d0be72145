use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Account, Client, Provenance, Quoted, Scope, Sentence, Source, Within, say};

/// An account, and where it really is.
#[derive(Clone, Debug)]
pub struct AccountFolder {
    /// What may be shown of it.
    pub account: Arc<Account>,
    /// Its folder.
    pub path: PathBuf,
    /// Whether its CLI is started with the folder variable set. The default account is not,
    /// unless the environment sets the variable to that very folder.
    pub needs_variable: bool,
    /// Whether a CLI started from this environment uses it. True for one account of each runner.
    pub selected: bool,
    /// Whether the user named its folder, in the registry or in a variable.
    pub configured: bool,
    /// Whether any of its files exist.
    pub exists: bool,
}

impl AccountFolder {
    /// How a suggested command starts this account's CLI.
    pub fn cli(&self) -> Sentence {
        let Account { name, runner, .. } = &*self.account;
        if self.selected {
            return say!("{}", runner.as_str());
        }
        say!("heads accounts exec {} -- {}", Quoted(name), runner.as_str())
    }

    pub(crate) fn client_account(&self) -> ClientAccount {
        ClientAccount { client: self.account.runner.client(), account: Some(self.account.clone()) }
    }
}

/// A client, with one of its accounts if it has any.
#[derive(Clone)]
pub(crate) struct ClientAccount {
    pub(crate) client: Client,
    pub(crate) account: Option<Arc<Account>>,
}

impl ClientAccount {
    pub(crate) const fn of(client: Client) -> Self {
        Self { client, account: None }
    }

    pub(crate) fn at(&self, scope: Scope, within: Option<Within>) -> Arc<Provenance> {
        let source = Source::new(self.client, scope);
        Arc::new(Provenance { source, within, account: self.account.clone() })
    }
}
