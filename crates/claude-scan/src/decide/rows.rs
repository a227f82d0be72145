use std::path::Path;
use std::sync::Arc;

use claude_model::{Label, Location, Note, Provenance};

use super::budget::Fitted;
use super::row::{Check, Row};
use super::server::Server;
use super::skill::NamedSkill;
use crate::facts::{Entry, Hook, Instructions, OwnedFiles, SettingsFile};
use crate::format::Node;

/// Everything that one client and account finds when it starts in one folder.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) servers: Vec<Row<Server>>,
    pub(crate) skills: Vec<Row<NamedSkill>>,
    pub(crate) plugins: Vec<Row<Plugin>>,
    pub(crate) hooks: Vec<Row<Hook>>,
    pub(crate) agents: Vec<Row<Entry>>,
    /// The settings files. Their keys that define no item are listed as settings, which no rule
    /// judges.
    pub(crate) settings_files: Vec<SettingsFile>,
    /// What the model is told of the skills, where the client's rule for that is known.
    pub(crate) skill_list: Option<Fitted>,
    /// The sizes of the instruction files. Only `heads context` fills this.
    pub(crate) instructions: Vec<Instructions>,
}

/// The item of a plugin's own row, which is listed as its id.
#[derive(Clone)]
pub(crate) struct Plugin {
    pub(crate) provenance: Arc<Provenance>,
    /// The folder in which the client keeps its plugins, or the plugin's own if it is elsewhere.
    pub(crate) location: Location,
    pub(crate) version: Option<Label>,
    pub(crate) files: OwnedFiles,
    /// Where its marketplace comes from, if the client keeps that outside its settings.
    pub(crate) marketplace: Option<Node>,
    /// Its entry in the marketplace's catalogue, where that can define the plugin.
    pub(crate) catalogue_entry: Node,
}

impl Plugin {
    /// A plugin without any marketplace data to compare in a snapshot.
    pub(crate) fn new(
        provenance: Arc<Provenance>,
        location: Location,
        version: Option<Label>,
        files: OwnedFiles,
    ) -> Self {
        Self {
            provenance,
            location,
            version,
            files,
            marketplace: None,
            catalogue_entry: Node::Null,
        }
    }
}

impl Rows {
    /// Gives every row the answer of a rule about the client as a whole.
    pub(crate) fn apply(&mut self, check: &Check) {
        fn apply_to<T>(rows: &mut [Row<T>], check: &Check) {
            for row in rows {
                row.apply(check.clone());
            }
        }
        apply_to(&mut self.servers, check);
        apply_to(&mut self.skills, check);
        apply_to(&mut self.plugins, check);
        apply_to(&mut self.hooks, check);
        apply_to(&mut self.agents, check);
    }

    /// Gives every server the answer of a rule.
    pub(crate) fn apply_to_servers(&mut self, check: &Check) {
        for row in &mut self.servers {
            row.apply(check.clone());
        }
    }

    /// Gives warnings about the client's settings to each row that may load.
    pub(crate) fn warn(&mut self, warnings: &[Note]) {
        fn warn_in<T>(rows: &mut [Row<T>], warnings: &[Note]) {
            for row in rows.iter_mut().filter(|row| row.may_load()) {
                row.warnings.extend_from_slice(warnings);
            }
        }
        warn_in(&mut self.servers, warnings);
        warn_in(&mut self.skills, warnings);
        warn_in(&mut self.plugins, warnings);
    }

    /// Notes the folder of the plugin that brings these rows. Skills and subagents pass it on to
    /// the hooks in their frontmatter.
    pub(crate) fn set_plugin_folder(&mut self, folder: &Path) {
        fn set<T>(rows: &mut [Row<T>], folder: &Arc<Path>) {
            for row in rows {
                row.plugin_folder = Some(folder.clone());
            }
        }
        let folder = Arc::from(folder);
        set(&mut self.servers, &folder);
        set(&mut self.skills, &folder);
        set(&mut self.hooks, &folder);
        set(&mut self.agents, &folder);
    }

    /// Leaves these servers, skills, hooks and subagents out of listings, as for a disabled plugin.
    pub(crate) fn unlist(&mut self) {
        fn unlist<T>(rows: &mut [Row<T>]) {
            for row in rows {
                row.is_listed = false;
            }
        }
        unlist(&mut self.servers);
        unlist(&mut self.skills);
        unlist(&mut self.hooks);
        unlist(&mut self.agents);
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.servers.extend(other.servers);
        self.skills.extend(other.skills);
        self.plugins.extend(other.plugins);
        self.hooks.extend(other.hooks);
        self.agents.extend(other.agents);
    }
}
