//! What is read for Codex.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use claude_model::{Label, Location, Note, Skipped};

use crate::decide::Layer;
use crate::facts::{AccountFolder, Entry, Hook, Items, Loaded, OwnedFiles, Skill, Unread};
use crate::format::Node;

#[derive(Clone)]
pub(crate) struct Account {
    pub(super) files: Arc<AccountFiles>,
    /// Its servers are those of [`AccountFiles::below`], weakest first.
    pub(super) items: Items<Plugin>,
    /// Servers under keys that Codex does not read.
    pub(super) misplaced: Vec<Entry>,
    pub(super) hooks: Vec<HookFile>,
    /// Each `<name>.config.toml`, with that name.
    pub(super) profiles: Vec<(Label, Config)>,
}

pub(super) struct AccountFiles {
    pub(super) folder: AccountFolder,
    pub(super) real_folder: Option<PathBuf>,
    pub(super) is_in_use: bool,
    /// The system's and the user's configuration, which are weaker than a project's.
    pub(super) below: Vec<Config>,
    /// `managed_config.toml`, which is stronger.
    pub(super) above: Option<Config>,
    pub(super) requirements: Loaded,
    /// The user's `[[skills.config]]`.
    pub(super) skill_rules: Vec<SkillRule>,
    /// The ids of the plugins in the cache, unless that could not be listed.
    pub(super) cached: Result<BTreeSet<String>, Unread>,
}

/// One `config.toml`.
#[derive(Clone)]
pub(super) struct Config {
    pub(super) layer: Layer,
    /// The fault on which Codex refuses to start.
    pub(super) fault: Option<Arc<Skipped>>,
    /// About values that heads does not know.
    pub(super) warnings: Vec<Note>,
    pub(super) servers: Vec<Entry>,
    pub(super) misplaced: Vec<Entry>,
}

pub(super) struct SkillRule {
    pub(super) name: Option<Arc<str>>,
    /// The `SKILL.md` that it names, as it is written and as it really is.
    pub(super) paths: Vec<PathBuf>,
    pub(super) is_off: bool,
    pub(super) file: Location,
}

pub(crate) struct Project {
    /// From the project's root down to the working folder, each with the folder that holds it.
    pub(super) configs: Vec<(Config, TrustKey)>,
    /// The plugin that the working folder is.
    pub(super) own_plugin: Option<Plugin>,
    /// A review asks what Codex would do once the folder is trusted.
    pub(super) is_assumed_trusted: bool,
    /// Each `.codex`, nearest first.
    pub(super) folders: Vec<ProjectFolder>,
    pub(super) root: TrustKey,
    pub(super) main_checkout: Result<Option<TrustKey>, Unread>,
    /// Skills and plugins. The servers are in `configs`.
    pub(super) items: Items<Plugin>,
}

/// What a project's `.codex` holds apart from its servers and skills.
pub(super) struct ProjectFolder {
    pub(super) trust_key: TrustKey,
    pub(super) hooks: Vec<HookFile>,
    pub(super) agents: Vec<Entry>,
}

#[derive(Clone)]
pub(super) struct HookFile {
    /// What `[hooks.state]` calls the file.
    pub(super) key: String,
    pub(super) hooks: Vec<Hook>,
}

/// The events of 0.177.3, as a file and as `[hooks.state]` spell them.
pub(super) const HOOK_EVENTS: [(&str, &str); 14] = [
    ("PreToolUse", "pre_tool_use"),
    ("PermissionRequest", "permission_request"),
    ("PostToolUse", "post_tool_use"),
    ("PreCompact", "pre_compact"),
    ("PostCompact", "post_compact"),
    ("SessionStart", "session_start"),
    ("SessionEnd", "session_end"),
    ("UserPromptSubmit", "user_prompt_submit"),
    ("SubagentStart", "subagent_start"),
    ("SubagentStop", "subagent_stop"),
    ("Stop", "stop"),
    ("Interrupt", "interrupt"),
    ("PreModelRequest", "pre_model_request"),
    ("PostModelRequest", "post_model_request"),
];

/// A folder, as `[projects]` would name it.
pub(super) struct TrustKey {
    pub(super) key: String,
    pub(super) location: Location,
}

#[derive(Clone)]
pub(super) struct Plugin {
    /// `name@marketplace`.
    pub(super) id: Arc<str>,
    /// The account's `plugins` folder.
    pub(super) location: Location,
    /// The version of the cached copy that applies, if there is one.
    pub(super) version: Result<Option<Label>, Unread>,
    /// `None` where there is no copy, or the plugin is off and was not read.
    pub(super) contents: Option<Arc<Contents>>,
}

pub(super) struct Contents {
    /// Its folder.
    pub(super) path: PathBuf,
    /// What the names of its skills start with.
    pub(super) prefix: Arc<str>,
    pub(super) manifest: Loaded,
    pub(super) servers: Vec<Entry>,
    /// The file that they are from, unless the manifest holds them.
    pub(super) server_file: Loaded,
    /// Whether the manifest is a top-level `plugin.json`.
    pub(super) is_portable: bool,
    pub(super) skills: Vec<Skill>,
    pub(super) hooks: Vec<HookFile>,
    pub(super) files: OwnedFiles,
}

impl Plugin {
    pub(super) fn marketplace(&self) -> &str {
        self.id.rsplit_once('@').map_or("", |(_, marketplace)| marketplace)
    }

    /// Fails if it may have more servers, of any name.
    pub(super) fn servers_were_read(&self) -> Result<(), Unread> {
        self.version.as_ref().map_err(Unread::clone)?;
        let Some(contents) = &self.contents else { return Ok(()) };
        contents.manifest.was_read().and(contents.server_file.was_read())
    }

    pub(super) fn is_of_chatgpt_account(&self) -> bool {
        is_of_chatgpt_account(&self.id)
    }
}

/// The paths at `key` in a manifest. Codex ignores one that does not start with `./`, or that leaves the plugin.
pub(super) fn paths<'a>(manifest: &'a Loaded, key: &[&str]) -> Vec<&'a str> {
    let Ok(Some(value)) = manifest.at(key) else { return Vec::new() };
    let stays_inside =
        |path: &&str| path.starts_with("./") && !path.split(['/', '\\']).any(|it| it == "..");
    value.one_or_many().iter().filter_map(Node::text).filter(stays_inside).collect()
}

/// Such a plugin needs no table: the account's list switches it on.
pub(super) fn is_of_chatgpt_account(id: &str) -> bool {
    id.ends_with("@openai-curated-remote")
}

/// Whether a file says that it is in the format of Agent Plugins, which several clients share.
pub(super) fn is_portable(file: &Node) -> bool {
    file.text_of("$schema").is_some_and(|it| it.starts_with("https://agent-plugins.org/schemas/"))
}

impl AccountFiles {
    /// Weakest first.
    pub(super) fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.below.iter().chain(&self.above).map(|config| &config.layer)
    }
}
