//! Claude Desktop's rules: pure functions of the facts.

use claude_model::{Client, Code, KeyName, Sentence, State, Verdict, say};

use super::facts::{Account, Extension};
use crate::decide::schema::{self, Type};
use crate::decide::{Check, Dialect, Row, Rows, Server, verdicts};
use crate::format::Node;

const WITH_KEYCHAIN: Dialect = Dialect { keychain: true, ..Dialect::COMMON };

pub(super) fn decide(account: &Account) -> Rows {
    let mut rows = Rows::default();
    for entry in &account.servers {
        let mut row = Row::server(entry, &Dialect::COMMON);
        row.apply(schema::check_entry(entry, validate));
        rows.servers.push(row);
    }
    for (entry, copy) in &account.hidden {
        let reason = say!("Claude Desktop's MSIX package reads its own copy of this file.");
        let verdict = if account.has_classic_install {
            let reason = say!("{} The older install, if you still use it, reads this one.", reason);
            Verdict::new(State::Unknown, Code::FileNotRead, reason)
        } else {
            Verdict::new(State::Ignored, Code::FileNotRead, reason)
        };
        let fix = say!("Copy the entry to `mcpServers` in {}.", copy);
        rows.servers.push(Row::misplaced(entry, &Dialect::COMMON, verdict.fix(fix)));
    }
    for entry in &account.misplaced {
        let verdict = verdicts::wrong_key(Client::ClaudeDesktop, &["mcpServers"], entry);
        rows.servers.push(Row::misplaced(entry, &Dialect::COMMON, verdict));
    }
    rows.servers.extend(account.extensions.iter().map(extension));
    rows.skills = account.skills.iter().map(Row::skill).collect();
    for (id, plugin) in &account.plugins {
        let mut row = Row::new(plugin.clone(), id.clone());
        let reason = say!("It is installed in Cowork, whose rules heads does not know.");
        let fix = say!("See Cowork's plugins in Claude Desktop.");
        row.apply(Err(Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(fix)));
        rows.plugins.push(row);
    }
    rows
}

fn validate(entry: &Node) -> Result<(), Sentence> {
    let has_command = entry.text_of("command").is_some_and(|command| !command.is_empty());
    let remote = "this file takes local servers only; add a remote one under Settings, Connectors";
    let holders = [entry, entry.get("transport").unwrap_or(entry)];
    let has_address = |holder: &&Node| {
        ["url", "serverUrl", "httpUrl"].iter().any(|key| holder.get(key).is_some())
    };
    schema::require(has_command || !holders.iter().any(has_address), remote)?;
    schema::require(has_command, "it needs a `command` that is a string")?;
    schema::check(entry, &[("args", Type::Texts), ("env", Type::TextMap)])
}

fn extension(extension: &Extension) -> Row<Server> {
    let Extension { entry, manifest, .. } = extension;
    let mut options = manifest.fields_of("user_config");
    let uses_keychain = options.any(|(_, option)| option.flag_of("sensitive") == Some(true));
    let mut row = Row::server(entry, if uses_keychain { &WITH_KEYCHAIN } else { &Dialect::COMMON });
    row.item.files = extension.files.clone();
    let has_server = manifest.get("server").is_some_and(Node::is_map);
    row.apply(schema::check_entry(entry, |_| {
        schema::require(has_server, "the manifest has no `server`")
    }));
    row.apply(check_switch(extension));
    if extension.settings.exists() {
        row.apply(check_options(extension));
    }
    row
}

/// Claude Desktop does not start an extension that lacks a required option.
fn check_options(extension: &Extension) -> Check {
    for (key, option) in extension.manifest.fields_of("user_config") {
        let is_needed = option.flag_of("required") == Some(true) && option.get("default").is_none();
        if !is_needed
            || extension.settings.at(&["userConfig", key])?.and_then(Node::flag) == Some(true)
        {
            continue;
        }
        let name =
            KeyName::header(key).map_or_else(|| say!("an option"), |it| say!("the option {}", it));
        let reason = say!("It needs {}, which is not set.", name);
        let fix = say!("Configure it under Settings, Extensions in Claude Desktop.");
        return Err(Verdict::new(State::Invalid, Code::NotConfigured, reason).fix(fix));
    }
    Ok(())
}

fn check_switch(extension: &Extension) -> Check {
    let fix = say!("See Settings, Extensions in Claude Desktop.");
    match extension.settings.at(&["isEnabled"])?.and_then(Node::flag) {
        Some(true) => Ok(()),
        Some(false) => Err(verdicts::switched_off(say!("The extension is switched off."), fix)),
        None => {
            let reason = say!("No settings file says whether the extension is on.");
            Err(Verdict::new(State::Unknown, Code::RulesNotEstablished, reason).fix(fix))
        }
    }
}
