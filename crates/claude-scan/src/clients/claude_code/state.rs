//! `.claude.json`: user servers, and a record for each project.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use claude_model::{Code, Label, Location, Note, Sentence, say};
use foldhash::HashMap;
use safe_fs::Limit;

use super::JSON;
use crate::AccountFolder;
use crate::files::{Files, Format, Loaded};
use crate::format::Node;
use crate::format::json::Keep;
use crate::locations::Folder;

const RECORD: Keep = Keep::Fields(&[
    ("mcpServers", Keep::All),
    ("hasTrustDialogAccepted", Keep::All),
    ("disabledMcpServers", Keep::All),
    ("enabledMcpjsonServers", Keep::All),
    ("disabledMcpjsonServers", Keep::All),
    ("enableAllProjectMcpServers", Keep::All),
]);

/// A server that was pasted beside `mcpServers`, and not into it.
const STRAY: Keep = Keep::Fields(&[
    ("type", Keep::All),
    ("command", Keep::All),
    ("args", Keep::All),
    ("env", Keep::All),
    ("url", Keep::All),
    ("headers", Keep::All),
]);

/// The file also holds history and sometimes a key, which are passed over and never held.
pub(super) const FORMAT: Format = JSON.keeping(
    Keep::Fields(&[
        ("mcpServers", Keep::All),
        ("servers", Keep::All),
        ("claudeAiMcpEverConnected", Keep::All),
        ("projects", Keep::Each(&RECORD)),
        ("*", Keep::IfSmall(&STRAY)),
    ]),
    Limit::STATE,
);

pub(super) struct StateFile {
    pub(super) loaded: Loaded,
    pub(super) location: Location,
    /// What there is to go by, which for a thorough scan includes a file that the client refuses.
    pub(super) root: Node,
    /// State files that exist beside the one that is read.
    pub(super) unused: Vec<Loaded>,
    pub(super) stops_client: Option<Location>,
    /// The project keys, by the folder that they mean.
    spellings: HashMap<String, Vec<Rc<str>>>,
}

impl StateFile {
    pub(super) fn read(
        files: &Files<'_>,
        account: &AccountFolder,
        folder: Option<&Folder>,
    ) -> Self {
        let inside = (folder, account.path.as_path(), ".claude.json");
        let beside = (files.home(), files.machine.home.as_path(), ".claude.json");
        let (usual, other) =
            if account.needs_variable { (inside, beside) } else { (beside, inside) };
        let legacy = (folder, account.path.as_path(), ".config.json");
        let has_legacy = folder.is_some_and(|folder| folder.has(legacy.2));

        let (holder, path, name) = if has_legacy { legacy } else { usual };
        let (loaded, location) =
            (files.load_in(holder, name, FORMAT), files.locate(&path.join(name)));
        let unused = [has_legacy.then_some(usual), account.account.own.then_some(other)];
        let unused =
            unused.into_iter().flatten().map(|it| files.load_in(it.0, it.2, FORMAT)).collect();

        let stops_client = match &loaded {
            // Claude Code does start on well-formed JSON that is no object.
            Loaded::Invalid(_, document) => document.as_ref().is_none_or(|it| it.root.is_map()),
            Loaded::Valid(document) if document.root == Node::Null && has_backup(folder) => {
                files.reject(
                    document,
                    say!("It is empty while a backup exists, so Claude Code does not start."),
                );
                true
            }
            _ => false,
        };
        let document = crate::entry::usable(files, &loaded).map(|(document, _)| document);
        let root = document.map(|document| document.root.clone()).unwrap_or_default();
        if let Some(document) = document
            && root.get("projects").is_some_and(|it| !it.is_map() && *it != Node::Null)
        {
            files.reject(document, say!("Its `projects` is not a map from folders to records."));
        }
        let mut spellings = HashMap::<_, Vec<_>>::default();
        for (key, _) in root.fields_of("projects") {
            spellings.entry(folder_meant(key)).or_default().push(key.into());
        }
        Self {
            stops_client: stops_client.then(|| location.clone()),
            loaded,
            location,
            root,
            unused,
            spellings,
        }
    }

    pub(super) fn projects(&self) -> impl Iterator<Item = PathBuf> {
        self.root.fields_of("projects").map(|(key, _)| PathBuf::from(key))
    }

    pub(super) fn record(&self, key: &str) -> Node {
        self.root.at(&["projects", key]).cloned().unwrap_or_default()
    }

    /// The keys that are `path`, give or take a trailing slash.
    pub(super) fn keys_of<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a str> {
        self.spellings_of(&path.to_string_lossy()).filter(move |key| Path::new(key) == path)
    }

    /// Every key that means the same folder as `key`.
    pub(super) fn spellings_of(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.spellings.get(&folder_meant(key)).into_iter().flatten().map(|key| &**key)
    }

    /// On Windows one folder often gets several records, of which a start sees one.
    pub(super) fn duplicate_warning(&self, files: &Files<'_>, key: &str) -> Option<Note> {
        self.spellings_of(key).nth(1)?;
        let holds = |key| {
            let names: Vec<_> =
                self.record(key).fields_of("mcpServers").map(|it| Label::new(it.0)).collect();
            let names = if names.is_empty() { say!("no servers") } else { say!("{}", names) };
            say!("{} (holds {})", files.locate(Path::new(key)), names)
        };
        let records: Vec<Sentence> = self.spellings_of(key).map(holds).collect();
        let message = say!(
            "This folder has several records, and Claude Code uses only the one spelled as it was started: {}.",
            records
        );
        Some(Note::new(Code::DuplicateProject, message))
    }
}

fn has_backup(folder: Option<&Folder>) -> bool {
    let backups = folder.and_then(|folder| folder.enter("backups").ok()?.root.entries().ok());
    backups.iter().flatten().any(|it| it.name.to_string_lossy().starts_with(".claude.json.backup"))
}

fn folder_meant(key: &str) -> String {
    let is_windows = matches!(key.as_bytes(), [_, b':', ..] | [b'\\', b'\\', ..]);
    let key = if is_windows { key.replace('\\', "/").to_lowercase() } else { key.into() };
    key.trim_end_matches('/').into()
}
