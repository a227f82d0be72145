//! The settings that a check overrides in its Codex thread, and the administrator's settings that
//! can prevent that.

use std::collections::BTreeSet;

use claude_model::{Label, Obstacle, ProbeError};
use serde_json::{Value, json};

use crate::check::Selection;
use crate::wire::Object;

/// With this feature on, a thread saves every variable of the environment in `shell_snapshots`.
const SHELL_SNAPSHOT: &str = "shell_snapshot";

/// The keys that lead to one setting, such as `mcp_servers`, `db`, `enabled`.
type Setting = Vec<String>;

/// The settings that the thread sets to `false`.
pub(super) struct Overrides {
    /// The settings that would make Codex save the environment on disk.
    for_secrecy: Vec<Setting>,
    /// The settings that would let servers other than the named server start.
    for_other_servers: Vec<Setting>,
    /// Those that an administrator has set to `true`, which a thread cannot change.
    forced_on: BTreeSet<Setting>,
}

impl Overrides {
    /// `answer` is the result of `config/read` for the thread's folder.
    pub(super) fn new(answer: &Object<'_>, selection: &Selection) -> Self {
        let config = answer.object("config").unwrap_or_default();
        let mut for_secrecy = vec![setting(&["features", SHELL_SNAPSHOT])];
        // In versions that have `profile`, such as 0.120.0, its features beat a thread's own.
        if let Some(profile) = config.text("profile") {
            for_secrecy.push(setting(&["profiles", &profile, "features", SHELL_SNAPSHOT]));
        }
        // A thread without a wanted server is started only for its warnings.
        let is_narrow = selection.is_by_name || selection.wanted.is_empty();
        let for_other_servers =
            if is_narrow { other_servers(&config, selection) } else { Vec::new() };

        let mut forced_on = BTreeSet::new();
        for layer in answer.list("layers").into_iter().flatten().filter(is_managed) {
            let managed = layer.object("config").unwrap_or_default();
            let all = for_secrecy.iter().chain(&for_other_servers);
            forced_on.extend(all.filter(|setting| is_on(&managed, setting)).cloned());
        }
        Self { for_secrecy, for_other_servers, forced_on }
    }

    /// Notes the features that an administrator's `requirements.toml` keeps on.
    pub(super) fn require(&mut self, features: &[String]) {
        self.forced_on.extend(features.iter().map(|name| setting(&["features", name])));
    }

    /// The `config` of `thread/start`, or the reason why no thread may be started.
    pub(super) fn into_config(self) -> Result<Value, ProbeError> {
        let is_forced_on = |setting| self.forced_on.contains(setting);
        if self.for_secrecy.iter().any(is_forced_on) {
            return Err(ProbeError::WouldSaveEnvironment);
        }
        if self.for_other_servers.iter().any(is_forced_on) {
            return Err(ProbeError::NotAlone(Obstacle::Administrator));
        }
        let mut config = json!({});
        for setting in self.for_secrecy.iter().chain(&self.for_other_servers) {
            switch_off(&mut config, setting);
        }
        Ok(config)
    }
}

/// The features that the result of `configRequirements/read` keeps on.
pub(super) fn required_features(answer: &Object<'_>) -> Option<Vec<String>> {
    let features = answer.object("requirements")?.object("featureRequirements")?;
    let required = features.keys().filter(|name| features.flag(name) == Some(true));
    Some(required.map(String::from).collect())
}

/// A thread starts every server, so all but the named one are switched off. The names come from
/// Codex itself, except those of the other servers in the named server's own plugin.
fn other_servers(config: &Object<'_>, selection: &Selection) -> Vec<Setting> {
    let mut settings = vec![setting(&["features", "apps"])];
    for name in config.object("mcp_servers").unwrap_or_default().keys() {
        if !selection.wants(&Label::new(name)) {
            settings.push(setting(&["mcp_servers", name, "enabled"]));
        }
    }
    let wanted_plugins: Vec<_> =
        selection.wanted.iter().filter_map(|server| server.plugin.as_ref()).collect();
    if wanted_plugins.is_empty() {
        settings.push(setting(&["features", "plugins"]));
        return settings;
    }
    for id in config.object("plugins").unwrap_or_default().keys() {
        if !wanted_plugins.contains(&&Label::new(id)) {
            settings.push(setting(&["plugins", id, "enabled"]));
        }
    }
    for server in selection.others.iter().filter(|server| !selection.wants(&server.name)) {
        if let Some(id) = &server.plugin {
            let name = server.name.as_str();
            settings.push(setting(&["plugins", id.as_str(), "mcp_servers", name, "enabled"]));
        }
    }
    settings
}

/// Whether a layer is `managed_config.toml`, or its equivalent from macOS's device management.
fn is_managed(layer: &Object<'_>) -> bool {
    let kind = layer.object("name").and_then(|name| name.text("type"));
    kind.is_some_and(|kind| kind.starts_with("legacyManaged"))
}

fn setting(keys: &[&str]) -> Setting {
    keys.iter().copied().map(String::from).collect()
}

fn is_on(table: &Object<'_>, keys: &[String]) -> bool {
    match keys {
        [] => false,
        [last] => table.flag(last) == Some(true),
        [first, rest @ ..] => table.object(first).is_some_and(|inner| is_on(&inner, rest)),
    }
}

fn switch_off(value: &mut Value, keys: &[String]) {
    match (keys, value) {
        ([], value) => *value = false.into(),
        ([first, rest @ ..], Value::Object(table)) => {
            switch_off(table.entry(first).or_insert_with(|| json!({})), rest);
        }
        _ => {}
    }
}
