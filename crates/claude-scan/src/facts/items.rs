//! The items of an account or a project, and which of an account's items can affect a project.
//!
//! Judging every project against all of an account's items would take time proportional to projects
//! times items. But items affect each other only through something that they share, such as a name
//! or an endpoint. So a project is judged only against the items that share such a [`Topic`] with
//! it, directly or through other items. The resulting states are the same.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::document::Entry;
use super::hook::Hook;
use super::skill::Skill;
use crate::format::Node;

/// `P` is what the client knows of a plugin.
#[derive(Clone)]
pub(crate) struct Items<P = ()> {
    pub(crate) servers: Vec<Entry>,
    pub(crate) skills: Vec<Skill>,
    pub(crate) plugins: Vec<P>,
    pub(crate) agents: Vec<Entry>,
    /// Hooks have no topics. A client's `narrow` adds the hooks that a project's settings affect.
    pub(crate) hooks: Vec<Hook>,
    index: OnceLock<Index>,
}

/// A hash of something that two items can share. A hash collision is harmless: it only causes an
/// extra item to be judged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Topic(u64);

/// Items are numbered in the order of [`Items::topics`].
#[derive(Clone)]
struct Index {
    topics: Vec<Vec<Topic>>,
    items: HashMap<Topic, Vec<usize>>,
}

impl Topic {
    /// For an item that bears on every project.
    pub(crate) const EVERYTHING: Self = Self(0);

    pub(crate) fn of(shared: impl Hash) -> Self {
        Self(foldhash::fast::FixedState::default().hash_one(shared))
    }

    /// `kit:tidy` can clash with what the plugin `kit` brings, and some clients ignore case.
    pub(crate) fn of_skill_name(name: &str) -> Self {
        Self::of(name.split(':').next().unwrap_or(name).to_lowercase().as_str())
    }
}

impl<P> Default for Items<P> {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new(), Vec::new())
    }
}

impl<P> Items<P> {
    pub(crate) fn new(servers: Vec<Entry>, skills: Vec<Skill>, plugins: Vec<P>) -> Self {
        Self {
            servers,
            skills,
            plugins,
            agents: Vec::new(),
            hooks: Vec::new(),
            index: OnceLock::new(),
        }
    }

    /// The topics of each server, then of each skill, plugin and subagent.
    pub(crate) fn topics(
        &self,
        of_server: impl Fn(&Entry) -> Vec<Topic>,
        of_plugin: impl Fn(&P) -> Vec<Topic>,
    ) -> Vec<Vec<Topic>> {
        let mut topics: Vec<_> = self.servers.iter().map(of_server).collect();
        topics.extend(self.skills.iter().map(skill_topics));
        topics.extend(self.plugins.iter().map(of_plugin));
        topics.extend(self.agents.iter().map(agent_topics));
        topics
    }

    /// The items that are connected to any of `topics`, directly or through other items, in their
    /// original order. `own_topics` must return [`Self::topics`]. It is called only once, and the
    /// result is cached for all projects.
    pub(crate) fn related_to(
        &self,
        mut topics: Vec<Topic>,
        own_topics: impl FnOnce() -> Vec<Vec<Topic>>,
    ) -> Self
    where
        P: Clone,
    {
        if topics.is_empty() {
            return Self::default();
        }
        topics.push(Topic::EVERYTHING);
        let numbers = self.index.get_or_init(|| Index::new(own_topics())).reach(topics);
        let first_plugin = self.servers.len() + self.skills.len();
        let mut related = Self::new(
            pick(&self.servers, 0, &numbers),
            pick(&self.skills, self.servers.len(), &numbers),
            pick(&self.plugins, first_plugin, &numbers),
        );
        related.agents = pick(&self.agents, first_plugin + self.plugins.len(), &numbers);
        related
    }
}

/// Those of `items` that have one of `numbers`, when the first has the number `first`.
fn pick<T: Clone>(items: &[T], first: usize, numbers: &BTreeSet<usize>) -> Vec<T> {
    numbers.range(first..).map_while(|number| items.get(number - first).cloned()).collect()
}

fn skill_topics(skill: &Skill) -> Vec<Topic> {
    if skill.is_unread_folder() {
        return vec![Topic::EVERYTHING];
    }
    let mut topics = vec![Topic::of_skill_name(&skill.path_name)];
    topics.extend(skill.file.frontmatter.name().map(|name| Topic::of_skill_name(&name)));
    if skill.file.unread.is_none() {
        topics.push(Topic::of(skill.file.real.as_os_str()));
    }
    topics
}

fn agent_topics(agent: &Entry) -> Vec<Topic> {
    let mut topics = vec![Topic::of(&*agent.name)];
    topics.extend(agent.inline_servers().iter().map(|(server, _)| Topic::of(&*server.name)));
    if agent.node == Node::Unread {
        topics.push(Topic::EVERYTHING);
    }
    topics
}

impl Index {
    fn new(topics: Vec<Vec<Topic>>) -> Self {
        let mut items = HashMap::<_, Vec<_>>::default();
        for (number, own) in topics.iter().enumerate() {
            for topic in own {
                items.entry(*topic).or_default().push(number);
            }
        }
        Self { topics, items }
    }

    fn reach(&self, mut pending: Vec<Topic>) -> BTreeSet<usize> {
        let (mut reached, mut seen) = (BTreeSet::new(), HashSet::default());
        while let Some(topic) = pending.pop() {
            if !seen.insert(topic) {
                continue;
            }
            for &number in self.items.get(&topic).into_iter().flatten() {
                if reached.insert(number) {
                    pending.extend(self.topics.get(number).into_iter().flatten());
                }
            }
        }
        reached
    }
}
