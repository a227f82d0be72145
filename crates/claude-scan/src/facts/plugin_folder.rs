//! Plugins that are one folder of servers and skills, for clients whose items clash only by name.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Location, Provenance};

use super::document::{Entry, Loaded, Unread};
use super::items::{Items, Topic};
use super::owned::OwnedFiles;
use super::skill::Skill;
use crate::format::frontmatter::Frontmatter;

/// A plugin, or an extension of Gemini CLI.
pub(crate) struct PluginFolder {
    /// The name by which the client's settings switch it.
    pub(crate) id: Arc<str>,
    /// That of the plugin's own row.
    pub(crate) provenance: Arc<Provenance>,
    pub(crate) location: Location,
    pub(crate) path: PathBuf,
    pub(crate) exists: bool,
    /// The manifest. It also counts as unread if a file that leads to the plugin's folder was not
    /// read.
    pub(crate) manifest: Loaded,
    pub(crate) servers: Vec<Entry>,
    /// A file of servers beside the manifest, if it was not read.
    pub(crate) unread_servers: Option<Unread>,
    pub(crate) skills: Vec<Skill>,
    pub(crate) files: OwnedFiles,
}

impl PluginFolder {
    /// Fails if a file was not read, so that the plugin may have more servers, of any name.
    pub(crate) fn servers_were_read(&self) -> Result<(), Unread> {
        match &self.unread_servers {
            Some(unread) => Err(unread.clone()),
            None => self.manifest.was_read(),
        }
    }
}

pub(crate) type ItemsByName = Items<Arc<PluginFolder>>;

impl ItemsByName {
    /// The account's items that share a name or a file with the project's items, or that have one
    /// of the `names` from the project's settings. An entry for which `stops_others` is true
    /// affects every project.
    pub(crate) fn bearing_on<'a>(
        &self,
        project: &Self,
        names: impl IntoIterator<Item = &'a str>,
        stops_others: fn(&Entry) -> bool,
    ) -> Self {
        let mut topics = project.topics_by_name(|_| false).concat();
        topics.extend(names.into_iter().map(topic));
        self.related_to(topics, || self.topics_by_name(stops_others))
    }

    fn topics_by_name(&self, stops_others: fn(&Entry) -> bool) -> Vec<Vec<Topic>> {
        let of_server = |entry: &Entry| {
            let mut topics = vec![topic(&entry.name)];
            topics.extend(stops_others(entry).then_some(Topic::EVERYTHING));
            topics
        };
        let mut topics = self.topics(of_server, |plugin| plugin_topics(plugin));
        for (own, skill) in topics.iter_mut().skip(self.servers.len()).zip(&self.skills) {
            own.extend(skill_topics(skill));
        }
        topics
    }
}

fn plugin_topics(plugin: &PluginFolder) -> Vec<Topic> {
    let mut topics = vec![topic(&plugin.id)];
    topics.extend(plugin.servers_were_read().is_err().then_some(Topic::EVERYTHING));
    for entry in &plugin.servers {
        topics.extend([topic(&entry.name), topic(&format!("{}.{}", plugin.id, entry.name))]);
    }
    topics.extend(plugin.skills.iter().flat_map(skill_topics));
    topics
}

fn skill_topics(skill: &Skill) -> Vec<Topic> {
    let mut topics = vec![topic(&skill.path_name)];
    // Use the most tolerant parser, which finds a name whenever any client's parser would.
    let name = skill.file.parsed_block().name();
    let name = name.or_else(|| Frontmatter::line_by_line(skill.file.block.as_deref()?).name());
    topics.extend(name.map(|name| topic(&name)));
    topics
}

/// These clients ignore case in some names, and replace the punctuation in others.
fn topic(name: &str) -> Topic {
    Topic::of(name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "").as_str())
}
