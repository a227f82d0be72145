//! Builds a `codex mcp add` command. Codex expands no references, and has keys that name a variable
//! instead. `codex mcp add` has an option for only one of those keys, so the command appends the
//! others to `config.toml`.

use std::collections::BTreeSet;

use claude_model::{Quoted, Transport, say};
use claude_scan::AccountFolder;

use super::value::Value;
use super::{Entry, Line};

pub(super) fn line(entry: &Entry<'_>, account: &AccountFolder) -> Line {
    let mut line = Line::default();
    line.push(format!("{} mcp add {}", account.cli(), entry.name));
    if entry.project.is_some() {
        line.notes.push("Codex adds it for every folder.".into());
    }
    let table = format!("mcp_servers.{}", entry.name.trim_matches('\''));
    let toml = match entry.transport {
        Transport::Stdio => local(entry, &table, &mut line),
        _ => remote(entry, &table, &mut line),
    };
    let folder = &account.account.dir;
    if toml.is_empty() {
        return line;
    }
    if cfg!(windows) {
        let lines = toml.join("`, `");
        line.notes.push(format!(
            "Then add these lines at the end of config.toml in {folder}: `{lines}`."
        ));
    } else {
        let (lines, folder) = (toml.join("' '"), say!("{}", Quoted(folder)));
        line.push(format!("&& printf '%s\\n' '{lines}' >> {folder}/config.toml"));
    }
    line
}

/// Adds the options for a local server, and returns the lines to append to `config.toml`. Codex can
/// pass a variable on only under its own name, so any other use of a variable needs a `sh -c`
/// wrapper.
fn local(entry: &Entry<'_>, table: &str, line: &mut Line) -> Vec<String> {
    let mut in_shell = Vec::new();
    for (name, value) in &entry.variables {
        match value {
            Value::Variable(variable) if variable.as_str() == *name => {}
            _ if value.variables().is_empty() => {
                line.push(format!("--env {}", value.word(&format!("{name}="), '\'')));
            }
            _ => in_shell.push(format!("{name}=\"{}\"", value.text())),
        }
    }
    line.push("--");
    if in_shell.is_empty() && entry.command.iter().all(|value| value.variables().is_empty()) {
        line.words.extend(entry.command.iter().map(|value| value.word("", '\'')));
    } else if cfg!(windows) {
        line.words.clear();
        line.notes.push("Codex cannot put a variable into an argument, or rename one. Start the server from a script that does.".into());
        return Vec::new();
    } else {
        in_shell.push("exec".into());
        // In single quotes, whatever is copied into a blank reaches the server as it is.
        let quote = |value: &Value| if value.variables().is_empty() { '\'' } else { '"' };
        in_shell.extend(entry.command.iter().map(|value| value.word("", quote(value))));
        line.push(format!("sh -c '{}'", in_shell.join(" ").replace('\'', r"'\''")));
        line.notes.push("Codex expands no variable, so a shell does that for it.".into());
    }
    let values = entry.variables.iter().map(|(_, value)| value).chain(&entry.command);
    let passed: BTreeSet<_> = values.flat_map(Value::variables).collect();
    let lines = |name| [format!("[[{table}.env_vars]]"), format!("name = \"{name}\"")];
    passed.into_iter().flat_map(lines).collect()
}

/// Adds the options for a remote server, and gives the lines for `config.toml`.
fn remote(entry: &Entry<'_>, table: &str, line: &mut Line) -> Vec<String> {
    let mut unexpanded = BTreeSet::new();
    let mut literal = |value: &'_ Value| {
        unexpanded.extend(value.variables().iter().map(ToString::to_string));
        match value {
            Value::Variable(name) => format!("<the value of {name}>"),
            Value::Bearer(Some(name)) => format!("Bearer <the value of {name}>"),
            _ => value.text(),
        }
    };
    line.push(format!("--url '{}'", literal(&entry.url)));
    let (mut from_variables, mut written) = (Vec::new(), Vec::new());
    for (name, value) in &entry.headers {
        match value {
            Value::Bearer(variable) if name.eq_ignore_ascii_case("Authorization") => {
                let blank = || "'<variable with the token>'".into();
                let variable = variable.as_ref().map_or_else(blank, ToString::to_string);
                line.push(format!("--bearer-token-env-var {variable}"));
            }
            Value::Variable(variable) => {
                from_variables.push(format!("\"{name}\" = \"{variable}\""))
            }
            _ => written.push(format!("\"{name}\" = \"{}\"", literal(value))),
        }
    }
    if !unexpanded.is_empty() {
        let names = Vec::from_iter(unexpanded).join(", ");
        line.notes.push(format!(
            "Codex expands no variable in a URL or inside a header, so write the value of {names} \
             there. It is then stored in plain text."
        ));
    }
    let tables = [("env_http_headers", from_variables), ("http_headers", written)];
    let tables = tables.into_iter().filter(|(_, lines)| !lines.is_empty());
    tables.flat_map(|(key, lines)| [format!("[{table}.{key}]")].into_iter().chain(lines)).collect()
}
