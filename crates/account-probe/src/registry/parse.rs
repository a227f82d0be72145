//! From the file's bytes to a [`Config`]. Errors keep a position, and never a word of the file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use claude_model::{Position, Runner, Sentence, Word, say};
use toml_edit::{Document, DocumentMut, Item, Key, TableLike};

use super::{Config, ConfigError, ConfigFile, Registered, VERSION};

/// A fault, and the bytes that it is about.
type Fault = (Sentence, Option<Range<usize>>);

impl ConfigFile {
    pub(super) fn parse(&self, bytes: &[u8]) -> Result<(Config, DocumentMut), ConfigError> {
        let error = |(reason, span): Fault| {
            ConfigError::invalid(self.location(), reason, span.map(|it| position(bytes, it.start)))
        };
        let text = str::from_utf8(bytes).map_err(|fault| {
            error((say!("it is not UTF-8"), Some(fault.valid_up_to()..bytes.len())))
        })?;
        let document = Document::parse(text)
            .map_err(|fault| error((say!("it is not valid TOML"), fault.span())))?;
        check_version(document.get("version")).map_err(error)?;

        let (mut config, mut faults) = (Config::default(), Vec::new());
        for (key, item) in document.iter() {
            let read = match key {
                "version" => Ok(()),
                "accounts" => self.accounts(item, &mut faults).map(|it| config.accounts = it),
                "allow_links_into" => self.folders(item).map(|it| config.allow_links_into = it),
                "probe_timeout_seconds" => timeout(item).map(|it| config.probe_timeout = Some(it)),
                _ => Err((
                    say!(
                        "this key is not known; there are version, accounts, allow_links_into \
                         and probe_timeout_seconds"
                    ),
                    key_span(document.as_table(), key),
                )),
            };
            faults.extend(read.err());
        }
        config.faults = faults.into_iter().map(error).collect();
        Ok((config, document.into_mut()))
    }

    fn accounts(&self, item: &Item, faults: &mut Vec<Fault>) -> Result<Vec<Registered>, Fault> {
        let table = item
            .as_table_like()
            .ok_or_else(|| (say!("each account must be a table, [accounts.NAME]"), item.span()))?;
        let (mut accounts, mut folders) = (Vec::new(), BTreeSet::new());
        for (name, entry) in table.iter() {
            let span = key_span(table, name);
            match self.account(name, entry) {
                Ok(account) if folders.insert(super::identity(&account.dir)) => {
                    accounts.push(account);
                }
                Ok(_) => faults.push((say!("an earlier account has the same folder"), span)),
                Err((reason, within)) => faults.push((reason, within.or(span))),
            }
        }
        Ok(accounts)
    }

    fn account(&self, name: &str, entry: &Item) -> Result<Registered, Fault> {
        let name = super::account_name(name).ok_or_else(|| {
            (say!("an account's name must be one word of letters, digits and . _ - @ +"), None)
        })?;
        let entry = entry
            .as_table_like()
            .ok_or_else(|| (say!("each account must be a table, [accounts.NAME]"), None))?;
        // A misspelt `token_env` must not turn a token account into somebody's login.
        if let Some((key, _)) = entry.iter().find(|(key, _)| !FIELDS.contains(key)) {
            let reason = say!("an account has only the keys runner, dir and token_env");
            return Err((reason, key_span(entry, key)));
        }
        let text = |key| entry.get(key).and_then(Item::as_str);
        let fault = |key, reason| (reason, entry.get(key).and_then(Item::span));
        let runner = text("runner").and_then(Runner::from_word).ok_or_else(|| {
            fault("runner", say!("an account's runner must be \"claude\" or \"codex\""))
        })?;
        let dir = text("dir").and_then(|dir| self.expand(Path::new(dir))).ok_or_else(|| {
            fault("dir", say!("an account's dir must be an absolute path, or begin with ~/"))
        })?;
        let token_variable = text("token_env").and_then(super::token_variable);
        if token_variable.is_none() && entry.contains_key("token_env") {
            let reason = say!("token_env must be the name of a variable, never the token itself");
            return Err(fault("token_env", reason));
        }
        Ok(Registered { name, runner, dir, token_variable })
    }

    fn folders(&self, item: &Item) -> Result<Vec<PathBuf>, Fault> {
        let folders = item.as_array().and_then(|list| {
            list.iter().map(|folder| self.expand(Path::new(folder.as_str()?))).collect()
        });
        folders.ok_or_else(|| {
            let reason =
                say!("allow_links_into must list paths that are absolute or begin with ~/");
            (reason, item.span())
        })
    }
}

const FIELDS: [&str; 3] = ["runner", "dir", "token_env"];

fn check_version(version: Option<&Item>) -> Result<(), Fault> {
    let Some(item) = version else { return Ok(()) };
    match item.as_integer() {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => {
            Err((say!("its version is newer than this heads can read; upgrade heads"), item.span()))
        }
        _ => Err((say!("version must be the number 1"), item.span())),
    }
}

fn timeout(item: &Item) -> Result<Duration, Fault> {
    let seconds = item.as_float().or_else(|| item.as_integer().map(|whole| whole as f64));
    let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    timeout
        .filter(|timeout| !timeout.is_zero())
        .ok_or_else(|| (say!("probe_timeout_seconds must be a number above 0"), item.span()))
}

fn key_span(table: &dyn TableLike, key: &str) -> Option<Range<usize>> {
    table.key(key).and_then(Key::span)
}

fn position(bytes: &[u8], offset: usize) -> Position {
    let before = String::from_utf8_lossy(bytes.get(..offset).unwrap_or(bytes));
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    Position { line: before.matches('\n').count() + 1, column }
}
