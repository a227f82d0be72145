//! A plugin loads when it has both a table in the configuration and a cached copy.

use std::collections::BTreeMap;

use claude_model::{
    Client, Code, Label, Quoted, Scope, Sentence, State, Verdict, Within, command, say,
};

use super::entry::{self, DIALECT};
use super::settings::Settings;
use super::{hooks, requirements, skills};
use crate::clients::codex::facts::{Config, Plugin, is_portable};
use crate::decide::{self, Check, Row, Rows, schema, verdicts};
use crate::format::Node;

/// The plugins' own rows, and their servers and skills. They load in the order of their ids.
pub(super) fn decide(settings: &Settings<'_>, of_account: &[Plugin]) -> Rows {
    let of_project = settings.project.map_or(&[][..], |project| &project.items.plugins);
    let plugins: BTreeMap<_, _> =
        of_account.iter().chain(of_project).map(|it| (&it.id, it)).collect();
    let (mut rows, mut earlier_were_read) = (Rows::default(), Ok(()));
    for plugin in plugins.into_values() {
        let mut configs = settings.project.iter().flat_map(|project| &project.configs).rev();
        let in_project = configs.find(|(config, _)| has_table(config, plugin));
        let within = in_project.and_then(|(config, _)| config.layer.provenance.within.clone());
        let mut row = own_row(settings, plugin, within);
        row.apply(check_installed(settings, plugin));
        row.apply(check_switch(settings, plugin));
        if !plugin.is_of_chatgpt_account() || requirements::plugins_feature(settings).is_some() {
            row.apply(requirements::check_plugin(settings, plugin.marketplace()));
        }
        row.apply(check_copy(settings, plugin));
        let is_in_place = row.may_load();
        row.apply(check_manifest(settings, plugin));

        let mut brought = contents(plugin, &row.check());
        if let Some(contents) = &plugin.contents {
            brought.hooks = hooks::rows(settings, &contents.hooks, &row.check());
            brought.set_plugin_folder(&contents.path);
        }
        if !is_in_place {
            brought.unlist();
        }
        brought.apply_to_servers(&earlier_were_read);
        if row.may_load() {
            earlier_were_read =
                earlier_were_read.and(plugin.servers_were_read().map_err(Verdict::from));
        }
        rows.append(brought);
        rows.plugins.push(row);
    }
    rows
}

/// The rows of the plugin that the working folder is.
pub(super) fn once_installed(settings: &Settings<'_>, plugin: &Plugin) -> Rows {
    let mut row = own_row(settings, plugin, None);
    row.apply(check_manifest(settings, plugin));
    let mut rows = contents(plugin, &row.check());
    let fix = say!(
        "Add {} to a marketplace, and install it with `{} plugin add`.",
        plugin.location,
        settings.account.folder.cli()
    );
    let not_installed = Err(verdicts::in_plugin_folder(fix));
    row.apply(not_installed.clone());
    if let Some(contents) = &plugin.contents {
        rows.hooks = hooks::rows(settings, &contents.hooks, &row.check());
        rows.set_plugin_folder(&contents.path);
    }
    rows.plugins.push(row);
    rows.apply(&not_installed);
    rows
}

fn own_row(
    settings: &Settings<'_>,
    plugin: &Plugin,
    within: Option<Within>,
) -> Row<decide::Plugin> {
    let item = decide::Plugin::new(
        settings.account.folder.client_account().at(Scope::Plugin, within),
        plugin.location.clone(),
        plugin.version.clone().ok().flatten(),
        plugin.contents.as_ref().map(|contents| contents.files.clone()).unwrap_or_default(),
    );
    Row::new(item, plugin.id.clone())
}

fn contents(plugin: &Plugin, of_plugin: &Check) -> Rows {
    let mut rows = Rows::default();
    let Some(contents) = &plugin.contents else { return rows };
    for entry in &contents.servers {
        let mut row = Row::server(entry, &DIALECT);
        row.overrule(of_plugin.clone());
        row.apply(schema::check_entry(entry, entry::validate));
        if let Some(file) = contents.server_file.document().filter(|_| contents.is_portable) {
            row.apply(schema::check_entry(entry, |entry| validate_portable(&file.root, entry)));
        }
        rows.servers.push(row);
    }
    rows.skills = contents.skills.iter().map(skills::row).collect();
    for row in &mut rows.skills {
        row.apply(of_plugin.clone());
    }
    rows
}

/// The `mcp.json` beside a top-level manifest is stricter than `.mcp.json`. [plugin-manifest-layouts]
fn validate_portable(file: &Node, entry: &Node) -> Result<(), Sentence> {
    schema::require(is_portable(file), "its file needs the `$schema` of Agent Plugins")?;
    let is_typed = matches!(entry.text_of("type"), Some("stdio" | "streamable-http"));
    schema::require(is_typed, "`type` must be \"stdio\" or \"streamable-http\"")
}

fn has_table(config: &Config, plugin: &Plugin) -> bool {
    matches!(config.layer.loaded.at(&["plugins", &plugin.id]), Ok(Some(_)))
}

/// With neither a table nor a copy, a plugin is known only from its marketplace.
fn check_installed(settings: &Settings<'_>, plugin: &Plugin) -> Check {
    if !matches!(plugin.version, Ok(None))
        || settings.layers.strongest(&["plugins", &plugin.id])?.is_some()
        || settings.untrusted.iter().any(|(config, _)| has_table(config, plugin))
    {
        return Ok(());
    }
    Err(verdicts::only_offered(plugin.marketplace(), add(settings, plugin)))
}

fn check_switch(settings: &Settings<'_>, plugin: &Plugin) -> Check {
    let (layers, id, label) = (&settings.layers, &*plugin.id, Label::new(&plugin.id));
    let off =
        |reason, fix| Err(Verdict::new(State::Disabled, Code::PluginDisabled, reason).fix(fix));
    if let Some(layer) = layers.setting(&["features", "plugins"], false)?
        && requirements::plugins_feature(settings).is_none()
    {
        settings.account.requirements.was_read()?;
        let reason =
            say!("`features.plugins = false` in {} switches every plugin off.", layer.location);
        return off(reason, say!("Remove `plugins` from `[features]` in {}.", layer.location));
    }
    if let Some(layer) = layers.setting(&["plugins", id, "enabled"], false)? {
        let reason = say!("The plugin {} is switched off in {}.", label, layer.location);
        return off(
            reason,
            say!("Set `enabled = true` under `[plugins.\"{}\"]` in {}.", label, layer.location),
        );
    }
    if layers.strongest(&["plugins", id])?.is_some() {
        return Ok(());
    }
    if plugin.is_of_chatgpt_account() {
        return Err(verdicts::of_online_account(Client::Codex));
    }
    if let Some((_, verdict)) =
        settings.untrusted.iter().find(|(config, _)| has_table(config, plugin))
    {
        return Err(verdict.clone());
    }
    let reason = say!("The plugin {} is cached, but no config.toml has a table for it.", label);
    off(reason, add(settings, plugin))
}

fn check_copy(settings: &Settings<'_>, plugin: &Plugin) -> Check {
    if plugin.version.clone()?.is_some() {
        return Ok(());
    }
    let reason = say!("The plugin {} has no copy in Codex's cache.", Label::new(&plugin.id));
    Err(Verdict::new(State::Invalid, Code::PluginNotInstalled, reason).fix(add(settings, plugin)))
}

fn check_manifest(settings: &Settings<'_>, plugin: &Plugin) -> Check {
    let Some(contents) = &plugin.contents else { return Ok(()) };
    if contents.manifest.at(&[])?.is_some() {
        return Ok(());
    }
    let reason = say!("The plugin {} has no manifest that can be read.", Label::new(&plugin.id));
    Err(Verdict::new(State::Invalid, Code::InvalidManifest, reason).fix(add(settings, plugin)))
}

fn add(settings: &Settings<'_>, plugin: &Plugin) -> Sentence {
    let (cli, id) = (settings.account.folder.cli(), Label::new(&plugin.id));
    say!("Run `{}`.", command!("{} plugin add {}", cli, Quoted(&id)))
}
