//! Servers in places where people put them and Claude Code does not look.

use claude_model::{Code, Provenance, Scope, Sentence, State, Verdict, say};

use super::state::{self, StateFile};
use super::{Account, JSON, settings};
use crate::entry::{self, Definition};
use crate::files::{Document, Files, Format, Loaded};
use crate::format::Oddity;
use crate::locations::Folder;
use crate::report::{ServerRow, Whose};
use crate::workspace::Site;

/// Nothing reads these files, so nothing is strict about them.
const TOLERANT: Format =
    JSON.accepting(&[Oddity::ByteOrderMark, Oddity::NotUtf8, Oddity::Utf16, Oddity::Comments]);

const IN_ACCOUNT: [&str; 4] =
    ["mcp.json", ".mcp.json", "mcp_servers.json", "claude_desktop_config.json"];
const SETTINGS: [&str; 2] = ["settings.json", "settings.local.json"];

pub(super) fn in_account(
    files: &Files<'_>,
    whose: &Whose,
    folder: Option<&Folder>,
    state: &StateFile,
) -> Vec<ServerRow> {
    let fix = say!(
        "Move the entry to `mcpServers` in {}, or add it with `claude mcp add --scope user`.",
        state.location
    );
    let mut strays =
        Strays { files, provenance: whose.at(Scope::User, None), fix, rows: Vec::new() };
    strays.in_settings(folder);
    IN_ACCOUNT
        .iter()
        .for_each(|name| strays.in_unread_file(&files.load_in(folder, name, TOLERANT)));
    state.unused.iter().for_each(|unused| strays.in_unread_file(unused));
    if let Some((document, _)) = entry::usable(files, &state.loaded) {
        strays.add(document, &["servers"], Code::WrongKey, wrong_key());
    }
    strays.rows
}

pub(super) fn in_project(
    files: &Files<'_>,
    account: &Account,
    site: &Site,
    own: Option<&Folder>,
) -> Vec<ServerRow> {
    if own.is_none() && !site.has("mcp.json") && !site.has(".claude.json") {
        return Vec::new();
    }
    let fix =
        say!("Move the entry to `mcpServers` in {}.", files.locate(&site.folder.join(".mcp.json")));
    let provenance = account.whose.at(Scope::Project, Some(site.within(files)));
    let mut strays = Strays { files, provenance, fix, rows: Vec::new() };
    strays.in_unread_file(&files.load(&site.folder, "mcp.json", TOLERANT));
    // In the home, these are an account's files.
    if !site.is_home && site.path() != account.path {
        strays.in_unread_file(&files.load(&site.folder, ".claude.json", state::FORMAT));
        strays.in_settings(own);
        ["mcp.json", ".mcp.json"]
            .iter()
            .for_each(|name| strays.in_unread_file(&files.load_in(own, name, TOLERANT)));
    }
    strays.rows
}

/// The servers of a `.mcp.json` that has `servers`, or no wrapper at all.
pub(super) fn without_wrapper(
    files: &Files<'_>,
    document: &Document,
    provenance: &Provenance,
) -> Vec<ServerRow> {
    let fix =
        say!("In {}, put the servers inside `{{\"mcpServers\": {{…}}}}`.", document.file.location);
    let mut strays = Strays { files, provenance: provenance.clone(), fix, rows: Vec::new() };
    strays.add(document, &["servers", ""], Code::WrongKey, wrong_key());
    if strays.rows.is_empty() {
        files.reject(
            document,
            say!("It has no `mcpServers`, which Claude Code reports as an error."),
        );
    }
    strays.rows
}

fn wrong_key() -> Sentence {
    say!("Claude Code reads this file's servers only from the key `mcpServers`.")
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
                self.add(document, &["mcpServers"], Code::InSettingsFile, reason);
            }
        }
    }

    fn in_unread_file(&mut self, loaded: &Loaded) {
        if let Some((document, _)) = entry::usable(self.files, loaded) {
            let reason = say!("Claude Code does not read {}.", document.file.location);
            self.add(document, &["mcpServers", "servers", ""], Code::FileNotRead, reason);
        }
    }

    /// Takes the servers under each of `keys`, where the empty key is the top of the file.
    fn add(&mut self, document: &Document, keys: &[&str], code: Code, reason: Sentence) {
        let verdict = Verdict::new(State::Ignored, code, reason).fix(self.fix.clone());
        for key in keys {
            let definitions = match document.root.get(key) {
                _ if key.is_empty() => entry::bare_servers(document),
                Some(map) => Definition::all(map, &document.file),
                None => Vec::new(),
            };
            let row = |it| ServerRow {
                verdict: verdict.clone(),
                ..ServerRow::new(it, self.provenance.clone())
            };
            self.rows.extend(definitions.into_iter().map(row));
        }
    }
}
