//! What is read for Claude Code.

use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Label, Location, Sentence, Skipped};
use foldhash::HashMap;

use crate::decide::Layer;
use crate::facts::{
    AccountFolder, ClientAccount, Document, Entry, Hook, Items, Loaded, OwnedFiles, Skill, Unread,
};
use crate::format::Node;

#[derive(Clone)]
pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    /// The administrator's servers and skills come before the user's.
    pub(super) items: Items<Plugin>,
    pub(super) misplaced: Vec<(Entry, Misplaced)>,
}

pub(super) struct AccountFiles {
    pub(super) folder: AccountFolder,
    pub(super) real_folder: Option<PathBuf>,
    pub(super) owner: ClientAccount,
    /// How a suggested command starts this account's Claude Code.
    pub(super) cli: Sentence,
    pub(super) state: StateFile,
    pub(super) user_settings: Option<Layer>,
    pub(super) managed_settings: Vec<Layer>,
    /// `managed-mcp.json`, if it exists. It has its effect even when it is broken.
    pub(super) managed_servers: Option<Location>,
    /// The administrator's profile on macOS, if there is one.
    pub(super) managed_profile: Option<Location>,
    pub(super) plugin_records: PluginRecords,
    /// How much each skill has been used lately, by its prefix and folder. Only the order counts.
    pub(super) skill_use: HashMap<Arc<str>, u64>,
}

/// `.claude.json`: user servers, and a record for each project.
pub(super) struct StateFile {
    pub(super) location: Location,
    pub(super) loaded: Loaded,
    /// The fault in it on which Claude Code refuses to start.
    pub(super) fatal_fault: Option<Arc<Skipped>>,
    /// The project keys, by the folder that they mean.
    pub(super) keys: HashMap<String, Vec<Arc<str>>>,
}

pub(crate) struct Project {
    /// The folder under which the state file keeps this project.
    pub(super) key: Location,
    /// The same, as the state file must spell it.
    pub(super) key_as_spelled: Location,
    /// The working folder.
    pub(super) location: Location,
    pub(super) is_home: bool,
    /// The project's record in the state file.
    pub(super) record: Loaded,
    /// Where the folder has several records: each key, with the names of its servers.
    pub(super) duplicate_records: Vec<(Location, Vec<Label>)>,
    /// Weakest first.
    pub(super) settings: Vec<Layer>,
    /// Local servers come first, then those of each `.mcp.json`, nearest first.
    pub(super) items: Items<Plugin>,
    /// The plugin that the working folder is, unless the client already loads it from there.
    pub(super) own_plugin: Option<Plugin>,
    /// A `.mcp.json` that was not read.
    pub(super) unread_servers: Option<Unread>,
    pub(super) misplaced: Vec<(Entry, Misplaced)>,
}

/// A place where people put servers, and Claude Code does not look.
#[derive(Clone, Copy)]
pub(super) enum Misplaced {
    InSettings,
    InFileNotRead,
    /// In a file that is read, but outside its `mcpServers`.
    BesideWrapper,
    /// In the record of another spelling of the folder, or of a subfolder.
    UnderOtherKey,
    /// On Windows, in a record that is used when Claude Code is started with another spelling.
    ForOtherStart,
    /// In a plugin's own repository.
    InPluginSource,
}

/// The records in an account's `plugins` folder.
pub(super) struct PluginRecords {
    pub(super) location: Location,
    pub(super) marketplaces: Loaded,
    pub(super) installs: Loaded,
    /// The plugins that are installed for each project.
    pub(super) by_project: HashMap<PathBuf, Vec<Arc<str>>>,
}

#[derive(Clone)]
pub(super) struct Plugin {
    /// `name@marketplace`.
    pub(super) id: Arc<str>,
    pub(super) origin: Origin,
    pub(super) location: Location,
    /// The version of the install, or else of the manifest.
    pub(super) version: Option<Label>,
    /// Whether it is installed for projects, or lies in one, and is not the user's everywhere.
    pub(super) is_for_projects: bool,
    /// `None` where there is no folder, or the plugin is off and was not read.
    pub(super) contents: Option<Arc<Contents>>,
}

#[derive(Clone)]
pub(super) enum Origin {
    /// `CLAUDE_CODE_PLUGIN_DIRS` names its folder, or `--plugin-dir` would.
    Variable,
    /// `None` for a plugin that is off or built in, which was not looked up.
    Marketplace(Option<Listing>),
    SkillsFolder,
    /// It belongs to a claude.ai account.
    Synced,
    /// A known marketplace lists it, and nothing else mentions it. Only `why` looks for these.
    Offered,
}

/// What stands between a plugin's id and its folder.
#[derive(Clone)]
pub(super) struct Listing {
    /// Where its marketplace comes from, if that is known.
    pub(super) source: Option<Node>,
    /// Whether only the project's settings name the marketplace.
    pub(super) is_named_by_project: bool,
    pub(super) catalogue: Catalogue,
    pub(super) install: Install,
    /// The version in this computer's copy of the marketplace, if it is later than the install's.
    pub(super) newer_version: Option<Label>,
}

#[derive(Clone)]
pub(super) enum Catalogue {
    ListsPlugin,
    OmitsPlugin,
    Absent,
    Broken(Arc<Skipped>),
    /// It, or a file that says where it is, was not read.
    Unread(Unread),
}

#[derive(Clone)]
pub(super) enum Install {
    Found,
    /// No install applies here. These projects have one.
    None(Vec<Location>),
    FolderGone,
    Unread(Unread),
}

/// What one plugin's folder holds.
pub(super) struct Contents {
    pub(super) path: PathBuf,
    /// What the names of its servers and skills start with.
    pub(super) prefix: Arc<str>,
    pub(super) manifest: Loaded,
    /// Its entry in the marketplace's catalogue.
    pub(super) catalogue_entry: Node,
    /// The manifest, or without one that entry.
    pub(super) declared: Node,
    /// A later one replaces an earlier one of its name.
    pub(super) servers: Vec<(Entry, ServerOrigin)>,
    pub(super) skills: Vec<Skill>,
    pub(super) hooks: Vec<Hook>,
    pub(super) agents: Vec<Entry>,
    pub(super) files: OwnedFiles,
    /// The keys of the manifest that name a path which is not there.
    pub(super) missing: Vec<&'static str>,
    /// A file of hooks for which Claude Code refuses the plugin, and why.
    pub(super) refused_hooks: Option<(Location, Sentence)>,
}

pub(super) enum ServerOrigin {
    File,
    /// It stands in this manifest or catalogue entry.
    Inline(Document),
    /// A bundle, which declares these options.
    Bundle(Node),
}

impl Plugin {
    pub(super) fn name(&self) -> &str {
        self.id.split('@').next().unwrap_or_default()
    }

    pub(super) fn marketplace(&self) -> &str {
        self.id.rsplit_once('@').map_or("", |(_, marketplace)| marketplace)
    }
}

/// The variable that names plugins' folders.
pub(super) const PLUGIN_DIRS: &str = "CLAUDE_CODE_PLUGIN_DIRS";

/// The two names of the setting that declares marketplaces. The second is used without the first.
pub(super) const DECLARED_MARKETPLACES: [&str; 2] =
    ["extraKnownMarketplaces", "additionalMarketplaces"];

/// Whether a marketplace's source is a folder on this computer.
pub(super) fn is_folder_source(source: &Node) -> bool {
    matches!(source.text_of("source"), Some("directory" | "file"))
}

pub(super) fn is_remote(entry: &Node) -> bool {
    matches!(entry.text_of("type"), Some("http" | "streamable-http" | "sse" | "ws"))
}

/// Whether a manifest's `mcpServers` names a bundle.
pub(super) fn is_bundle(path: &str) -> bool {
    (path.ends_with(".mcpb") || path.ends_with(".dxt"))
        && (path.starts_with("./") || path.contains("://"))
}
