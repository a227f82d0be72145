//! What to tell the user about a server that Claude Code does not find. [misplaced-*]

use claude_model::{Client, Code, Note, Scope, Sentence, State, Verdict, Within, say};

use super::entry::DIALECT;
use crate::clients::claude_code::facts::{Misplaced, Project};
use crate::clients::claude_code::settings::Settings;
use crate::decide::{Row, Server, verdicts};
use crate::facts::Entry;

pub(super) fn rows(settings: &Settings<'_>, of_account: &[(Entry, Misplaced)]) -> Vec<Row<Server>> {
    let of_project = settings.project.map_or(&[][..], |project| &project.misplaced);
    let mut rows = Vec::new();
    for (entry, place) in of_project.iter().chain(of_account) {
        let mut row = Row::misplaced(entry, &DIALECT, verdict(settings, entry, *place));
        match place {
            Misplaced::InPluginSource => row.is_listed = false,
            Misplaced::UnderOtherKey | Misplaced::ForOtherStart => {
                row.warnings.extend(settings.project.and_then(duplicate_records));
            }
            _ => {}
        }
        rows.push(row);
    }
    rows
}

fn verdict(settings: &Settings<'_>, entry: &Entry, place: Misplaced) -> Verdict {
    let (file, state_file) = (&entry.file.location, &settings.account.state.location);
    let ignored = |code, reason| Verdict::new(State::Ignored, code, reason);
    let fix = match &entry.provenance.within {
        Some(Within::Project(project)) if entry.provenance.source.scope == Scope::Project => {
            say!("Move the entry to `mcpServers` in {}/.mcp.json.", project)
        }
        _ => say!(
            "Move the entry to `mcpServers` in {}, or add it with `{} mcp add --scope user`.",
            state_file,
            settings.account.cli
        ),
    };
    match (place, &entry.provenance.within, settings.project) {
        (Misplaced::InSettings, ..) => {
            let reason = say!("Claude Code does not read servers from a settings file.");
            ignored(Code::InSettingsFile, reason).fix(fix)
        }
        (Misplaced::BesideWrapper, ..) => {
            verdicts::wrong_key(Client::ClaudeCode, &["mcpServers"], entry)
        }
        (Misplaced::InPluginSource, ..) => {
            ignored(Code::FileNotRead, say!("It loads only where this plugin is installed."))
        }
        (Misplaced::UnderOtherKey, Some(Within::Project(key)), Some(project)) => {
            let reason = say!(
                "It is recorded under {}, but Claude Code looks this folder up as exactly {}.",
                key,
                project.key_as_spelled
            );
            let fix = say!(
                "In {}, move the entry to the record of {}.",
                state_file,
                project.key_as_spelled
            );
            ignored(Code::WrongProjectKey, reason).fix(fix)
        }
        (Misplaced::ForOtherStart, _, Some(project)) => {
            let reason = say!(
                "It is recorded under another spelling than {}, and loads only when Claude Code is started with that other spelling. VS Code gives a lower-case drive letter, and a terminal an upper-case one.",
                project.key_as_spelled
            );
            let fix = say!(
                "Where it is missing, add it again with `{} mcp add`, and keep this entry in {}.",
                settings.account.cli,
                state_file
            );
            Verdict::new(State::Unknown, Code::WrongProjectKey, reason).fix(fix)
        }
        _ => ignored(Code::FileNotRead, say!("Claude Code does not read {}.", file)).fix(fix),
    }
}

/// A warning if the project has several records in the state file. That often happens on Windows,
/// and Claude Code uses only one record each time it starts.
pub(super) fn duplicate_records(project: &Project) -> Option<Note> {
    let mut records = Vec::<Sentence>::new();
    for (key, names) in &project.duplicate_records {
        let names = if names.is_empty() { say!("no servers") } else { say!("{}", names) };
        records.push(say!("{} (holds {})", key, names));
    }
    if records.is_empty() {
        return None;
    }
    let message = say!(
        "This folder has several records, and Claude Code uses only the one spelled as it was started: {}.",
        records
    );
    Some(Note::new(Code::DuplicateProject, message))
}
