//! Adding and removing accounts, with the user's comments and layout kept.

use std::path::Path;

use claude_model::{Runner, Word};
use safe_fs::Refusal;
use toml_edit::{DocumentMut, Item, Table, value};

use super::{Config, ConfigError, ConfigFile, EditError, Registered, VERSION, identity};

impl ConfigFile {
    /// Registers an account. Its folder need not exist, and is not touched.
    pub fn add(
        &self,
        name: &str,
        runner: Runner,
        dir: &Path,
        token_variable: Option<&str>,
    ) -> Result<Registered, EditError> {
        let name = super::account_name(name).ok_or(EditError::BadName)?;
        if Runner::from_word(name.as_str()).is_some() {
            return Err(EditError::ReservedName(name));
        }
        let token_variable = token_variable
            .map(|variable| super::token_variable(variable).ok_or(EditError::BadVariable))
            .transpose()?;
        let dir = self.expand(dir).ok_or(EditError::BadFolder)?;
        let account = Registered { name, runner, dir, token_variable };
        let entry = self.entry(&account)?;
        self.edit(|config, document| {
            let folder = identity(&account.dir);
            if config.accounts.iter().any(|other| other.name == account.name) {
                return Err(EditError::NameTaken(account.name.clone()));
            }
            if let Some(other) = config.accounts.iter().find(|it| identity(&it.dir) == folder) {
                return Err(EditError::FolderTaken(other.name.clone()));
            }
            insert(document, account.name.as_str(), entry);
            Ok(())
        })?;
        Ok(account)
    }

    /// Takes an account out of the registry. Its folder is not touched.
    pub fn remove(&self, name: &str) -> Result<Registered, EditError> {
        let find = |config: &Config| {
            let account = config.accounts.iter().find(|account| account.name.as_str() == name);
            account.cloned().ok_or(EditError::NotRegistered)
        };
        // Looks first, so that a mistyped name creates no folder.
        find(&without_faults(self.load()?)?)?;
        self.edit(|config, document| {
            let account = find(config)?;
            remove_entry(document, name);
            Ok(account)
        })
    }

    fn edit<T>(
        &self,
        change: impl FnOnce(&Config, &mut DocumentMut) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let refused = |refusal| match refusal {
            Refusal::Unreadable(kind) => EditError::Unwritable(self.location(), kind),
            refusal => ConfigError::refused(self.location(), refusal).into(),
        };
        let (folder, name) = self.folder_and_name().map_err(refused)?;
        #[expect(clippy::disallowed_types, reason = "the one file that heads writes")]
        let state =
            safe_fs::StateDir::create_ambient(folder, &self.allowed_roots()).map_err(refused)?;
        let edit = state.edit(name).map_err(refused)?;
        let old = edit.current().map_err(refused)?.map(|it| it.into_bytes()).unwrap_or_default();
        let (config, mut document) = self.parse(&old)?;
        let outcome = change(&without_faults(config)?, &mut document)?;
        document.entry("version").or_insert(value(VERSION));
        let mut new = document.to_string();
        if String::from_utf8_lossy(&old).contains("\r\n") {
            new = new.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        edit.replace(new.as_bytes()).map_err(refused)?;
        Ok(outcome)
    }

    /// The home is written as `~`, so that the file can be shared between machines.
    fn entry(&self, account: &Registered) -> Result<Table, EditError> {
        let below_home = account.dir.strip_prefix(&self.home).map(|it| Path::new("~").join(it));
        let dir = below_home.as_deref().unwrap_or(&account.dir);
        let mut entry = Table::new();
        entry.insert("runner", value(account.runner.as_str()));
        entry.insert("dir", value(dir.to_str().ok_or(EditError::BadFolder)?));
        if let Some(variable) = &account.token_variable {
            entry.insert("token_env", value(variable.as_str()));
        }
        Ok(entry)
    }
}

/// A file that is only partly understood is not edited.
fn without_faults(config: Config) -> Result<Config, ConfigError> {
    match config.faults.first() {
        Some(fault) => Err(fault.clone()),
        None => Ok(config),
    }
}

fn insert(document: &mut DocumentMut, name: &str, mut entry: Table) {
    // Comments at the end of the file stay above the new table, with what they were written for.
    let trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    let accounts = document.entry("accounts").or_insert_with(|| {
        let mut accounts = Table::new();
        accounts.set_implicit(true);
        accounts.into()
    });
    if let Some(accounts) = accounts.as_inline_table_mut() {
        accounts.insert(name, entry.into_inline_table().into());
    } else if let Some(accounts) = accounts.as_table_mut() {
        if trailing.contains('#') {
            entry.decor_mut().set_prefix(format!("{}\n\n", trailing.trim_end()));
        }
        accounts.insert(name, entry.into());
        document.set_trailing("");
    }
}

/// Comments above the account may be about something else, so they move to the end of the file.
fn remove_entry(document: &mut DocumentMut, name: &str) {
    let Some(accounts) = document.get_mut("accounts").and_then(Item::as_table_like_mut) else {
        return;
    };
    let above_key = accounts.key(name).and_then(|key| key.leaf_decor().prefix()).cloned();
    let above = match accounts.remove(name) {
        Some(Item::Table(table)) => table.decor().prefix().cloned(),
        _ => above_key,
    };
    if let Some(comments) = above.as_ref().and_then(|it| it.as_str()).filter(|it| it.contains('#'))
    {
        let trailing = document.trailing().as_str().unwrap_or_default();
        let kept = format!("{}\n{trailing}", comments.trim_end());
        document.set_trailing(kept);
    }
}
