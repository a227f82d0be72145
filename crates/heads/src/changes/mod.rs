//! Snapshots, and the two kinds of diff.

mod add_command;
mod between;
mod compare;
mod direction;
mod files;
mod record;
pub(crate) mod review;
mod since;
mod store;

use std::path::PathBuf;

use claude_model::{Client, Inventory, Label, Location, Word, say};
use claude_scan::{AccountFolder, DigestKey, Request};

use crate::service::Setup;
use crate::view::{Diff, SCHEMA_VERSION, Skipped, Snapshot};
use crate::{Error, ErrorKind, Heads, Owner, Query};
use between::Side;
use record::{Item, Record};
use store::Store;

impl Heads {
    /// Saves what is configured now, for [`Self::diff`]. It stores what a listing shows, and keyed
    /// digests of the rest. An earlier snapshot of that `name` is replaced, unless a file that it
    /// had read cannot be read now.
    pub fn snapshot(&self, _: &Owner, name: Option<&str>) -> Result<Snapshot, Error> {
        let name = name.map(store::checked_name).transpose()?;
        let setup = self.setup();
        let store = Store::new(&setup.machine);
        let key = store.key_or_new()?;
        let folder = working_project(&setup);
        let inventory = scan(&setup, folder.clone(), key);
        let mut record = Record::new(&inventory);
        record.folder = folder.map(|folder| setup.machine.locate(&folder).into());
        let saved = store
            .save(name, &record, &key, |name, old| check_nothing_lost(name, old, &inventory))?;
        Ok(Snapshot {
            schema_version: SCHEMA_VERSION,
            name: saved.name.into(),
            taken_at: record.taken_at,
            path: saved.path.into(),
            items: record.items.len(),
            replaced: saved.replaced,
            removed: saved.removed.into_iter().map(String::from).collect(),
            skipped: Skipped::all(&inventory.skipped),
        })
    }

    /// What changed since the newest snapshot, or the one called `since`. The query may name a
    /// client or an account, but no folder: a snapshot covers all known projects.
    pub fn diff(&self, _: &Owner, since: Option<&str>, query: &Query) -> Result<Diff, Error> {
        if query.folder.is_some() {
            let message = say!("a snapshot covers all known projects; --in goes with `diff A B`");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let setup = self.setup();
        let Request { client, account, .. } = setup.request(query)?;
        let store = Store::new(&setup.machine);
        let (entry, key) = (store.find(since)?, store.key()?);
        let mut old = store.open(&entry, &key)?;
        // Scan all clients, as the snapshot did, and filter afterwards. A scan for one client would
        // also report that client where it is not in use.
        let folder = old.folder.as_ref().map(|folder| setup.machine.expand_home(folder.as_ref()));
        let inventory = scan(&setup, folder, key);
        let mut new = Record::new(&inventory);
        let partly_covered = old.keep_common_fields(&mut new);
        let is_asked_about = |own_client: &str, own_account: Option<&str>| {
            client.is_none_or(|client| client.as_str() == own_client)
                && account.as_ref().is_none_or(|it| Some(it.as_str()) == own_account)
        };
        let is_wanted = |item: &Item| is_asked_about(&item.client, item.account.as_deref());
        let changes = since::changes(&old, &new, &inventory, is_wanted);

        let mut next = Vec::new();
        let may_be_more = inventory.skipped.iter().any(|skipped| {
            let mut readers = skipped.readers.iter();
            let is_wanted = skipped.readers.is_empty()
                || readers.any(|it| {
                    is_asked_about(it.client.as_str(), it.account.as_ref().map(Label::as_str))
                });
            is_wanted && since::may_hide_a_change(skipped, &old)
        });
        if may_be_more {
            next.push("A file that was not read may hide a change.".into());
        }
        if !old.skipped.is_subset(&new.skipped) && !changes.found.is_empty() {
            next.push("What is in a file that the snapshot skipped counts as added.".into());
        }
        let uncovered = new.items.iter().filter(|it| is_wanted(it) && !old.covers(it)).count();
        if uncovered > 0 {
            next.push(format!(
                "The release that took the snapshot did not know the kind or the client of \
                 {uncovered} of these items. Take a new snapshot to cover them."
            ));
        }
        if partly_covered > 0 {
            next.push(
                "The release that took the snapshot did not compare plugins' files, scripts, links \
                 or marketplaces. Take a new snapshot to cover them."
                    .into(),
            );
        }
        if let Some(here) = working_project(&setup).map(|folder| setup.machine.locate(&folder))
            && !old.projects.iter().any(|it| it != "~" && Location::is_within(here.as_str(), it))
        {
            next.push(format!("The snapshot does not cover {here}. Take one there to cover it."));
        }
        next.push(if changes.found.is_empty() {
            "Compared servers, skills, plugins, hooks and subagents, with their files and the \
             scripts that they name, and the clients' other settings and files."
                .into()
        } else {
            "If you expected all of this, `heads snapshot` saves it.".into()
        });
        Ok(Diff {
            schema_version: SCHEMA_VERSION,
            ok: changes.found.is_empty() && changes.not_compared == 0 && !may_be_more,
            snapshot: Some(entry.name.into()),
            between: Vec::new(),
            taken_at: Some(old.taken_at),
            changes: changes.found,
            not_compared: changes.not_compared + uncovered + partly_covered,
            skipped: Skipped::all(&inventory.skipped),
            next,
        })
    }

    /// How two accounts or clients differ, in the query's folder, or else outside projects.
    /// A name is an account's if there is one, and else a client's id. Nothing is stored.
    pub fn diff_between(
        &self,
        _: &Owner,
        from: &str,
        to: &str,
        query: &Query,
    ) -> Result<Diff, Error> {
        if query.client.is_some() || query.account.is_some() {
            let message =
                say!("`diff A B` names its two sides, and takes no --client or --account");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let setup = self.setup();
        let folder = setup.request(query)?.folder.unwrap_or_else(|| setup.machine.home.clone());
        let key = temporary_key()?;
        let side = |name| -> Result<_, Error> {
            let (client, account) = named(&setup, name)?;
            let name = account.map(|folder| folder.account.name.clone());
            let request = Request {
                client: Some(client),
                account: name,
                folder: Some(folder.clone()),
                is_outside_projects: query.folder.is_none(),
                unrecorded_project: None,
            };
            let found = claude_scan::with_meanings(&setup.machine, &setup.accounts, &request, key);
            Ok(Side { client, account, inventory: setup.with_config_faults(found) })
        };
        let (left, right) = (side(from)?, side(to)?);
        let (changes, not_compared) = between::differences(&left, &right);

        let mut next = Vec::new();
        if changes.iter().any(|it| it.add_command.as_ref().is_some_and(|line| line.contains('<'))) {
            next.push("In a command, put the value from the file in place of each <…>.".into());
        }
        let kinds = match between::common_kinds(left.client, right.client) {
            Some(kinds) => Vec::from_iter(kinds.iter().map(|it| format!("{it}s"))).join(" and "),
            None => "items".into(),
        };
        next.push(match query.folder {
            Some(_) => format!("Compared the {kinds} that each gets in {}.", setup.machine.locate(&folder)),
            None => format!(
                "Compared the {kinds} that each gets outside projects. `--in DIR` compares them in one."
            ),
        });
        let mut skipped = [left.inventory.skipped, right.inventory.skipped].concat();
        skipped.sort();
        skipped.dedup_by(|next, first| {
            let is_same = next.path == first.path && next.reason == first.reason;
            first.readers.extend(next.readers.iter().filter(|_| is_same).cloned());
            is_same
        });
        let may_be_more =
            skipped.iter().any(|it| it.client_may_read_it() && !it.readers.is_empty());
        Ok(Diff {
            schema_version: SCHEMA_VERSION,
            ok: changes.is_empty() && not_compared == 0 && !may_be_more,
            snapshot: None,
            between: vec![from.into(), to.into()],
            taken_at: None,
            changes,
            not_compared,
            skipped: Skipped::all(&skipped),
            next,
        })
    }
}

/// Refuses to replace the `old` snapshot if it covers a file that cannot be read now. The new
/// snapshot would lack that file's items.
fn check_nothing_lost(name: &Label, mut old: Record, inventory: &Inventory) -> Result<(), Error> {
    let mut new = Record::new(inventory);
    old.keep_common_fields(&mut new);
    let Some(lost) = since::changes(&old, &new, inventory, |_| true).lost.pop_first() else {
        return Ok(());
    };
    let message = say!(
        "the snapshot {} was kept, since it covers {}, which cannot be read now. {} Correct that \
         first, or give the new snapshot another name",
        name,
        lost.path,
        lost.explanation()
    );
    Err(Error::new(ErrorKind::Snapshot, message))
}

/// A random key, for a comparison whose digests are not stored.
pub(crate) fn temporary_key() -> Result<DigestKey, Error> {
    Ok(DigestKey::new(store::random_bytes()?))
}

/// The working folder, unless that is the home, which every scan covers.
fn working_project(setup: &Setup) -> Option<PathBuf> {
    let folder = setup.folder_of(&Query::new()).ok()?;
    let home = claude_scan::existing_folder(&setup.machine.home);
    (claude_scan::existing_folder(&folder) != home).then_some(folder)
}

fn scan(setup: &Setup, folder: Option<PathBuf>, key: DigestKey) -> Inventory {
    let request = &Request { unrecorded_project: folder, ..Request::default() };
    setup.with_config_faults(claude_scan::with_fields(
        &setup.machine,
        &setup.accounts,
        request,
        key,
    ))
}

/// The account of that name, or else the client of that id with the account that it would use.
fn named<'a>(setup: &'a Setup, name: &str) -> Result<(Client, Option<&'a AccountFolder>), Error> {
    if let Ok(folder) = setup.account(name) {
        return Ok((folder.account.runner.client(), Some(folder)));
    }
    let Some(client) = Client::from_word(name) else {
        let accounts: Vec<_> = setup.accounts.iter().map(|it| &it.account.name).collect();
        let message = say!(
            "each side is an account ({}) or a client's id, as `heads --help` lists them. For a \
             snapshot, use --since NAME",
            accounts
        );
        return Err(Error::new(ErrorKind::NoSuchAccount, message));
    };
    let mut accounts = setup.accounts.iter();
    Ok((client, accounts.find(|it| it.selected && it.account.runner.client() == client)))
}
