//! Which accounts there are: the default ones, the registry's, and those that are simply found.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use claude_model::{Account, KeyName, Label, Runner, Word};
use foldhash::HashSet;
use safe_fs::Kind;

use super::disk::{Disk, SkillFolders, existing_folder};
use super::folder::Folder;
use crate::facts::AccountFolder;
use crate::machine::Machine;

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

/// Every account, by runner, with the default one first. That one is there even without files.
pub fn accounts(machine: &Machine, registry: &[Registered]) -> Vec<AccountFolder> {
    // What cannot be read here is met again, and reported, by the scan.
    let disk = Disk::new(machine, SkillFolders::default(), false);
    let home = disk.home();
    let names_in_home = disk.names(&home);

    let mut taken: Vec<Label> = registry.iter().map(|entry| entry.name.clone()).collect();
    let mut folders = Vec::new();
    for &runner in Runner::ALL {
        let own = Candidate::at(machine.home.join(format!(".{runner}")), None);
        let from_variable =
            machine.folder_from(runner.folder_variable()).map(|path| Candidate::at(path, None));
        let mut candidates = vec![own.clone()];
        for entry in registry.iter().filter(|entry| entry.runner == runner) {
            candidates.push(Candidate::at(entry.dir.clone(), Some(entry)));
        }
        for name in &names_in_home {
            if looks_like_account(&disk, &home, name, runner) {
                candidates.push(Candidate::at(machine.home.join(name), None));
            }
        }
        candidates.extend(from_variable.clone());

        let mut seen = HashSet::default();
        for candidate in candidates.iter().filter(|it| seen.insert(&it.identity)) {
            let is_same = |other: &Candidate| other.identity == candidate.identity;
            let entry = candidates.iter().filter(|it| is_same(it)).find_map(|it| it.entry);
            let (is_own, by_variable) =
                (is_same(&own), from_variable.as_ref().is_some_and(is_same));
            let has_state_in_home =
                is_own && runner == Runner::Claude && disk.has(&home, ".claude.json");
            let name = match entry {
                Some(entry) => entry.name.clone(),
                None => free_name(&candidate.path, is_own, &mut taken),
            };
            folders.push(AccountFolder {
                account: Arc::new(Account {
                    name,
                    runner,
                    dir: machine.locate(&candidate.path),
                    token_variable: entry.and_then(|entry| entry.token_variable.clone()),
                    own: is_own,
                }),
                needs_variable: !is_own || by_variable,
                selected: by_variable || (is_own && from_variable.is_none()),
                configured: entry.is_some() || by_variable,
                exists: candidate.exists || has_state_in_home,
                path: candidate.path.clone(),
            });
        }
    }
    folders
}

#[derive(Clone)]
struct Candidate<'a> {
    path: PathBuf,
    /// Equal for two ways to one folder.
    identity: PathBuf,
    exists: bool,
    entry: Option<&'a Registered>,
}

impl<'a> Candidate<'a> {
    fn at(path: PathBuf, entry: Option<&'a Registered>) -> Self {
        #[expect(
            clippy::disallowed_methods,
            reason = "a client takes a relative folder from here too"
        )]
        let path: PathBuf = std::path::absolute(&path).unwrap_or(path).components().collect();
        let real = existing_folder(&path);
        Self { exists: real.is_some(), identity: real.unwrap_or_else(|| path.clone()), path, entry }
    }
}

/// Other tools also keep folders such as `~/.claude-helper`. An account's is still empty, or holds
/// something that its CLI writes or that people put there for it.
fn looks_like_account(disk: &Disk, home: &Folder, name: &str, runner: Runner) -> bool {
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
    let folder = disk.enter(home, name);
    if !folder.exists() {
        // A link to nothing is kept, so that the scan reports it.
        let kind = home.root.as_ref().map(|home| home.kind(name));
        return matches!(kind, Ok(Ok(Kind::Link)));
    }
    signs.iter().any(|sign| disk.has(&folder, sign)) || disk.names(&folder).is_empty()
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
