//! Which of an account's items can bear on a project.

use claude_model::Scope;
use foldhash::HashMap;

use super::entry;
use crate::clients::codex::facts::{Account, Plugin, Project};
use crate::facts::{Entry, Topic};

pub(crate) fn narrow(account: &Account, project: &Project) -> Account {
    let mut topics = project.items.topics(server_topics, plugin_topics).concat();
    let mut hooks = Vec::new();
    for (config, _) in &project.configs {
        let has_feature = |name| matches!(config.layer.loaded.at(&["features", name]), Ok(Some(_)));
        if has_feature("hooks") || has_feature("codex_hooks") {
            hooks.clone_from(&account.hooks);
            topics.extend(account.items.plugins.iter().flat_map(plugin_topics));
        }
        let is_invalid = |entry: &Entry| entry::validate(&entry.node).is_err();
        let may_stop_codex = config.fault.is_some() || config.servers.iter().any(is_invalid);
        if may_stop_codex || matches!(config.layer.loaded.at(&["features", "plugins"]), Ok(Some(_)))
        {
            return account.clone();
        }
        topics.extend(config.servers.iter().flat_map(server_topics));
    }
    let agents = project.folders.iter().flat_map(|folder| &folder.agents);
    topics.extend(agents.map(|agent| Topic::of(&*agent.name)));
    // The administrator's strongest file is judged with every project, so its names count too.
    topics.extend(account.files.above.iter().flat_map(|it| &it.servers).flat_map(server_topics));
    let items =
        account.items.related_to(topics, || account.items.topics(server_topics, plugin_topics));
    let mut by_name = HashMap::default();
    let own_servers = project.configs.iter().flat_map(|(config, _)| &config.servers);
    if items.servers.iter().chain(own_servers).any(|entry| {
        by_name.insert(&entry.name, entry).is_some_and(|weaker| merge_decides_start(weaker, entry))
    }) {
        return account.clone();
    }
    Account {
        files: account.files.clone(),
        items,
        hooks,
        misplaced: Vec::new(),
        profiles: Vec::new(),
    }
}

/// Whether two namesakes are merged into an invalid one, or the `stronger` completes an invalid one.
/// Codex then starts only outside the project, or only in it.
fn merge_decides_start(weaker: &Entry, stronger: &Entry) -> bool {
    entry::validate(&weaker.node).is_err()
        || entry::validate(&weaker.node.merged(&stronger.node)).is_err()
}

/// One invalid entry stops Codex, and an administrator's can become invalid once it is merged.
fn server_topics(entry: &Entry) -> Vec<Topic> {
    let mut topics = vec![Topic::of(&*entry.name)];
    if entry.provenance.source.scope == Scope::Managed || entry::validate(&entry.node).is_err() {
        topics.push(Topic::EVERYTHING);
    }
    topics
}

fn plugin_topics(plugin: &Plugin) -> Vec<Topic> {
    let mut topics = vec![Topic::of(&*plugin.id)];
    topics.extend(plugin.servers_were_read().is_err().then_some(Topic::EVERYTHING));
    if let Some(contents) = &plugin.contents {
        topics.push(Topic::of_skill_name(&contents.prefix));
        topics.extend(contents.servers.iter().map(|entry| Topic::of(&*entry.name)));
    }
    topics
}
