//! A tree of skills: `SKILL.md` at any level.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Holds, SkillKind};
use foldhash::HashSet;
use safe_fs::{Entry, Kind, Limit, Refusal};

use super::file::SkillReader;
use crate::facts::{Layout, Skill};
use crate::read::disk::{Disk, Reach};
use crate::read::folder::Folder;

/// Codex looks no deeper.
const DEEPEST_FOR_CODEX: usize = 6;

/// heads' own depth limit, for the clients that have none. Each level keeps a folder open, which
/// uses a file handle.
const DEEPEST: usize = 16;

/// The name of the plugin that a folder is, if it is one.
type PluginName = fn(&Disk, &Folder) -> Option<Arc<str>>;

/// Which folders of a tree a client looks into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Search {
    All,
    NotHidden,
    /// Neither hidden folders, nor the folders of a skill.
    NotHiddenNorInSkills,
}

pub(crate) fn search(reader: SkillReader<'_>, folder: &Folder, search: Search) -> Vec<Skill> {
    walk(reader, folder, search, usize::MAX, |_, _| None)
}

/// Finds skills in the way that Codex does. A skill in or below a folder for which `plugin_name`
/// returns a name gets that name as its prefix.
pub(crate) fn tree(
    reader: SkillReader<'_>,
    folder: &Folder,
    plugin_name: PluginName,
) -> Vec<Skill> {
    walk(reader, folder, Search::NotHidden, DEEPEST_FOR_CODEX, plugin_name)
}

fn walk(
    reader: SkillReader<'_>,
    folder: &Folder,
    search: Search,
    clients_depth: usize,
    plugin_name: PluginName,
) -> Vec<Skill> {
    let reader = SkillReader { disk: &reader.disk.looking_for(Holds::Skills), ..reader };
    let mut walk = Walk {
        reader,
        search,
        clients_depth,
        plugin_name,
        seen: HashSet::default(),
        found: Vec::new(),
    };
    walk.folder(folder, 0, None);
    if walk.seen.len() > Limit::ENTRIES {
        reader.disk.refuse(&folder.path, Refusal::TooMany, Limit::CONFIG);
    }
    walk.found
}

struct Walk<'a> {
    reader: SkillReader<'a>,
    search: Search,
    /// The last level at which the client looks.
    clients_depth: usize,
    plugin_name: PluginName,
    seen: HashSet<PathBuf>,
    found: Vec<Skill>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Folder, depth: usize, mut prefix: Option<Arc<str>>) {
        let disk = self.reader.disk;
        let is_seen = folder.real_path().is_some_and(|real| !self.seen.insert(real.into()));
        if is_seen || self.seen.len() > Limit::ENTRIES {
            return;
        }
        let entries = if depth > DEEPEST && folder.exists() {
            Err(disk.too_deep(&folder.path, DEEPEST))
        } else {
            disk.entries(folder)
        };
        let entries = entries.unwrap_or_else(|unread| {
            let name = if depth == 0 { "".into() } else { folder.name() };
            self.found.push(self.reader.unread(folder, &name, SkillKind::Skill, unread));
            Vec::new()
        });
        if entries.iter().any(|it| it.name.as_encoded_bytes().ends_with(b"-plugin")) {
            prefix = (self.plugin_name)(disk, folder).or(prefix);
        }
        let is_skill = || entries.iter().any(|entry| entry.name == "SKILL.md");
        let ends_here = depth == self.clients_depth
            || (self.search == Search::NotHiddenNorInSkills && depth > 0 && is_skill());
        let found_before = self.found.len();
        for entry in &entries {
            if let Some(layout) = layout(disk, folder, entry) {
                let mut disk = disk.looking_for_skill(&folder.name());
                disk.notes_skips &= entry.name == "SKILL.md";
                let reader = SkillReader { disk: &disk, ..self.reader };
                let skill = reader.skill_from(folder, &entries, &entry.name);
                self.found.extend(skill.map(|it| Skill { layout, prefix: prefix.clone(), ..it }));
            } else if !ends_here
                && entry.kind != Kind::File
                && (self.search == Search::All || !entry.name.as_encoded_bytes().starts_with(b"."))
            {
                self.folder(&disk.enter(folder, &entry.name), depth + 1, prefix.clone());
            }
        }
        if depth == 1 && self.found.len() == found_before && disk.reach >= Reach::Mistakes {
            self.found.extend(self.reader.without_file(folder));
        }
    }
}

/// `None` unless `entry` is a skill's file.
fn layout(disk: &Disk, folder: &Folder, entry: &Entry) -> Option<Layout> {
    if entry.name == "SKILL.md" {
        Some(if entry.kind == Kind::Link { Layout::LinkedFile } else { Layout::Usual })
    } else if disk.reach >= Reach::Mistakes && entry.name.eq_ignore_ascii_case("SKILL.md") {
        Some(Layout::OtherFileName(disk.locate(folder.path.parent()?)))
    } else {
        None
    }
}
