//! `.claude.json`: where it is, and its records of projects.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use claude_model::{Label, say};
use foldhash::HashMap;

use super::formats::STATE;
use crate::clients::claude_code::facts::StateFile;
use crate::clients::measured::claude_code::{HALF_LIFE, LEAST_WEIGHT};
use crate::facts::{AccountFolder, Loaded};
use crate::format::Node;
use crate::read::{Disk, Folder, Reach};

pub(crate) fn known_projects(disk: &Disk, account: &AccountFolder) -> Vec<PathBuf> {
    let ((folder, name), _) = places(disk, account, &disk.account(account));
    let loaded = disk.load(&folder, name, STATE);
    let records = loaded.document().into_iter().flat_map(|it| it.root.fields_of("projects"));
    records.map(|(key, _)| key.into()).collect()
}

/// The state file that Claude Code reads, and those beside it that it does not.
pub(super) fn read(disk: &Disk, account: &AccountFolder, own: &Folder) -> (StateFile, Vec<Loaded>) {
    let ((folder, name), unused) = places(disk, account, own);
    let loaded = disk.load(&folder, name, STATE);
    let fatal_fault = match &loaded {
        // Claude Code does start on well-formed JSON that is no object.
        Loaded::Invalid(_, Some(document)) if !document.root.is_map() => None,
        Loaded::Invalid(fault, _) => Some(fault.clone()),
        Loaded::Valid(document) if document.root == Node::Null && has_backup(disk, own) => {
            let reason = say!("It is empty while a backup exists, so Claude Code does not start.");
            Some(disk.reject(document, reason))
        }
        Loaded::Valid(document) if document.root == Node::Null => {
            let reason = say!(
                "It is empty, which Claude Code reports as corrupted. Any servers that it held are lost."
            );
            disk.reject(document, reason);
            None
        }
        _ => None,
    };
    if loaded.was_read().is_ok() {
        point_to_copies(disk, own, (&folder, name), &loaded);
    }
    let mut keys = HashMap::<_, Vec<_>>::default();
    if let Some(document) = loaded.document() {
        let projects = document.root.get("projects").unwrap_or(&Node::Null);
        if !matches!(projects, Node::Map(_) | Node::Null | Node::Unread) {
            disk.reject(document, say!("Its `projects` is not a map from folders to records."));
        }
        for (key, _) in projects.fields() {
            keys.entry(folder_meant(key)).or_default().push(key.into());
        }
    }
    let state = StateFile { location: disk.locate(&folder.join(name)), loaded, fatal_fault, keys };
    (state, unused.iter().map(|(folder, name)| disk.load(folder, name, STATE)).collect())
}

/// Every key that means the same folder as `key`.
pub(super) fn spellings_of<'a>(state: &'a StateFile, key: &str) -> &'a [Arc<str>] {
    state.keys.get(&folder_meant(key)).map_or(&[], Vec::as_slice)
}

/// A folder and a file's name in it.
type Place = (Folder, &'static str);

/// The file that is used, and the others that people take for it.
fn places(disk: &Disk, account: &AccountFolder, own: &Folder) -> (Place, Vec<Place>) {
    let (inside, in_home) = ((own.clone(), ".claude.json"), (disk.home(), ".claude.json"));
    let (mut used, other) =
        if account.needs_variable { (inside, in_home) } else { (in_home, inside) };
    let mut unused = Vec::new();
    if disk.has_for_certain(own, ".config.json") {
        unused.push(std::mem::replace(&mut used, (own.clone(), ".config.json")));
    }
    if account.account.own {
        unused.push(other);
    }
    (used, unused)
}

/// The user's own servers, and those of each project's record.
fn server_names(state: &Loaded) -> impl Iterator<Item = &str> {
    let records = state.fields_at(&["projects"]);
    let local = records.flat_map(|(_, record)| record.fields_of("mcpServers"));
    state.fields_at(&["mcpServers"]).chain(local).map(|(name, _)| name)
}

/// Claude Code keeps copies of the state file in `backups`, and once kept them beside it. When it
/// cannot parse the file it sets that aside as corrupted, and starts again from nothing.
fn point_to_copies(disk: &Disk, own: &Folder, (folder, name): (&Folder, &str), state: &Loaded) {
    /// Claude Code keeps no more backups than this.
    const MOST_BACKUPS: usize = 5;
    if server_names(state).next().is_some() && disk.reach < Reach::Leads {
        return;
    }
    let Some(disk) = &disk.beyond_clients(Reach::Clients) else { return };
    let file = disk.locate(&folder.join(name));
    let known: BTreeSet<_> = server_names(state).collect();
    for place in [&disk.enter(own, "backups"), folder] {
        let names = disk.names(place);
        let copies = |kind: &str| {
            let start = format!("{name}.{kind}");
            names.iter().rev().filter(move |it| it.starts_with(&start))
        };
        if known.is_empty() && copies("corrupted").next().is_some() {
            return disk.notes().add_lead(say!(
                "{} has no servers, and seems to have been reset: Claude Code set a copy aside as corrupted. Its backups are in {}: copy `mcpServers` back from the newest that has it, or remove the copies if you need none.",
                file,
                disk.locate(&place.path)
            ));
        }
        for copy in copies("backup").take(MOST_BACKUPS).filter(|_| disk.reach >= Reach::Leads) {
            let backup = disk.load(place, copy, STATE);
            let in_backup: BTreeSet<_> = server_names(&backup).collect();
            let lost: Vec<_> = in_backup.difference(&known).map(|it| Label::new(it)).collect();
            if !lost.is_empty() {
                return disk.notes().add_lead(say!(
                    "The backup {} has servers that {} lacks: {}. If the file was reset, copy them back from there.",
                    disk.locate(&place.join(copy)),
                    file,
                    lost
                ));
            }
        }
    }
}

fn has_backup(disk: &Disk, own: &Folder) -> bool {
    let backups = disk.names(&disk.enter(own, "backups"));
    backups.iter().any(|name| name.starts_with(".claude.json.backup"))
}

fn folder_meant(key: &str) -> String {
    let is_windows = matches!(key.as_bytes(), [_, b':', ..] | [b'\\', b'\\', ..]);
    let key = if is_windows { key.replace('\\', "/").to_lowercase() } else { key.into() };
    key.trim_end_matches('/').into()
}

/// The number of uses of each skill, weighted by how recent the last one is.
pub(super) fn skill_use(state: &Loaded) -> HashMap<Arc<str>, u64> {
    const DAY: f64 = 86_400.0;
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let mut scores = HashMap::default();
    for (name, record) in state.fields_at(&["skillUsage"]) {
        let number = |key| record.get(key).and_then(|it| it.number()).unwrap_or_default();
        let days = (now - number("lastUsedAt") / 1000.0) / DAY;
        // `powf` would have every start of heads load the system's library for mathematics.
        let weight = libm::exp2(-days / HALF_LIFE).max(LEAST_WEIGHT);
        scores.insert(name.into(), (number("usageCount") * weight * 1e9) as u64);
    }
    scores
}
