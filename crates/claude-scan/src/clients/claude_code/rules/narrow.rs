//! Picks the account's items that can affect a project, or be affected by it. If you add a rule by
//! which an item or a project's setting affects another item, add its [`Topic`] here.

use super::plugins;
use super::skill_list::LONGEST_KEY;
use super::variables::{Variables, expanded_texts, references};
use crate::clients::claude_code::facts::{Account, Plugin, Project};
use crate::clients::claude_code::hook_entry;
use crate::clients::claude_code::settings::Settings;
use crate::decide::Layer;
use crate::facts::{Entry, Hook, HookForm, Items, Topic};
use crate::format::Node;
use crate::machine::Machine;

pub(crate) fn narrow(account: &Account, project: &Project, machine: &Machine) -> Account {
    // Another limit on descriptions changes what each of the account's skills costs.
    let sets_limit = |layer: &Layer| matches!(layer.loaded.at(&[LONGEST_KEY]), Ok(Some(_)));
    if project.settings.iter().any(sets_limit)
        || changes_variables(account, project)
        || has_general_policy(project)
    {
        return account.clone();
    }
    let topics_in = |items: &Items<Plugin>, settings: &Settings<'_>| {
        let variables = Variables::new(machine, settings);
        items.topics(
            |entry| server_topics(&entry.name, entry, &[], &variables).into(),
            |plugin| plugin_topics(plugin, settings, &variables),
        )
    };
    let settings = Settings::new(&account.files, Some(project));
    let mut topics = topics_in(&project.items, &settings).concat();
    for layer in &project.settings {
        let Some(file) = layer.loaded.valid().map(|document| &document.root) else { continue };
        let denied = file.items_of("deniedMcpServers").iter();
        let denied = denied.filter_map(|rule| rule.text_of("serverName"));
        topics.extend(file.texts_of("disabledMcpServers").chain(denied).map(Topic::of));
        topics.extend(file.fields_of("skillOverrides").map(|(name, _)| Topic::of_skill_name(name)));
        topics.extend(file.fields_of("enabledPlugins").map(|(id, _)| plugin_name_topic(id)));
    }
    for layer in settings.all.iter() {
        // A plugin's subagent is named after the plugin.
        let agent = layer.loaded.valid().and_then(|file| file.root.text_of("agent"));
        topics.extend(agent.into_iter().flat_map(|it| [Topic::of(it), Topic::of_skill_name(it)]));
    }
    let of_account = || topics_in(&account.items, &Settings::new(&account.files, None));
    let mut items = account.items.related_to(topics, of_account);
    // Hooks add up, but a setting such as `statusLine` holds one command, which a project replaces.
    let is_replaced = |hook: &&Hook| {
        let sets_it = |layer: &Layer| matches!(layer.loaded.at(&[&hook.entry.name]), Ok(Some(_)));
        hook.form == HookForm::Setting && project.settings.iter().any(sets_it)
    };
    items.hooks = account.items.hooks.iter().filter(is_replaced).cloned().collect();
    Account { files: account.files.clone(), items, misplaced: Vec::new() }
}

/// Whether the project has a setting that can affect servers of any name, or all hooks.
fn has_general_policy(project: &Project) -> bool {
    let mut files = project.settings.iter().filter_map(|layer| layer.loaded.valid());
    files.any(|file| {
        let mut denied = file.root.items_of("deniedMcpServers").iter();
        file.root.get("allowedMcpServers").is_some()
            || file.root.get("disableAllHooks").is_some()
            || file.root.get(hook_entry::ALLOWED_URLS).is_some()
            || denied.any(|rule| rule.get("serverName").is_none())
    })
}

/// Whether the project sets a variable that one of the account's servers uses. That can give any
/// two servers the same endpoint.
fn changes_variables(account: &Account, project: &Project) -> bool {
    let layers = project.settings.iter();
    let maps: Vec<&Node> = layers.filter_map(|it| it.loaded.at(&["env"]).ok().flatten()).collect();
    if maps.is_empty() {
        return false;
    }
    let contents = account.items.plugins.iter().flat_map(|plugin| &plugin.contents);
    let of_plugins = contents.flat_map(|contents| &contents.servers).map(|(entry, _)| entry);
    let entries = account.items.servers.iter().chain(of_plugins);
    let texts = entries.flat_map(|entry| expanded_texts(&entry.node));
    let mut names =
        texts.flat_map(|(text, _)| references(text)).flat_map(|it| it.split(":-").next());
    names.any(|name| maps.iter().any(|map| map.get(name).is_some()))
}

fn server_topics(
    listed_as: &str,
    entry: &Entry,
    own: &[(String, String)],
    variables: &Variables<'_>,
) -> [Topic; 2] {
    [Topic::of(listed_as), Topic::of(variables.endpoint(&entry.node, own).comparable())]
}

fn plugin_topics(
    plugin: &Plugin,
    settings: &Settings<'_>,
    variables: &Variables<'_>,
) -> Vec<Topic> {
    let mut topics = vec![plugin_name_topic(&plugin.id)];
    let Some(contents) = &plugin.contents else { return topics };
    topics.push(Topic::of_skill_name(&contents.prefix));
    topics.push(Topic::of(&contents.path));
    topics.extend(plugins::dependencies(contents).iter().map(|id| plugin_name_topic(id)));
    let own = plugins::variables(settings, &plugin.id, contents);
    for (entry, _) in &contents.servers {
        topics.extend(server_topics(
            &plugins::server_name(contents, entry),
            entry,
            &own,
            variables,
        ));
    }
    topics
}

fn plugin_name_topic(id: &str) -> Topic {
    Topic::of(id.split('@').next())
}
