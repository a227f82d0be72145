//! Servers in places where people put them and Claude Code does not look.

use claude_model::{Client, Code, Provenance, Scope, Sentence, State, Verdict, say};

use super::rules::entry::is_remote;
use super::state::{self, StateFile};
use super::{Account, JSON, settings};
use crate::entry::{self, Definition};
use crate::files::{Document, Files, Format, Loaded, Purpose};
use crate::format::{Node, Oddity};
use crate::locations::Folder;
use crate::report::{ServerRow, Whose};
use crate::workspace::Site;

/// Nothing reads these files, so nothing is strict about them.
const TOLERANT: Format =
    JSON.accepting(&[Oddity::ByteOrderMark, Oddity::NotUtf8, Oddity::Utf16, Oddity::Comments]);

const WRAPPER: &[&str] = &["mcpServers"];
const IN_ACCOUNT: [&str; 4] =
    ["mcp.json", ".mcp.json", "mcp_servers.json", "claude_desktop_config.json"];
const SETTINGS: [&str; 2] = ["settings.json", "settings.local.json"];

pub(super) fn in_account(
    files: &Files<'_>,
    whose: &Whose,
    folder: Option<&Folder>,
    state: &StateFile,
    cli: &Sentence,
) -> Vec<ServerRow> {
    let fix = say!(
        "Move the entry to `mcpServers` in {}, or add it with `{} mcp add --scope user`.",
        state.location,
        cli
    );
    let mut strays =
        Strays { files, provenance: whose.at(Scope::User, None), fix, rows: Vec::new() };
    strays.in_settings(folder);
    IN_ACCOUNT
        .iter()
        .for_each(|name| strays.in_unread_file(&files.load_in(folder, name, TOLERANT)));
    state.unused.iter().for_each(|unused| strays.in_unused_state(unused));
    if let Some((document, _)) = entry::usable(files, &state.loaded) {
        let rows = beside_wrapper(document, &strays.provenance);
        strays.rows.extend(rows.into_iter().filter(is_no_cache));
    }
    strays.rows
}

pub(super) fn in_project(
    files: &Files<'_>,
    account: &Account,
    site: &Site,
    own: Option<&Folder>,
) -> Vec<ServerRow> {
    let is_checked_whole = files.purpose == Purpose::ProjectSecrets;
    if own.is_none() && !site.has("mcp.json") && !site.has(".claude.json") && !is_checked_whole {
        return Vec::new();
    }
    let fix =
        say!("Move the entry to `mcpServers` in {}.", files.locate(&site.folder.join(".mcp.json")));
    let provenance = account.whose.at(Scope::Project, Some(site.within(files)));
    let mut strays = Strays { files, provenance, fix, rows: Vec::new() };
    strays.in_unread_file(&files.load(&site.folder, "mcp.json", TOLERANT));
    if is_checked_whole {
        strays.in_plugin_source(site);
    }
    // In the home, these are an account's files.
    if !site.is_home && site.path() != account.path {
        strays.in_unused_state(&files.load(&site.folder, ".claude.json", state::FORMAT));
        strays.in_settings(own);
        ["mcp.json", ".mcp.json"]
            .iter()
            .for_each(|name| strays.in_unread_file(&files.load_in(own, name, TOLERANT)));
    }
    strays.rows
}

/// The servers of a file that is read, but that stand outside its `mcpServers`.
pub(super) fn beside_wrapper(document: &Document, provenance: &Provenance) -> Vec<ServerRow> {
    let row = |definition| ServerRow {
        verdict: entry::wrong_key(Client::ClaudeCode, WRAPPER, document),
        ..ServerRow::new(definition, provenance.clone())
    };
    entry::under_wrong_keys(document, &[WRAPPER], true).into_iter().map(row).collect()
}

/// Claude Code keeps caches of its own in a state file, so there a `url` alone proves nothing.
fn is_no_cache(row: &ServerRow) -> bool {
    row.definition.node.get("command").is_some() || is_remote(&row.definition.node)
}

struct Strays<'a> {
    files: &'a Files<'a>,
    provenance: Provenance,
    fix: Sentence,
    rows: Vec<ServerRow>,
}

impl Strays<'_> {
    fn in_settings(&mut self, folder: Option<&Folder>) {
        for loaded in SETTINGS.map(|name| self.files.load_in(folder, name, settings::FORMAT)) {
            if let Some((document, _)) = entry::usable(self.files, &loaded) {
                let reason = say!("Claude Code does not read servers from a settings file.");
                self.add(document, false, Code::InSettingsFile, reason);
            }
        }
    }

    fn in_unread_file(&mut self, loaded: &Loaded) {
        if let Some((document, _)) = entry::usable(self.files, loaded) {
            let reason = say!("Claude Code does not read {}.", document.file.location);
            self.add(document, true, Code::FileNotRead, reason);
        }
    }

    fn in_unused_state(&mut self, loaded: &Loaded) {
        let earlier = self.rows.len();
        self.in_unread_file(loaded);
        let root = loaded.root();
        let is_at_top =
            |row: &ServerRow| root.get(&row.definition.name) == Some(&row.definition.node);
        self.rows.extract_if(earlier.., |row| is_at_top(row) && !is_no_cache(row)).for_each(drop);
    }

    /// A plugin's own repository has servers that load only once it is installed.
    fn in_plugin_source(&mut self, site: &Site) {
        for name in [
            ".claude-plugin/plugin.json",
            ".claude-plugin/marketplace.json",
            ".codex-plugin/plugin.json",
        ] {
            let Loaded::Valid(Document { root, file }) =
                self.files.load(&site.folder, name, TOLERANT)
            else {
                continue;
            };
            let declarers = root.items_of("plugins").iter().chain([&root]);
            let maps = declarers.filter_map(|it| it.get("mcpServers")).flat_map(Node::one_or_many);
            let verdict = Verdict::new(
                State::Ignored,
                Code::FileNotRead,
                say!("It loads only where this plugin is installed."),
            );
            self.push(maps.flat_map(|map| Definition::all(map, &file)), &verdict);
        }
    }

    fn add(&mut self, document: &Document, is_for_servers: bool, code: Code, reason: Sentence) {
        let wrapped = document.root.at(WRAPPER).map(|map| Definition::all(map, &document.file));
        let others = entry::under_wrong_keys(document, &[WRAPPER], is_for_servers);
        let verdict = Verdict::new(State::Ignored, code, reason).fix(self.fix.clone());
        self.push(wrapped.into_iter().flatten().chain(others), &verdict);
    }

    fn push(&mut self, definitions: impl Iterator<Item = Definition>, verdict: &Verdict) {
        let row = |it| ServerRow {
            verdict: verdict.clone(),
            ..ServerRow::new(it, self.provenance.clone())
        };
        self.rows.extend(definitions.map(row));
    }
}
