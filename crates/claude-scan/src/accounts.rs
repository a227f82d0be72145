//! Which accounts there are: the machine's own, the registry's, and those that are simply found.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Account, KeyName, Label, Quoted, Runner, Sentence, Word, say};
use safe_fs::Kind;

use crate::locations::{Folder, Locations};
use crate::{Machine, existing_folder};

/// An account as the registry has it.
#[derive(Clone, Debug)]
pub struct Registered {
    /// Its name.
    pub name: Label,
    /// Its CLI.
    pub runner: Runner,
    /// Its folder.
    pub dir: PathBuf,
    /// The variable that holds its token, if it has one.
    pub token_variable: Option<KeyName>,
}

/// An account, and where it really is.
#[derive(Clone, Debug)]
pub struct AccountFolder {
    /// What may be shown of it.
    pub account: Arc<Account>,
    /// Its folder.
    pub path: PathBuf,
    /// Whether its CLI is started with the folder variable set. The machine's own login is not,
    /// unless the person's environment sets the variable to that very folder.
    pub needs_variable: bool,
    /// Whether a CLI started from this environment uses it. True for one account of each runner.
    pub selected: bool,
    /// Whether the person named its folder, in the registry or in a variable.
    pub configured: bool,
    /// Whether any of its files exist.
    pub exists: bool,
}

impl AccountFolder {
    /// How a suggested command starts this account's CLI.
    pub(crate) fn cli(&self) -> Sentence {
        let Account { name, runner, .. } = &*self.account;
        match self.selected {
            true => say!("{}", runner.as_str()),
            false => say!("heads accounts exec {} -- {}", Quoted(name), runner.as_str()),
        }
    }
}

/// Every account, by runner, with the machine's own first. That one is there even without files.
pub fn accounts(machine: &Machine, registry: &[Registered]) -> Vec<AccountFolder> {
    let home = Locations::open(machine).home.ok();
    let names_in_home = home.iter().flat_map(|home| home.root.entries()).flatten();
    let names_in_home: Vec<_> = names_in_home
        .filter(|entry| matches!(entry.kind, Kind::Folder | Kind::Link))
        .filter_map(|entry| entry.name.into_string().ok())
        .collect();

    let mut taken: Vec<Label> = registry.iter().map(|entry| entry.name.clone()).collect();
    let mut folders = Vec::new();
    for &runner in Runner::ALL {
        let registry = || registry.iter().filter(move |entry| entry.runner == runner);
        let own = Candidate::at(machine.home.join(format!(".{runner}")));
        let from_variable = machine.folder_from(runner.folder_variable()).map(Candidate::at);
        let beside = names_in_home.iter().filter(|name| {
            home.as_ref().is_some_and(|home| looks_like_account(home, name, runner))
        });
        let registered: Vec<_> = registry().map(|it| (Candidate::at(it.dir.clone()), it)).collect();

        let mut seen = Vec::new();
        let candidates = std::iter::once(own.clone())
            .chain(registered.iter().map(|(candidate, _)| candidate.clone()))
            .chain(beside.map(|name| Candidate::at(machine.home.join(name))))
            .chain(from_variable.clone());
        for candidate in candidates {
            if seen.contains(&candidate.identity) {
                continue;
            }
            seen.push(candidate.identity.clone());
            let is = |other: &Candidate| other.identity == candidate.identity;
            let entry = registered.iter().find(|(other, _)| is(other)).map(|(_, entry)| entry);
            let (is_own, by_variable) = (is(&own), from_variable.as_ref().is_some_and(is));
            let state_beside_it = is_own
                && runner == Runner::Claude
                && home.as_ref().is_some_and(|home| home.has(".claude.json"));
            let name = entry.map(|entry| entry.name.clone());
            folders.push(AccountFolder {
                account: Arc::new(Account {
                    name: name.unwrap_or_else(|| free_name(&candidate.path, is_own, &mut taken)),
                    runner,
                    dir: machine.locate(&candidate.path),
                    token_variable: entry.and_then(|entry| entry.token_variable.clone()),
                    own: is_own,
                }),
                needs_variable: !is_own || by_variable,
                selected: by_variable || (is_own && from_variable.is_none()),
                configured: entry.is_some() || by_variable,
                exists: candidate.exists || state_beside_it,
                path: candidate.path,
            });
        }
    }
    folders
}

#[derive(Clone)]
struct Candidate {
    path: PathBuf,
    /// Equal for two ways to one folder.
    identity: PathBuf,
    exists: bool,
}

impl Candidate {
    fn at(path: PathBuf) -> Self {
        #[expect(
            clippy::disallowed_methods,
            reason = "a client takes a relative folder from here too"
        )]
        let path: PathBuf = std::path::absolute(&path).unwrap_or(path).components().collect();
        let real = existing_folder(&path);
        Self { exists: real.is_some(), identity: real.unwrap_or_else(|| path.clone()), path }
    }
}

/// Other tools also keep folders such as `~/.claude-helper`. An account's is still empty, or holds
/// something that its CLI writes or that people put there for it.
fn looks_like_account(home: &Folder, name: &str, runner: Runner) -> bool {
    let signs: &[&str] = match runner {
        Runner::Codex => &["config.toml", "auth.json", "sessions", "skills", "plugins"],
        _ => &[
            ".claude.json",
            ".credentials.json",
            "settings.json",
            "projects",
            "skills",
            "commands",
            "plugins",
            "mcp.json",
            ".mcp.json",
            "mcp_servers.json",
            "CLAUDE.md",
        ],
    };
    let suffix = name.strip_prefix('.').and_then(|name| name.strip_prefix(runner.as_str()));
    if !suffix.is_some_and(|it| it.starts_with(['-', '_']) || it.starts_with(char::is_numeric)) {
        return false;
    }
    match home.enter(name) {
        Ok(folder) => {
            signs.iter().any(|sign| folder.has(sign))
                || folder.root.entries().is_ok_and(|entries| entries.is_empty())
        }
        // The scan will say why it cannot be read.
        Err(refusal) => refusal != safe_fs::Refusal::Absent,
    }
}

fn free_name(path: &Path, own: bool, taken: &mut Vec<Label>) -> Label {
    let folder = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let base: String = folder.trim_start_matches('.').chars().take(100).collect();
    let is_free =
        |name: &Label| !taken.contains(name) && (own || Runner::from_word(name.as_str()).is_none());
    let numbered = (2..).map(|number| Label::new(&format!("{base}-{number}")));
    let name = std::iter::once(Label::new(&base)).chain(numbered).find(is_free);
    let name = name.unwrap_or_else(|| Label::new(&base));
    taken.push(name.clone());
    name
}
