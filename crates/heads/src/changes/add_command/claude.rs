//! Builds a `claude mcp add` command. Claude Code expands `${NAME}` in every value, so references
//! are copied unchanged.

use claude_model::{Quoted, Transport, say};
use claude_scan::AccountFolder;

use super::{Entry, Line};

pub(super) fn line(entry: &Entry<'_>, account: &AccountFolder) -> Line {
    let mut line = Line::default();
    match entry.project {
        Some(folder) if cfg!(windows) => line.notes.push(format!("Run it in {folder}.")),
        Some(folder) => line.push(say!("cd {} &&", Quoted(folder))),
        None => {}
    }
    let scope = if entry.project.is_some() { "local" } else { "user" };
    line.push(format!("{} mcp add --scope {scope} {}", account.cli(), entry.name));
    if entry.transport == Transport::Stdio {
        for (name, value) in &entry.variables {
            line.push(format!("--env {}", value.word(&format!("{name}="), '\'')));
        }
        line.push("--");
        line.words.extend(entry.command.iter().map(|value| value.word("", '\'')));
    } else {
        line.push(format!("--transport {} '{}'", entry.transport, entry.url.text()));
        for (name, value) in &entry.headers {
            line.push(format!("--header {}", value.word(&format!("{name}: "), '\'')));
        }
    }
    line
}
